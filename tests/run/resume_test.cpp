#include <orrery/run/run.h>

#include <gmock/gmock.h>

#include <thread>

#include <orrery/engine/state.h>
#include <orrery/run/live_run.h>

#include "support/candles.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using namespace scratch;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Resuming = InScratchFolder;
using Forking = InScratchFolder;

/// A tank that gains `inflow` a tick, and some random drips.
void buildTank(Simulation& simulation, Parameters& parameters) {
    const auto inflow = parameters.declare<std::uint64_t>("inflow", 1, "A tick");
    auto& level = addState<std::uint64_t>(simulation, "level");
    auto& drips = addState<std::uint64_t>(simulation, "drips");
    simulation.addMeasure("level", [&level] { return level; });
    simulation.addMeasure("drips", [&drips] { return drips; });
    if (parameters.declare("alarm", false, "Sets a timer with a closure")) simulation.timers().every(7, [] {});
    simulation.setTick([&, inflow] {
        simulation.stepTime();
        simulation.fireTimers();
        level += inflow;
        drips += simulation.stream().below(1000);
    });
}

ModelLoader tank() { return loaderOf("tank", buildTank); }
ModelLoader candleLoader() { return loaderOf("candles", buildCandles); }

std::uint64_t levelOf(const RunResult& result) { return std::get<std::uint64_t>(result.statistics.at(0).second); }

auto refusesInput(const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

}  // namespace

TEST_F(Resuming, FromAnyTickGivesTheFilesOfAnUnbrokenRun) {
    const ModelRequest request{.settings = {"count=22"}, .ticks = 30};
    const RunResult whole = run(candleLoader()(request), {.out = "whole", .every = 4, .record = {"candle.wax"}});
    for (const Tick stop : {0, 1, 4, 13, 21}) {
        const std::string folder = std::to_string(stop);
        run(candleLoader()(request),
            {.out = folder, .every = 4, .record = {"candle.wax"}, .keepGoing = [&](Tick done) { return done < stop; }});
        const RunResult rest = resumeRun(candleLoader(), {.folder = folder});
        EXPECT_EQ(rest.digest, whole.digest);
        EXPECT_EQ(rest.actorTicks, whole.actorTicks);
        EXPECT_EQ(rest.populations.at(0).founders, 22);
        EXPECT_EQ(rest.ending, Ending::Extinct);
        EXPECT_EQ(contentsOf(folder + "/stats.csv"), contentsOf("whole/stats.csv"));
        EXPECT_EQ(contentsOf(folder + "/record-candle.csv"), contentsOf("whole/record-candle.csv"));
        EXPECT_THAT(snapshotTicks(folder), ElementsAre(22));
    }
}

TEST_F(Resuming, ARunThatIsOverStaysAsItIsOrGoesFurther) {
    const RunResult first = run(tank()({.ticks = 20}), {.out = "out", .keepEvery = 8});
    const std::string rows = contentsOf("out/stats.csv");
    const RunResult again = resumeRun(tank(), {.folder = "out"});
    EXPECT_EQ(again.digest, first.digest);
    EXPECT_EQ(again.statistics, first.statistics);
    EXPECT_EQ(contentsOf("out/stats.csv"), rows);
    EXPECT_THAT([] { resumeRun(tank(), {.folder = "out", .ticks = 19}); }, refusesInput("at 20 already"));

    const RunResult further = resumeRun(tank(), {.folder = "out", .ticks = 30});
    EXPECT_THAT(snapshotTicks("out"), ElementsAre(0, 8, 16, 24, 30));
    EXPECT_EQ(run(tank()({.file = "out/run.json"}), {}).digest, further.digest);
}

TEST_F(Resuming, SavesAsItGoesAndStartsOverWithoutASnapshot) {
    const RunResult whole = run(tank()({.ticks = 9}), {.out = "whole"});
    const auto crash = [](Tick done) { return done < 6 ? true : throw std::runtime_error("crash"); };
    EXPECT_ANY_THROW(run(tank()({.ticks = 9}), {.out = "never", .keepGoing = crash}));
    EXPECT_ANY_THROW(run(tank()({.ticks = 9}), {.out = "often", .keepGoing = crash, .saveInterval = {}}));
    EXPECT_THAT(snapshotTicks("never"), ElementsAre());
    EXPECT_THAT(snapshotTicks("often"), ElementsAre(5));
    for (const std::string folder : {"never", "often"}) {
        EXPECT_EQ(resumeRun(tank(), {.folder = folder}).digest, whole.digest);
        EXPECT_EQ(contentsOf(folder + "/stats.csv"), contentsOf("whole/stats.csv"));
    }
}

TEST_F(Resuming, AFolderHasOneWriter) {
    const auto intrude = [](Tick) {
        EXPECT_THAT([] { resumeRun(tank(), {.folder = "out"}); }, refusesInput("being written by another run"));
        return true;
    };
    run(tank()({.ticks = 1}), {.out = "out", .keepGoing = intrude});
    EXPECT_EQ(resumeRun(tank(), {.folder = "out", .ticks = 2}, {.keepGoing = intrude}).ticks, 2);
}

TEST_F(Resuming, AClosureTimerLetsTheRunEndButNotGoOn) {
    const RunResult result = run(tank()({.settings = {"alarm=true"}, .ticks = 20}), {.out = "out", .keepEvery = 5});
    EXPECT_EQ(result.ending, Ending::Completed);
    EXPECT_EQ(result.digest.size(), 16);
    EXPECT_THAT(result.whyNotSaved, HasSubstr("calls a closure"));
    EXPECT_THAT([] { resumeRun(tank(), {.folder = "out"}); },
                refusesInput("cannot be resumed: at tick 20, state/timers"));
    EXPECT_THAT([] { forkRun(tank(), {.from = "out"}, {}); }, refusesInput("cannot be forked"));
}

TEST_F(Resuming, RefusesAFolderThatWasTamperedWith) {
    const auto resume = [] { resumeRun(tank(), {.folder = "out", .ticks = 30}); };
    EXPECT_THAT(resume, refusesInput("is not a run's folder"));
    run(tank()({.ticks = 20}), {.out = "out"});
    EXPECT_THAT([] { resumeRun(candleLoader(), {.folder = "out"}); }, refusesInput("inflow: unknown key"));
    const auto expectRefused = [&](const std::string& file, const std::string& text, const std::string& replacement,
                                   const std::string& cause) {
        const std::string sound = contentsOf(file);
        const std::string edited = std::string(sound).replace(sound.find(text), text.size(), replacement);
        writeFile(file, edited);
        EXPECT_THAT(resume, refusesInput(cause));
        EXPECT_EQ(contentsOf(file), edited);
        writeFile(file, sound);
    };
    expectRefused("out/stats.csv", "10,10", "10;10", "stats.csv: has been cut or edited");
    expectRefused("out/run.json", "\"inflow\": 1", "\"inflow\": 2", "to change a run, fork it");
    expectRefused("out/run.json", "\"inputs\": []", R"("inputs": ["../x"])", "not within the run's folder");
    expectRefused("out/snapshots/000000020.snap", "ORRERY\n", "ORRERY\r\n", "is not a snapshot");
    EXPECT_NO_THROW(resume());
}

TEST_F(Resuming, ASteeredRunRepeatsAndKeepsItsSnapshots) {
    std::vector<Ending> endings;
    const auto steer = [&](LiveRun& live) {
        const Tick now = live.result().ticks;
        endings.push_back(live.result().ending);
        if (now == 0) live.setTicks(20);
        if (now == 5) live.keepSnapshot();
        if (now == 5) live.change({"inflow=100"});
        if (now != 7) return;
        EXPECT_THAT([&] { live.change({"outflow=1"}); }, refusesInput("outflow"));
    };
    const RunResult steered = run(tank()({.ticks = 3}), {.out = "steered", .steer = steer});

    EXPECT_EQ(levelOf(steered), 1505U);
    EXPECT_EQ(endings.size(), 21U);
    EXPECT_EQ(endings.back(), Ending::Completed);
    EXPECT_EQ(run(tank()({.file = "steered/run.json"}), {.out = "again"}).digest, steered.digest);
    EXPECT_EQ(forkRun(tank(), {.from = "steered", .at = 5}, {.out = "fork"}).digest, steered.digest);
    resumeRun(tank(), {.folder = "steered", .ticks = 30});
    EXPECT_THAT(snapshotTicks("steered"), ElementsAre(5, 30));
}

TEST_F(Forking, ChangesParametersKeepsStateAndRepeats) {
    const RunResult parent = run(tank()({.ticks = 30}), {.out = "parent", .keepEvery = 10});
    EXPECT_EQ(forkRun(tank(), {.from = "parent", .at = 10}, {.out = "control"}).digest, parent.digest);
    EXPECT_EQ(contentsOf("control/stats.csv"), contentsOf("parent/stats.csv"));

    EXPECT_EQ(levelOf(forkRun(tank(), {.from = "parent", .at = 10, .settings = {"inflow=5"}}, {.out = "a"})), 110);
    const RunResult second = forkRun(tank(), {.from = "a", .settings = {"inflow=100"}, .seed = 4}, {.out = "b"});
    EXPECT_EQ(second.ticks, 60);
    EXPECT_EQ(levelOf(second), 3110);
    EXPECT_EQ(second.seed, 4);
    EXPECT_NE(forkRun(tank(), {.from = "a", .settings = {"inflow=100"}}, {}).statistics, second.statistics);

    EXPECT_EQ(run(tank()({.file = "b/run.json"}), {.out = "repeat"}).digest, second.digest);
    EXPECT_EQ(contentsOf("repeat/stats.csv"), contentsOf("b/stats.csv"));
    EXPECT_EQ(levelOf(resumeRun(tank(), {.folder = "b", .ticks = 61})), 3210);
}

TEST_F(Forking, RefusesBeforeItWrites) {
    run(tank()({.ticks = 30}), {.out = "parent"});
    const auto attempt = [](ForkRequest request) {
        request.from = "parent";
        return [request] { forkRun(tank(), request, {.out = "out"}); };
    };
    EXPECT_THAT(attempt({.from = "", .at = 10}), refusesInput("no snapshot of tick 10, only of 30"));
    EXPECT_THAT(attempt({.from = "", .settings = {"inflw=2"}}), refusesInput("did you mean 'inflow'?"));
    EXPECT_THAT(attempt({.from = "", .settings = {"inflow=2"}, .ticks = 30}), refusesInput("at 30 already"));
    EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Forking, ManyThreadsForkOneRun) {
    run(tank()({.ticks = 10}), {.out = "parent"});
    std::array<std::uint64_t, 4> levels{};
    {
        std::vector<std::jthread> threads;
        threads.reserve(levels.size());
        for (std::uint64_t& level : levels) {
            threads.emplace_back([&level, number = std::to_string(threads.size())] {
                level = levelOf(forkRun(tank(), {.from = "parent", .settings = {"inflow=" + number}}, {.out = number}));
            });
        }
    }
    EXPECT_THAT(levels, ElementsAre(10, 20, 30, 40));
}

TEST(Timeline, ARefusedChangeLeavesNoTrace) {
    Timeline timeline(tank()({}));
    timeline.advance();
    const std::string before = timeline.scenario();
    EXPECT_THROW(timeline.change({"inflow=-1"}), InputError);
    EXPECT_EQ(timeline.scenario(), before);
    timeline.change({"inflow=10"}, 3);
    EXPECT_TRUE(timeline.isChangeDue());
    EXPECT_EQ(timeline.seed(), 3);

    Archive archive;
    timeline.save(archive);
    Timeline loaded(tank(), {}, archive);
    loaded.advance();
    EXPECT_EQ(loaded.simulation().find<State<std::uint64_t>>("level")->value, 11);
    EXPECT_EQ(loaded.simulation().seed(), 3);
}

TEST_F(Resuming, EqualRunsHaveEqualSnapshotsAndKeepTheirTimes) {
    run(candleLoader()({.ticks = 20}), {.out = "whole"});
    const RunResult half =
        run(candleLoader()({.ticks = 20}), {.out = "parts", .keepGoing = [](Tick done) { return done < 10; }});
    EXPECT_GT(resumeRun(candleLoader(), {.folder = "parts"}).seconds, half.seconds);
    EXPECT_EQ(contentsOf("parts/snapshots/000000020.snap"), contentsOf("whole/snapshots/000000020.snap"));
    EXPECT_GT(resumeRun(candleLoader(), {.folder = "parts"}).seconds, half.seconds);
}

}  // namespace orrery
