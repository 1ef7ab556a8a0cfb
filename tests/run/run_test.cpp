#include <orrery/run/run.h>

#include <gmock/gmock.h>

#include <thread>

#include "support/candles.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using namespace scratch;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

using Running = InScratchFolder;

LoadedModel candles(const ModelRequest& request, ModelDefaults defaults = {}) {
    return loaderOf("candles", buildCandles, defaults)(request);
}

}  // namespace

TEST_F(Running, RecordsTheFirstTickEachIntervalAndTheLast) {
    const RunResult result = run(candles({.ticks = 25}), {.out = "out", .every = 10});
    EXPECT_THAT(linesOf("out/stats.csv"),
                ElementsAre("tick,energy.free,energy.bound,candle.count,candle.wax,candle.births,candle.deaths,hour",
                            "0,999535,465,30,15.5,0,0,0", "10,999790,210,20,10.5,0,10,5", "20,999945,55,10,5.5,0,10,10",
                            "25,999985,15,5,3,0,5,12.5"));
    EXPECT_EQ(result.ending, Ending::Completed);
    EXPECT_EQ(result.actorTicks, 450);
    EXPECT_THAT(contentsOf("out/run.json"), HasSubstr(R"("digest": ")" + result.digest));
}

TEST_F(Running, EndsWhenAllHaveDiedUnlessAgentsCanArrive) {
    const RunResult result = run(candles({.settings = {"count=7"}}), {.out = "a"});
    EXPECT_EQ(result.ending, Ending::Extinct);
    EXPECT_EQ(result.populations.at(0).extinctAt, 7);
    EXPECT_EQ(linesOf("a/stats.csv").back(), "7,1000000,0,0,,0,7,3.5");
    EXPECT_THAT(contentsOf("a/report.html"), HasSubstr("Extinct at tick 7"));

    const RunResult longer = run(candles({.settings = {"count=7"}}, {.ticks = 50, .endsWhenAllHaveDied = false}), {});
    EXPECT_EQ(longer.ticks, 50);
    EXPECT_EQ(longer.populations.at(0).extinctAt, 7);
}

TEST_F(Running, EndsWhenTheModelSaysSo) {
    const RunResult result = run(candles({.settings = {"stop.at=4"}}), {.out = "out"});
    EXPECT_EQ(toString(result.ending), "finished");
    EXPECT_EQ(result.reason, "dawn");
    EXPECT_EQ(result.ticks, 4);
}

TEST_F(Running, RowsReachTheDiskAsItGoes) {
    std::size_t lines = 0;
    const auto keepGoing = [&](Tick done) {
        if (done == 3) std::this_thread::sleep_for(std::chrono::milliseconds(110));
        lines = linesOf("out/stats.csv").size();
        return done < 4;
    };
    EXPECT_EQ(run(candles({}), {.out = "out", .every = 1, .keepGoing = keepGoing}).ending, Ending::Interrupted);
    EXPECT_EQ(lines, 5);
    EXPECT_EQ(readEarlierRun("out/run.json")->interruptedAt, 4);
}

TEST_F(Running, AFailedAuditKeepsTheRowsBeforeIt) {
    EXPECT_THAT([] { run(candles({.settings = {"leak_at=15"}}), {.out = "out"}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("energy is not conserved at tick 20")));
    EXPECT_EQ(linesOf("out/stats.csv").size(), 3);
    EXPECT_THAT(contentsOf("out/run.json"), HasSubstr(R"("ending": "failed")"));
}

TEST_F(Running, ATickThatLeavesTheClockIsAFailure) {
    const BuildModel stuck = [](Simulation& simulation, Parameters&) { simulation.setTick([] {}); };
    EXPECT_THAT([&] { run(loaderOf("stuck", stuck)({}), {}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("did not move the clock")));
}

TEST_F(Running, SaysInWordsThatMemoryRanOut) {
    const BuildModel greedy = [](Simulation& simulation, Parameters&) {
        simulation.setTick([] { throw std::bad_alloc(); });
    };
    EXPECT_THAT([&] { run(loaderOf("greedy", greedy)({}), {}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("at tick 0: there is not enough memory")));
}

TEST_F(Running, RecordsActorsInIdOrder) {
    run(candles({.settings = {"count=3"}, .ticks = 1}), {.out = "out", .record = {"candle.wax", "flame", "candle.id"}});
    EXPECT_THAT(linesOf("out/record-candle.csv"),
                ElementsAre("tick,id,wax,flame.0,flame.1", "0,1,1,0,0.1", "0,2,2,0,0.1", "0,3,3,0,0.1", "1,2,1,0,0.1",
                            "1,3,2,0,0.1"));
}

TEST_F(Running, RefusesBeforeItWrites) {
    const auto refuses = [](const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
    EXPECT_THAT([] { run(candles({}), {.record = {"candle.wix"}}); }, refuses("did you mean 'candle.wax'?"));
    EXPECT_THAT([] { run(candles({}), {.every = 0}); }, refuses("at least 1"));
    EXPECT_THAT([] { candles({.settings = {"cuont=1"}}); },
                refuses("--set: cuont: unknown key; did you mean 'count'?"));
    EXPECT_THAT([] { candles({.settings = {"count=many"}}); }, refuses("count: must be a whole number"));
    EXPECT_THAT([] { candles({.settings = {"count={a=1}"}}); }, refuses("count: cannot be a table"));
    EXPECT_THAT([] { candles({.settings = {"count"}}); }, refuses("expected KEY=VALUE"));
    EXPECT_THAT([] { candles({.settings = {"count=13"}}); }, refuses("unlucky"));
    const LoadedModel twice = candles({});
    twice.simulation->addMeasure("candle.count", [] { return 0.0; });
    EXPECT_THAT([&] { run(twice, {}); }, refuses("two columns"));
    EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(Running, NeverOverwrites) {
    EXPECT_NE(run(candles({}), {}).folder, run(candles({}), {}).folder);
    EXPECT_THROW(run(candles({}), {.out = "runs"}), InputError);
    writeFile("file", "mine");
    EXPECT_THROW(checkOutFolder("file"), InputError);
    EXPECT_THROW(run(candles({}), {.out = "file/below"}), InputError);
    EXPECT_EQ(contentsOf("file"), "mine");
}

TEST_F(Running, RunJsonBuildsTheSameModel) {
    const RunResult first = run(candles({.settings = {"count=50", "stop.at=40"}, .seed = 9}), {.out = "a"});
    EXPECT_EQ(run(candles({.file = "a/run.json"}), {.out = "b"}).digest, first.digest);
    EXPECT_EQ(contentsOf("a/stats.csv"), contentsOf("b/stats.csv"));
    EXPECT_NE(run(candles({.file = "a/run.json", .seed = 10}), {}).digest, first.digest);
}

TEST_F(Running, ADamagedRunJsonIsRefused) {
    for (const std::string& text : std::vector<std::string>{"", "[]", "{\"scenario\": 1}", "{\"scenario\": {",
                                                            std::string(100000, '['), R"({"scenario": {"world": []}})",
                                                            R"({"seed": 2, "scenario": {"world": {"seed": 1}}})"}) {
        writeFile("run.json", text);
        EXPECT_THAT([] { candles({.file = "run.json"}); }, ThrowsMessage<InputError>(StartsWith("run.json: ")));
    }
    writeFile("run.json", R"({"scenario": {}, "every": -1})");
    EXPECT_THROW(static_cast<void>(readEarlierRun("run.json")), InputError);
}

TEST_F(Running, NamesStayText) {
    const std::string name = "=../<script>,\"x\"";
    run(candles({.settings = {"kind='" + name + "'"}}), {.out = "out", .record = {name + ".wax"}});
    EXPECT_THAT(linesOf("out/stats.csv").at(0), HasSubstr(R"(,"'=../<script>,""x"".count",)"));
    EXPECT_THAT(contentsOf("out/report.html"), Not(HasSubstr("<script>")));
    EXPECT_TRUE(std::filesystem::exists("out/record-%3D%2E%2E%2F%3Cscript%3E%2C%22x%22.csv"));
}

TEST_F(Running, AFailureLeavesAReportAndNamesOneTick) {
    const BuildModel brittle = [](Simulation& simulation, Parameters&) {
        simulation.addMeasure("clock", [&simulation] { return simulation.time(); });
        simulation.setTick([&simulation] {
            simulation.stepTime();
            if (simulation.time() == 25) throw std::runtime_error("<snap>");
        });
    };
    EXPECT_THAT([&] { run(loaderOf("brittle", brittle)({}), {.out = "out"}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("failed at tick 25")));
    EXPECT_THAT(contentsOf("out/run.json"), HasSubstr(R"("ticks": 25,)"));
    EXPECT_THAT(contentsOf("out/report.html"), HasSubstr("Failed at tick 25: &#60;snap&#62;"));
    EXPECT_THAT(contentsOf("out/report.html"), HasSubstr("<h2>clock</h2>"));
}

TEST_F(Running, AFolderKeepsTheLettersOfTheName) {
    LoadedModel model = candles({.ticks = 1});
    model.name = "草地 é/x";
    EXPECT_THAT(run(model, {}).folder.string(), StartsWith("runs/草地_é_x-"));
    model = candles({.ticks = 1});
    model.name = std::string(39, 'a') + "草地";
    EXPECT_THAT(run(model, {}).folder.string(), HasSubstr("a草-"));
}

TEST_F(Running, AKindToRecordMayBeInQuotes) {
    run(candles({.settings = {"kind=St. Elmo"}, .ticks = 1}),
        {.out = "out", .record = {R"("St. Elmo".wax)", "St. Elmo.flame"}});
    EXPECT_EQ(linesOf("out/record-St%2E%20Elmo.csv").at(0), "tick,id,wax,flame.0,flame.1");
}

}  // namespace orrery
