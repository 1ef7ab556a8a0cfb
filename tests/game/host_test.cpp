#include <orrery/run/run.h>

#include "game/hosting.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

using GameThread = HostedGame;
using GameFiles = HostedGame;

TEST_F(GameThread, AGameWithNoEcosystemKeepsItsPlayersOverARestart) {
    start();
    const Player ann = logIn("ann");
    const Player bob = logIn("bob");
    EXPECT_EQ(call(ann, "add", 7), 7);
    await([&] { return bob->entities().size() == 1; });
    stop();
    EXPECT_EQ(endOf(ann), Farewell::Shutdown);
    EXPECT_FALSE(fs::exists("game/state/world.snap"));
    EXPECT_FALSE(fs::exists("game/state/console.sock"));

    start();
    EXPECT_EQ(call(logIn("ann"), "add", 1), 8);
    EXPECT_EQ(call(logIn("bob"), "add", 1), 1);
}

TEST_F(GameThread, MetricsCountTicksClientsBytesAndErrors) {
    start();
    const Player ann = logIn("ann");
    EXPECT_EQ(call(ann, "add", -1), -1);
    await([&] { return metric("script_errors_total") == 1; });
    EXPECT_THAT(logged(), HasSubstr("a tally only grows"));
    EXPECT_EQ(metric("clients"), 1);
    EXPECT_EQ(metric("entities{part=\"cell\"}"), 1);
    EXPECT_GT(metric("sent_bytes_total"), 0);
    EXPECT_GT(metric("received_bytes_total"), 0);
    EXPECT_GT(metric("tick_seconds_sum"), 0);
    EXPECT_GT(metric("tick_seconds_bucket{le=\"1\"}"), 0);
    ann->leave();
    await([&] { return metric("connections") == 0; });
}

TEST_F(GameThread, AFloodOfErrorsDoesNotFloodTheLog) {
    start();
    const Player ann = logIn("ann");
    for (int each = 0; each < 400; ++each) ann->callBase("add", {-1});
    await([&] { return metric("script_errors_total") == 400; });
    EXPECT_LT(scratch::split(logged(), '\n').size(), 200);
}

TEST_F(GameThread, AGameThatFallsFarBehindSkipsTicksAndSaysSo) {
    request.setUp = [](apollo::bw::Server& server) {
        server.runtime(apollo::bw::Side::Base).callback(0, [] {
            std::this_thread::sleep_for(std::chrono::milliseconds(1100));
        });
    };
    start();
    await([&] { return metric("ticks_skipped_total") >= 200; });
    EXPECT_GE(metric("ticks_late_total"), 1);
    EXPECT_THAT(logged(), HasSubstr("fell behind"));
}

TEST_F(GameThread, PlayersReachOnlyThePageFolder) {
    fs::create_directory("game/page");
    scratch::writeFile("game/page/index.html", "welcome");
    fs::create_directory_symlink("../state", "game/page/leak");
    start();
    EXPECT_THAT(get("/"), testing::EndsWith("welcome"));
    EXPECT_THAT(get("/orrery-client.js"), HasSubstr("LoginError"));
    for (const char* target : {"/game.toml", "/../game.toml", "/%2e%2e/game.toml", "/state/game.db", "/leak/game.db",
                               "/operator/../../game.toml"}) {
        EXPECT_GE(RawClient::statusOf(get(target)), 400) << target;
    }
    EXPECT_EQ(RawClient(port).upgrade("/play", "Host: localhost\r\nOrigin: http://other.invalid\r\n"), 403);
    EXPECT_EQ(RawClient(port).upgrade("/play", "Host: other.invalid\r\n"), 403);
    RawClient stranger(port);
    ASSERT_EQ(stranger.upgrade("/operator/watch"), 101);
    EXPECT_EQ(stranger.receive().closeCode(), 4001);
}

TEST_F(GameThread, BehindAProxyMetricsNeedTheirTokenAndVisitorsAreToldApart) {
    start();
    stop();
    request.address = {.port = port, .publicUrl = "https://game.invalid/"};
    start({"accounts.logins_per_minute=1"});
    const std::string token = scratch::linesOf("game/state/metrics.token").at(0);
    const auto statusWith = [&](const std::string& given) {
        return RawClient::statusOf(get("/metrics", "Host: localhost\r\nAuthorization: Bearer " + given + "\r\n"));
    };
    EXPECT_EQ(RawClient::statusOf(get("/metrics")), 403);
    EXPECT_EQ(statusWith(""), 403);
    EXPECT_EQ(statusWith(token), 200);

    const auto isWelcomed = [&](const std::string& name, const std::string& forwardedFor) {
        RawClient visitor(port);
        visitor.upgrade("/play", "Host: localhost\r\nX-Forwarded-For: " + forwardedFor + "\r\n");
        visitor.send(client::Client(name, "long enough").takeMessage(), RawClient::Binary);
        return visitor.receive().payload.at(0) == static_cast<char>(apollo::bw::protocol::Record::Welcome);
    };
    EXPECT_TRUE(isWelcomed("ann", "192.0.2.1"));
    EXPECT_TRUE(isWelcomed("bob", "192.0.2.2"));
    EXPECT_FALSE(isWelcomed("cyd", "192.0.2.3, 192.0.2.1"));

    stop();
    start();
    EXPECT_EQ(statusWith(token), 200);
}

TEST_F(GameThread, OneProcessServesAFolder) {
    start();
    EXPECT_THAT([&] { serveGame(loadEcosystem, request); },
                testing::ThrowsMessage<InputError>(HasSubstr("another process is serving this game")));
    EXPECT_THAT(tell("/status"), HasSubstr(links.operators));
    EXPECT_EQ(fs::status("game/state").permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status("game/state/console.sock").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(GameThread, EnergyOutlivesARestartAndEditsToTheScenarioApply) {
    start(inWorld());
    const std::int64_t reaped = call(logIn("ann"), "reap", 15);
    ASSERT_GT(reaped, 0);
    stop();

    EXPECT_THAT(refusalOf(inWorld({"world.size=[32, 32]"})), HasSubstr("no longer fits the saved ecosystem"));
    EXPECT_THAT(refusalOf(inWorld({"world.energy_per_cell=5", "fields.grass.start=0"})), HasSubstr("cannot fall to"));
    start(inWorld({"world.energy_per_cell=300"}));
    EXPECT_EQ(call(logIn("ann"), "reap", 0), reaped);
    stop();
    start(inWorld({"world.energy_per_cell=300", "game.ticks_per_second=0.1"}));
    await([&] { return metric("tick_seconds_count") == 1; });
    EXPECT_EQ(totalEnergy(), 16 * 16 * 300);
    stop();

    fs::resize_file("game/state/world.snap", 100);
    EXPECT_THAT(refusalOf(inWorld()), HasSubstr("from a backup"));
    EXPECT_EQ(fs::file_size("game/state/world.snap"), 100);
}

TEST_F(GameThread, HalfAStateFolderIsNotPassedOver) {
    start(inWorld());
    logIn("ann");
    stop();
    EXPECT_THAT(logged(), Not(HasSubstr("missing")));
    fs::remove("game/state/world.snap");
    start(inWorld());
    stop();
    EXPECT_THAT(logged(), HasSubstr("world.snap is missing"));

    fs::remove("game/state/game.db");
    EXPECT_THAT(refusalOf(inWorld()), HasSubstr("game.db is missing"));
    scratch::writeFile("game/state/game.db", "");
    EXPECT_EQ(refusalOf(inWorld()), "it started");
}

TEST_F(GameThread, TheOperatorEditsTheEcosystemUnderThePlayersButCannotPauseIt) {
    start(inWorld());
    const Player ann = logIn("ann");
    const std::int64_t reaped = call(ann, "reap", 15);
    RawClient page(port);
    ASSERT_EQ(page.upgrade("/operator/watch?" + links.operators.substr(links.operators.find("token="))), 101);
    const auto order = [&](const std::string& json, const std::string& answer) {
        page.send(json);
        await([&] {
            page.send(R"({"do": "ack"})");
            return page.receive().payload.find(answer) != std::string::npos;
        });
    };
    order(R"({"do": "view", "map": 0, "followed": )" + std::to_string(ann->player()->id()) + "}",
          R"("place":{"map":0,"x":0.0,"y":0.0,"heading":90.0})");
    order(R"({"do": "save"})", "Saved the game");
    order(R"({"do": "pause"})", "keeps its own time");
    order(R"({"do": "set", "name": "world.energy_per_cell", "value": "500"})", "until the server stops");
    await([&] { return metric("energy{state=\"free\"}") > 16 * 16 * 200; });
    await([&] { return call(ann, "reap", 15) > reaped; });
    const std::int64_t held = call(ann, "reap", 0);
    stop();

    start(inWorld());
    EXPECT_EQ(call(logIn("ann"), "reap", 0), held);
    EXPECT_EQ(totalEnergy(), 16 * 16 * 200);
    EXPECT_THAT(logged(), testing::MatchesRegex("(Passwords are hashed cheaply[^\n]*\n)*"));
}

TEST_F(GameThread, AnEvolvedRunBecomesTheEcosystem) {
    const RunResult night = run(loadScenario({.file = "game/world.toml", .ticks = 50}), {.out = "game/night"});
    request.setUp = [&](apollo::bw::Server& server) {
        EXPECT_GE(server.options().world->time(), 50);
        EXPECT_GT(server.options().world->find<Table>("grazer")->count(), night.populations[0].count / 2);
    };
    start({"game.ecosystem='night'"});
    const Player ann = logIn("ann");
    std::int64_t reaped = 0;
    await([&] { return (reaped = call(ann, "reap", 15)) > 0; });
    stop();
    start({"game.ecosystem='night'"});
    EXPECT_EQ(call(logIn("ann"), "reap", 0), reaped);
}

TEST_F(GameThread, NeitherStateNorBackupLiesAmongThePages) {
    fs::create_directory_symlink(".", "game/page");
    EXPECT_THAT(refusalOf(), HasSubstr("anybody could download"));
    fs::remove("game/page");
    fs::create_directory("game/page");
    fs::create_directory_symlink("game/page", "link");
    start();
    for (const std::string folder : {"game/page", "game/page/old/", "link/old", "game/state/../page/old"}) {
        EXPECT_TRUE(GameConsole("game").ask("/backup " + folder).failed) << folder;
    }
    EXPECT_TRUE(fs::is_empty("game/page"));
    EXPECT_THAT(tell("/backup game/pages"), HasSubstr("Backed the game up"));
}

TEST_F(GameThread, ARenamedTypeIsToldOf) {
    start();
    logIn("ann")->leave();
    stop();
    EXPECT_THAT(logged(), Not(HasSubstr("no longer defined")));
    scratch::writeFile("game/scripts/entities.xml",
                       "<root><ClientServerEntities><Hero/></ClientServerEntities></root>");
    fs::rename("game/scripts/entity_defs/Account.def", "game/scripts/entity_defs/Hero.def");
    start({"game.plugins=[]", "game.account_type='Hero'"});
    EXPECT_THAT(logged(), HasSubstr("the type 'Account', which is no longer defined"));
}

TEST_F(GameThread, ABackupIsAStateFolder) {
    start(inWorld());
    const Player ann = logIn("ann");
    const std::int64_t reaped = call(ann, "reap", 15);
    call(ann, "add", 3);
    EXPECT_THAT(tell("/backup \"last night\""), HasSubstr("Backed the game up"));
    EXPECT_TRUE(GameConsole("game").ask("/backup \"last night\"").failed);
    call(ann, "add", 100);
    call(ann, "reap", 1000);
    stop();

    fs::remove_all("game/state");
    fs::rename("last night", "game/state");
    start(inWorld());
    const Player restored = logIn("ann");
    EXPECT_EQ(call(restored, "add", 0), 3);
    EXPECT_EQ(call(restored, "reap", 0), reaped);
}

TEST_F(GameThread, TheConsoleExplainsItselfHoweverLongItsPath) {
    EXPECT_THAT([] { GameConsole("game"); }, testing::ThrowsMessage<InputError>(HasSubstr("is not running")));
    EXPECT_THAT([] { GameConsole("."); }, testing::ThrowsMessage<InputError>(HasSubstr("is not a game")));
    request.folder = fs::absolute(std::string(200, 'g'));
    fs::rename("game", request.folder);
    start();
    GameConsole console(request.folder / "scripts");
    EXPECT_THAT(console.ask("/help").output, HasSubstr("/backup DIR"));
    EXPECT_EQ(console.ask("/cell").prompt, "cell> ");
    EXPECT_FALSE(console.ask("/save").failed);
    for (const auto& [line, answer] : {std::pair{"/staus", "/status"},
                                       {"/kick", "NAME"},
                                       {"/save now", "alone"},
                                       {"/backup a b", "quotes"},
                                       {"/reload", "no Python"},
                                       {"1 + 1", "no Python"}}) {
        const ConsoleReply reply = console.ask(line);
        EXPECT_TRUE(reply.failed) << line;
        EXPECT_THAT(reply.output, HasSubstr(answer));
    }
    stop();
    EXPECT_THROW(console.ask("/status"), std::runtime_error);
}

TEST_F(GameFiles, MistakesInTheSettingsAreNamedByFileLineAndKey) {
    for (const auto& [text, message] :
         {std::pair{"[game]\ntick_per_second = 5", "game.toml:2: game.tick_per_second: unknown key"},
          {"[game]\n\nticks_per_second = 0", "game.toml:3: game.ticks_per_second: "},
          {"[game]\naccount_type = 'Acount'", "game.toml:2: game.account_type: no entity type"},
          {"[game]\necosystem = 'none.toml'", "game.toml:2: game.ecosystem: there is no"},
          {"[game]\nplugins = ['world.toml']", "world.toml"},
          {"[accounts]\nhash = 'none'", "game.toml:2: accounts.hash: "},
          {"[limit]\nplayers = 5", "game.toml:1: limit: unknown key"},
          {"[limits\n", "game.toml:1"}}) {
        scratch::writeFile("game/game.toml", text);
        EXPECT_THAT([&] { checkGameSettings(loadEcosystem, request); },
                    testing::ThrowsMessage<InputError>(HasSubstr(message)));
    }
    scratch::writeFile("game/game.toml", "\xef\xbb\xbf[game]\r\necosystem = 'world.toml'\r\n");
    checkGameSettings(loadEcosystem, request);
    EXPECT_FALSE(fs::exists("game/state"));
    fs::remove("game/game.toml");
    EXPECT_THAT(refusalOf({"world.seed=2"}), HasSubstr("no ecosystem"));
    request.address.listen = "0.0.0.0";
    EXPECT_THAT(refusalOf(), HasSubstr("--cert"));
}

}  // namespace
}  // namespace orrery
