#include <orrery/store/sqlite_database.h>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/scratch.h"

namespace orrery {
namespace {

using apollo::bw::DatabaseError;
using apollo::bw::DatabaseId;
using apollo::bw::Record;
using Ids = std::vector<DatabaseId>;
using SqliteDatabaseTest = scratch::InScratchFolder;

Record named(const std::string& name, DatabaseId id = 0) {
    return {.id = id, .type = "Hero", .data = name + '\0', .keys = {{"name", name, true}}};
}

TEST_F(SqliteDatabaseTest, KeepsRecordsByUniqueKeysAndNeverReusesAnId) {
    SqliteDatabase database("game.db");
    Record loaded = named("'); DROP TABLE keys; --");
    loaded.autoLoad = true;
    EXPECT_EQ(database.write(std::array{named("Ann"), named("Ann"), loaded, named("Bob", 9)}), (Ids{1, 0, 2, 0}));
    EXPECT_EQ(database.write(std::array{named("Ann", 2), named("Cat", 2)}), (Ids{0, 2}));
    EXPECT_EQ(database.read(2)->data, named("Cat").data);
    EXPECT_EQ(database.find("Hero", "name", "Cat"), Ids{2});
    EXPECT_EQ(database.find("Rock", "name", "Cat"), Ids());
    EXPECT_EQ(database.autoLoaded(), Ids{2});
    EXPECT_EQ(database.write(std::array{Record{.id = 2, .erase = true}, named("Cat")}), (Ids{2, 3}));
    EXPECT_FALSE(database.read(2));
}

TEST_F(SqliteDatabaseTest, KeepsAccountsAndBacksUp) {
    SqliteDatabase database("game.db");
    EXPECT_TRUE(database.addAccount("Ann", "one"));
    EXPECT_FALSE(database.addAccount("ANN", "two"));
    EXPECT_TRUE(database.setPasswordHash("ann", "three"));
    EXPECT_FALSE(database.setBan("Bob", "spam"));
    EXPECT_TRUE(database.setBan("Ann", ""));
    database.backUp("copy.db");
    EXPECT_THROW(database.backUp("copy.db"), DatabaseError);
    database.setBan("Ann", std::nullopt);
    EXPECT_FALSE(database.findAccount("Ann")->ban);

    const PlayerAccount copied = *SqliteDatabase("copy.db").findAccount("aNN");
    EXPECT_EQ(copied.name + copied.passwordHash, "Annthree");
    EXPECT_TRUE(copied.ban);
    using std::filesystem::perms;
    for (const char* file : {"game.db", "game.db-wal", "copy.db"}) {
        EXPECT_EQ(std::filesystem::status(file).permissions(), perms::owner_read | perms::owner_write) << file;
    }
}

TEST_F(SqliteDatabaseTest, RefusesAFileThatIsInUseOrIsSomethingElse) {
    const SqliteDatabase first("game.db");
    EXPECT_THROW(SqliteDatabase("./game.db"), DatabaseError);
    const std::string letter(2000, 'x');
    scratch::writeFile("letter.txt", letter);
    EXPECT_THROW(SqliteDatabase("letter.txt"), DatabaseError);
    EXPECT_EQ(scratch::contentsOf("letter.txt"), letter);
    EXPECT_THROW(SqliteDatabase("nowhere/game.db"), DatabaseError);
}

TEST_F(SqliteDatabaseTest, AnAcknowledgedWriteSurvivesAKill) {
    std::array<int, 2> acknowledgements{};
    ASSERT_EQ(pipe(acknowledgements.data()), 0);
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
        SqliteDatabase database("game.db");
        for (int each = 0;; ++each) {
            const DatabaseId id = database.write(std::array{named(std::to_string(each))}).at(0);
            if (write(acknowledgements[1], &id, sizeof id) < 0) _exit(1);
        }
    }
    close(acknowledgements[1]);
    DatabaseId last = 0;
    while (read(acknowledgements[0], &last, sizeof last) > 0) {
        if (last == 20) kill(writer, SIGKILL);
    }
    close(acknowledgements[0]);
    waitpid(writer, nullptr, 0);
    ASSERT_GE(last, 20);
    SqliteDatabase database("game.db");
    for (DatabaseId id = 1; id <= last; ++id) EXPECT_EQ(database.find("Hero", "name", std::to_string(id - 1)), Ids{id});
}

}  // namespace
}  // namespace orrery
