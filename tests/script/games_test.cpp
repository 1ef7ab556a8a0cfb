// The API, tested from within games' own scripts.

#include "script/driver.h"

namespace orrery::script {
namespace {

TEST_F(ScriptTest, BigWorldBases) { play("bigworld", "test_bases"); }
TEST_F(ScriptTest, BigWorldCells) { play("bigworld", "test_cells"); }
TEST_F(ScriptTest, BigWorldClients) { play("bigworld", "test_clients"); }
TEST_F(ScriptTest, Properties) { play("bigworld", "test_properties"); }
TEST_F(ScriptTest, Mail) { play("bigworld", "test_mail"); }
TEST_F(ScriptTest, Vectors) { play("bigworld", "test_vectors"); }
TEST_F(ScriptTest, Reloading) { play("bigworld", "test_reloading"); }

TEST_F(ScriptTest, SavingAndRestarting) {
    play("bigworld", "test_saving");
    start();
    runTests("test_restart");
}

TEST_F(ScriptTest, KBEngine) {
    play("kbengine", "test_api");
    start();
    runTests("test_restart");
}

TEST_F(ScriptTest, ErrorsAreCountedAndRunawaysInterrupted) {
    scriptSeconds = 0.15;
    play("bigworld", "test_errors");
    EXPECT_EQ(say("test_errors.counted"), fmt::format("{}\n", server->counts().exceptions));
}

TEST_F(ScriptTest, AWorldsActorsAndEnergy) {
    world = loadScenario({.file = PROJECT_DIR "/scenarios/starter.toml", .threads = 1}).simulation;
    play("bigworld", "test_world");
    EXPECT_NO_THROW(world->audit());
}

TEST_F(ScriptTest, TheManualsGame) {
    world = loadScenario({.file = PROJECT_DIR "/scenarios/starter.toml", .threads = 1}).simulation;
    play("manual", "test_manual");
}

}  // namespace
}  // namespace orrery::script
