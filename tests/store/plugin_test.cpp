#include <gtest/gtest.h>

#include <apollo/bw/plugin.h>
#include <apollo/bw/server.h>
#include <orrery/store/sqlite_database.h>

namespace apollo::bw {
namespace {

TEST(GamePlugin, TheSmithyForgesAndSells) {
    Server server(Definitions::load(PROJECT_DIR "/examples/bigworld/smithy"),
                  {.database = std::make_shared<orrery::SqliteDatabase>(":memory:")});
    loadGamePlugin(SMITHY_PLUGIN)(server);
    server.start();

    const Mailbox smith = server.createBase("Smith", {{"name", "Wayland"}}).mailbox();
    smith.cell().call("forge");
    while (server.time() < 2) server.tick();

    int sold = 0;
    smith.ask("sell", [&](const Answer& answer) { sold = answer ? answer.values[0].as<int>() : 0; }, 20);
    server.stop();
    EXPECT_EQ(sold, 12);
    EXPECT_EQ(server.counts().exceptions, 0);
}

TEST(GamePlugin, AnotherLibraryIsNoGame) {
    EXPECT_EQ(loadGamePlugin(ENGINE_LIBRARY), nullptr);
    EXPECT_THROW(static_cast<void>(loadGamePlugin(PROJECT_DIR "/README.md")), std::runtime_error);
}

}  // namespace
}  // namespace apollo::bw
