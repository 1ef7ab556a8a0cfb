// Schedules, and what a change does to a world that is alive.

#include <orrery/run/timeline.h>

#include <gmock/gmock.h>

#include <orrery/engine/archive_file.h>
#include <orrery/run/run.h>
#include <orrery/space/energy_field.h>

#include "scenario/scenarios.h"
#include "support/damage.h"

namespace orrery {
namespace {

using scratch::contentsOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Changing = scratch::InScratchFolder;

LoadedModel loadStock(const ModelRequest& request) { return loadScenario(request); }

Timeline meadowAtTick(Tick tick, std::vector<std::string> settings = {}) {
    Timeline timeline(loadScenario(smallMeadow(std::move(settings))));
    while (timeline.simulation().time() < tick) timeline.advance();
    return timeline;
}

Timeline changedMeadow(std::vector<std::string> settings) {
    Timeline timeline = meadowAtTick(25);
    timeline.change(std::move(settings));
    timeline.makeDueChanges();
    timeline.simulation().audit();
    return timeline;
}

ModelRequest scheduledMeadow(const std::string& schedule) {
    scratch::writeFile("m.toml", contentsOf(kMeadowFile) + "\n[[schedule]]\n" + schedule);
    ModelRequest request = smallMeadow();
    request.file = "m.toml";
    return request;
}

}  // namespace

TEST_F(Changing, SettingWhatIsSoChangesNothing) {
    Timeline timeline = changedMeadow({"kinds.grazer.cost=6"});
    while (timeline.simulation().time() < 60) timeline.advance();
    EXPECT_EQ(timeline.simulation().digest(), meadowAtTick(60).simulation().digest());
}

TEST_F(Changing, TheLivingPayANewCost) {
    for (const Energy cost : {2, 8}) {
        const Timeline timeline = changedMeadow({"kinds.grazer.cost=" + std::to_string(cost)});
        const Table& grazers = *timeline.simulation().find<Table>("grazer");
        const Energy* costs = grazers.column<Energy>("cost").data();
        ASSERT_GT(grazers.count(), 0);
        EXPECT_THAT(std::vector(costs, costs + grazers.rows()), Each(cost));
    }
}

TEST_F(Changing, AFieldTakesItsNewLayoutAndSpillsIntoThePool) {
    const Timeline before = meadowAtTick(25);
    const auto& old = *before.simulation().find<EnergyField>("grass");
    for (const std::string setting : {"fields.grass.cap=10", "fields.grass.patches.cover=0.1"}) {
        const Timeline after = changedMeadow({setting});
        const Timeline fresh = meadowAtTick(0, {setting, "fields.grass.start=0"});
        const auto& grass = *after.simulation().find<EnergyField>("grass");
        for (Cell cell = 0; cell < grass.bounds().cells(); ++cell) {
            ASSERT_EQ(grass.cap(cell), fresh.simulation().find<EnergyField>("grass")->cap(cell));
            ASSERT_EQ(grass.amount(cell), std::min(old.amount(cell), grass.cap(cell)));
        }
        EXPECT_GT(after.simulation().ledger().free(), before.simulation().ledger().free());
        EXPECT_EQ(after.simulation().ledger().total(), before.simulation().ledger().total());
    }
}

TEST_F(Changing, ANewBudgetTakesEffectAndANewSeedKeepsThePatches) {
    EXPECT_EQ(changedMeadow({"world.energy=200000"}).simulation().ledger().total(), 200000);
    Timeline timeline = meadowAtTick(5, {"fields.grass.patches.cover=0.3"});
    const std::uint64_t grass = timeline.simulation().find("grass")->digest();
    timeline.change({}, 9);
    timeline.change({"kinds.hunter.cost=11"});
    timeline.makeDueChanges();
    EXPECT_EQ(timeline.simulation().find("grass")->digest(), grass);
    EXPECT_EQ(timeline.simulation().seed(), 9);
}

TEST_F(Changing, WhatCannotChangeIsRefusedByName) {
    for (const auto& [setting, cause] : std::vector<std::pair<std::string, std::string>>{
             {"world.size=[8, 8]", "size cannot change from 32 by 24 to 8 by 8"},
             {"kinds.grazer.brain.hidden=[4]", "'genes' cannot change from 90 to 46"},
             {"kinds.grazer.count=5", "kinds.grazer.count: tells how a world starts"},
             {"fields.grass.start=1", "fields.grass.start: tells how a world starts"},
             {"kinds.hunter.restock=5", "start with restock = 0"},
             {"fields.moss={cap=1}", "the model has 'moss'"},
             {"world.energy=5", "cannot fall to 5"},
             {"world.seed=5", "use --seed"}}) {
        const std::vector<std::string> settings{setting};
        EXPECT_THAT([&] { changedMeadow(settings); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    }
}

TEST_F(Changing, AScheduleIsAForkAtThatTick) {
    run(loadScenario(smallMeadow()), {.out = "parent", .keepEvery = 15});
    const RunResult forked =
        forkRun(loadStock, {.from = "parent", .at = 15, .settings = {"fields.grass.growth=0"}}, {.out = "fork"});
    for (const std::string set : {"set.fields.grass.growth = 0", R"(set = { "fields.grass.growth" = 0 })",
                                  R"(set = ["fields.grass.growth=0"])"}) {
        const RunResult result = run(loadScenario(scheduledMeadow("at = 15\n" + set)), {});
        EXPECT_EQ(result.digest, forked.digest);
        EXPECT_EQ(contentsOf(result.folder / "stats.csv"), contentsOf("fork/stats.csv"));
    }
    EXPECT_NE(contentsOf("parent/stats.csv"), contentsOf("fork/stats.csv"));
    EXPECT_EQ(contentsOf("fork/scenario.toml"), contentsOf(kMeadowFile));

    resumeRun(loadStock, {.folder = "fork", .ticks = forked.ticks + 1});
    for (const char* shown : {"forked from parent/snapshots/000000015.snap", R"(<path class="change")",
                              "After tick 15</td><td><code>fields.grass.growth=0"}) {
        EXPECT_THAT(contentsOf("fork/report.html"), HasSubstr(shown));
    }
}

TEST_F(Changing, AScheduleSurvivesAResumeBeforeAtAndAfterItsTick) {
    const ModelRequest request = scheduledMeadow(R"(at = 20
        set.kinds.grazer.sensors.0.angles = [30.5, 0, -30.5]
        [[schedule]]
        at = 10
        seed = 2
        set = { world.energy = 300000, world.edges = "wall" })");
    const RunResult whole = run(loadScenario(request), {.out = "whole"});
    run(loadScenario(request), {.out = "broken", .keepGoing = [](Tick done) { return done < 9; }});
    for (const Tick end : {10, 11, 25}) resumeRun(loadStock, {.folder = "broken", .ticks = end});
    std::filesystem::rename("broken", "moved");
    EXPECT_EQ(resumeRun(loadStock, {.folder = "moved", .ticks = 30, .threads = 3}).digest, whole.digest);
    EXPECT_EQ(contentsOf("moved/stats.csv"), contentsOf("whole/stats.csv"));
}

TEST_F(Changing, AWrongScheduleIsRefusedBeforeTheRun) {
    for (const auto& [schedule, cause] : std::vector<std::pair<std::string, std::string>>{
             {"set.world.edges = 'wall'", "schedule.0: needs 'at'"},
             {"at = -1\nseed = 1", "schedule.0.at: must be a whole number"},
             {"at = 1\nsett = 1", "did you mean 'set'?"},
             {"at = 1\nset = 1", "must be a table of keys and values"},
             {"at = 20\nset.fields.grass.grwth = 0", "schedule.0: fields.grass.grwth: unknown key"},
             {"at = 20\nset.kinds.hunter.brain.hidden = [2]", "'genes' cannot change"}}) {
        const ModelRequest request = scheduledMeadow(schedule);
        EXPECT_THAT([&] { run(loadScenario(request), {.out = "out"}); },
                    ThrowsMessage<InputError>(AllOf(HasSubstr("m.toml:"), HasSubstr(cause))));
    }
    EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Changing, TheShippedDroughtComesAndGoes) {
    Timeline timeline(loadScenario({.file = PROJECT_DIR "/examples/snapshots/drought.toml"}));
    const auto growthAfter = [&](Tick tick) {
        while (timeline.simulation().time() < tick) timeline.advance();
        return timeline.simulation().find<EnergyField>("grass")->growth(0);
    };
    EXPECT_EQ(growthAfter(500), 2);
    EXPECT_EQ(growthAfter(501), 0);
    EXPECT_EQ(growthAfter(521), 2);
}

TEST_F(Changing, AFuzzedSnapshotIsRefusedOrRuns) {
    const Timeline timeline = meadowAtTick(3, {"world.size=[8, 8]"});
    Archive sound;
    timeline.simulation().save(sound);
    ModelRequest request = smallMeadow({"world.size=[8, 8]"});
    request.needsFounders = false;
    Random random(1);
    std::array<int, 2> outcomes{};
    for (int round = 0; round < 200; ++round) {
        Archive damaged;
        copyDamaged(sound, damaged, random, 80);
        const LoadedModel model = loadScenario(request);
        try {
            model.simulation->load(damaged);
            for (int tick = 0; tick < 3; ++tick) model.simulation->advance();
            model.simulation->audit();
            ++outcomes[0];
        } catch (const ArchiveError&) {
            ++outcomes[1];
        }
    }
    EXPECT_THAT(outcomes, Each(::testing::Gt(20)));
}

}  // namespace orrery
