#include <gmock/gmock.h>

#include <orrery/run/run.h>

#include "april/meadow.h"
#include "scenario/scenarios.h"

namespace orrery {
namespace {

using OneHistory = scratch::InScratchFolder;

}  // namespace

TEST_F(OneHistory, TheMeadowsFileAndItsCodeAgree) {
    const auto world = meadow::build({.bounds = {.width = 32, .height = 24}});
    for (int tick = 0; tick < 30; ++tick) world->advance();
    EXPECT_EQ(finalDigest(loadScenario(smallMeadow())), world->simulation().digest());
}

TEST_F(OneHistory, OnAnyThreadsAndRecordingInterval) {
    ModelRequest request = smallMeadow({"world.size=[400, 360]"});
    request.ticks = 6;
    const std::string digest = run(loadScenario(request), {.every = 100}).digest;
    for (const int threads : {2, 7}) {
        request.threads = threads;
        EXPECT_EQ(run(loadScenario(request), {.every = threads - 1, .record = {"hunter.x"}}).digest, digest);
    }
}

TEST_F(OneHistory, RunJsonRepeatsEveryShippedScenario) {
    for (const auto& entry : std::filesystem::directory_iterator(PROJECT_DIR "/scenarios")) {
        const RunResult first =
            run(loadScenario({.file = entry.path(), .settings = {"world.size=[64, 64]"}, .seed = 5, .ticks = 25}), {});
        const RunResult again = run(loadScenario({.file = first.folder / "run.json"}), {});
        EXPECT_EQ(again.digest, first.digest) << entry;
        EXPECT_EQ(scratch::contentsOf(again.folder / "stats.csv"), scratch::contentsOf(first.folder / "stats.csv"));
        EXPECT_EQ(scratch::contentsOf(first.folder / "scenario.toml"), scratch::contentsOf(entry.path()));
    }
}

TEST_F(OneHistory, EnergyBalancesInEveryRowOfAPoorWorld) {
    run(loadScenario(smallMeadow({"world.energy=28000"})), {.out = "out", .every = 1});
    std::vector<std::string> lines = scratch::linesOf("out/stats.csv");
    EXPECT_EQ(lines.at(0),
              "tick,energy.free,energy.bound,grass.total,grazer.count,grazer.generation,grazer.births,grazer.deaths,"
              "grazer.deaths.age,grazer.deaths.hunger,grazer.deaths.hunted,grazer.deaths.killed,"
              "hunter.count,hunter.generation,hunter.births,hunter.deaths,"
              "hunter.deaths.age,hunter.deaths.hunger,hunter.deaths.hunted,hunter.deaths.killed");
    ASSERT_EQ(lines.size(), 32);
    long grazers = 48;
    for (const std::string& line : std::span(lines).subspan(1)) {
        const std::vector<std::string> row = scratch::split(line, ',');
        EXPECT_EQ(std::stol(row[1]) + std::stol(row[2]), 28000);
        EXPECT_LT(std::stol(row[1]), 32 * 24);
        EXPECT_EQ(std::stol(row[4]), grazers += std::stol(row[6]) - std::stol(row[7]));
    }
}

TEST_F(OneHistory, AFileSavedOnWindowsIsTheSame) {
    std::string text = "\xEF\xBB\xBF\r\n";
    for (const std::string& line : scratch::linesOf(kMeadowFile)) text += line + "\r\n";
    scratch::writeFile("saved.toml", text);
    ModelRequest request = smallMeadow();
    request.file = "saved.toml";
    EXPECT_EQ(finalDigest(loadScenario(request)), finalDigest(loadScenario(smallMeadow())));
}

}  // namespace orrery
