#include <orrery/run/sweep.h>

#include <gmock/gmock.h>

#include <atomic>
#include <set>
#include <thread>

#include <orrery/run/export.h>

#include "support/candles.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using scratch::contentsOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Sweeps : public scratch::InScratchFolder {
protected:
    static SweepRequest into(const char* out, std::vector<std::string> vary, std::uint64_t replicates = 1) {
        return {.model = {.ticks = 12, .threads = 1},
                .run = {.out = out},
                .vary = std::move(vary),
                .replicates = replicates};
    }

    /// For tables with no quoted cells before the column.
    static std::vector<std::string> column(const std::string& out, const std::string& name) {
        std::vector<std::string> lines = scratch::linesOf(out + "/runs.csv");
        const std::vector<std::string> header = scratch::split(lines.front(), ',');
        const auto place = std::ranges::find(header, name) - header.begin();
        lines.erase(lines.begin());
        for (std::string& line : lines) line = scratch::split(line.append(","), ',').at(place);
        return lines;
    }

    void refuses(const SweepRequest& request, const char* message) const {
        EXPECT_THAT([&] { sweep(loader, request); }, testing::ThrowsMessage<InputError>(HasSubstr(message)));
    }

    ModelLoader loader = loaderOf("candles", BuildModel(buildCandles));
};

}  // namespace

TEST_F(Sweeps, RunEveryCombinationAndKeepTheRowsOfTheFailedAndExtinct) {
    const SweepResult result = sweep(loader, into("out", {"count=5, 15:21:5", "leak_at=0,7"}));
    EXPECT_THAT(column("out", "count"), ElementsAre("5", "5", "15", "15", "20", "20"));
    EXPECT_THAT(column("out", "ending"),
                ElementsAre("extinct", "extinct", "completed", "failed", "completed", "failed"));
    EXPECT_THAT(column("out", "tick")[0], "5");
    EXPECT_THAT(column("out", "candle.count")[4], "8");
    EXPECT_THAT(column("out", "candle.extinct_at"), ElementsAre("5", "5", "", "", "", ""));
    EXPECT_THAT(column("out", "candle.deaths"), ElementsAre("5", "5", "12", "", "12", ""));
    EXPECT_EQ(result.progress.failed, 2);
    EXPECT_EQ(result.progress.extinct, 2);
    EXPECT_THAT(result.firstFailure, HasSubstr("run 4"));
    EXPECT_THAT(contentsOf("out/run-0003/run.json"), HasSubstr(column("out", "digest")[2]));
}

TEST_F(Sweeps, GiveDistinctSeedsAndTheSameBytesOnAnyThreadsOrShards) {
    sweep(loader, into("one", {}, 10));
    const std::vector<std::string> digests = column("one", "digest");
    EXPECT_EQ(std::set(digests.begin(), digests.end()).size(), 10);
    const std::uint64_t seed = std::stoull(column("one", "seed")[6]);
    EXPECT_EQ(run(loader({.seed = seed, .ticks = 12}), {.out = "alone"}).digest, digests[6]);

    SweepRequest request = into("many", {}, 10);
    request.model.threads = 3;
    for (const auto& [shard, rows] : {std::pair{"2/3", 3}, {"0/3", 6}, {"3/3", 6}, {"1/3", 10}}) {
        request.shard = shard;
        sweep(loader, request);
        EXPECT_EQ(column("many", "run").size(), rows);
    }
    EXPECT_EQ(contentsOf("many/runs.csv"), contentsOf("one/runs.csv"));
    EXPECT_EQ(contentsOf("many/report.html"), contentsOf("one/report.html"));

    request = into("other", {}, 10);
    request.model.seed = 2;
    sweep(loader, request);
    EXPECT_THAT(column("other", "digest"), Not(testing::Contains(digests[0])));
    sweep(loader, into("by hand", {"seed=7,8"}));
    EXPECT_THAT(column("by hand", "seed"), ElementsAre("7", "8"));
}

TEST_F(Sweeps, ContinueWhereTheyWereInterrupted) {
    std::atomic<int> ticks = 0;
    std::atomic<bool> hold = true;
    const ModelLoader held = loaderOf("candles", BuildModel([&](Simulation& simulation, Parameters& parameters) {
                                          buildCandles(simulation, parameters);
                                          simulation.addMeasure("wait", [&] {
                                              // In the second run, until well after the sweep has been told to stop.
                                              if (++ticks == 20) {
                                                  while (hold) std::this_thread::yield();
                                                  std::this_thread::sleep_for(std::chrono::milliseconds(200));
                                              }
                                              return 0.0;
                                          });
                                      }));
    SweepRequest request = into("cut", {}, 3);
    request.run.every = 1;
    request.keepGoing = [&](const SweepProgress&) { return hold = ticks < 20; };
    EXPECT_TRUE(sweep(held, request).interrupted);
    EXPECT_EQ(column("cut", "run").size(), 1);

    request.keepGoing = nullptr;
    EXPECT_EQ(sweep(held, request).progress.earlier, 1);
    request.run.out = "whole";
    sweep(held, request);
    for (const std::string file : {"/runs.csv", "/run-0002/stats.csv"})
        EXPECT_EQ(contentsOf("cut" + file), contentsOf("whole" + file));
}

TEST_F(Sweeps, RefuseTwoColumnsOfOneName) {
    for (const std::string name : {"count", "seed"}) {
        loader = loaderOf("candles", BuildModel([=](Simulation& simulation, Parameters& parameters) {
                              buildCandles(simulation, parameters);
                              simulation.addMeasure(name, [] { return 0.0; });
                          }));
        refuses(into("out", {"count=5,6"}), ("would be called '" + name).c_str());
    }
}

TEST_F(Sweeps, TakeADesignAsSpreadsheetsSaveIt) {
    SweepRequest request = into("plain", {"leak_at=0,99"});
    request.design = "design.csv";
    scratch::writeFile("design.csv", "count,stop.at\n20,3\n,5\n");
    sweep(loader, request);
    EXPECT_THAT(column("plain", "candle.count"), ElementsAre("17", "17", "25", "25"));
    request.run.out = "saved";
    scratch::writeFile("design.csv", "\xEF\xBB\xBFMy design\r\n\r\n;count;stop.at\r\n1; 20;3\r\n2;;5\r\n;;\r\n");
    sweep(loader, request);
    EXPECT_EQ(contentsOf("saved/runs.csv"), contentsOf("plain/runs.csv"));
    scratch::writeFile("design.csv", "count,stop.at\n");
    refuses(request, "design.csv");
    scratch::writeFile("design.csv", "count,stop.at\n20,3\n\nn/a,5\n");
    refuses(request, "line 4 of design.csv: count: must be a whole number");
}

TEST_F(Sweeps, ForkEachRunOfAnother) {
    sweep(loader, into("burn", {"count=20,30"}));
    SweepRequest request = into("fork", {"stop.at=0,15"});
    request.from = "burn";
    request.model.ticks = 18;
    sweep(loader, request);
    EXPECT_THAT(column("fork", "from"), ElementsAre("1", "1", "2", "2"));
    EXPECT_THAT(column("fork", "from.count"), ElementsAre("20", "20", "30", "30"));
    EXPECT_THAT(column("fork", "candle.count"), ElementsAre("2", "5", "12", "15"));
    EXPECT_THAT(column("fork", "candle.deaths"), ElementsAre("18", "15", "18", "15"));

    SweepRequest reseeded = request;
    reseeded.run.out = "refused";
    reseeded.vary = {"schedule.0.at=14,16"};
    refuses(reseeded, "cannot change once a run has begun");

    request.from = "burn/run-0002";
    refuses(request, "holds another sweep");
    request.run.out = "single";
    sweep(loader, request);
    EXPECT_THAT(column("single", "candle.count"), ElementsAre("12", "15"));
    std::filesystem::remove("burn/run-0002/row.json");
    request.from = "burn";
    refuses(request, "run-0002 is not done");
}

TEST_F(Sweeps, RefuseMistakesBeforeWritingAnything) {
    refuses(into("out", {"cuont=1,2"}), "did you mean 'count'");
    refuses(into("out", {"count=1,2000", "leak_at=0,1"}), "in the sweep: count: must be at most 1000");
    refuses(into("out", {"count"}), "expected KEY=A,B");
    refuses(into("out", {"count=1,,2"}), "empty");
    refuses(into("out", {"count=1:5"}), "FROM:TO:STEP");
    refuses(into("out", {"count=1:5:0"}), "FROM:TO:STEP");
    refuses(into("out", {"count=1", "count=2"}), "twice");
    refuses(into("out", {"count=1:1000:1", "leak_at=1:1001:1"}), "1000000 runs");
    refuses(into("out", {"seed=1,2"}, 2), "--replicates");
    SweepRequest request = into("out", {});
    request.shard = "4/3";
    refuses(request, "--shard");
    request.shard = "";
    request.from = "nowhere";
    refuses(request, "nowhere");
    EXPECT_FALSE(std::filesystem::exists("out"));

    sweep(loader, into("out", {"count=5"}));
    refuses(into("out", {"count=6"}), "differs in its varied values");
    refuses(into("out/run-0001", {}), "run-0001");
}

TEST_F(Sweeps, PlotMeansWithIntervalsAndKeepNamesAsText) {
    const ModelLoader seeded = loaderOf("dice", BuildModel([](Simulation& simulation, Parameters& parameters) {
                                            parameters.declare("label", "", "Anything");
                                            simulation.addMeasure("pips", [&] { return simulation.seed() % 3; });
                                        }));
    sweep(seeded, into("out", {R"(label='<b>,x',=1)"}, 3));
    // Three consecutive seeds give 0, 1 and 2, and t for two degrees of freedom is 4.303.
    EXPECT_THAT(contentsOf("out/report.html"), HasSubstr("<b>1.0</b> ± 2.5</td><td>n = 3"));
    EXPECT_THAT(contentsOf("out/report.html"), Not(HasSubstr("<b>,x")));
    EXPECT_THAT(contentsOf("out/runs.csv"), testing::AllOf(HasSubstr("1,\"'<b>,x'\",1,"), HasSubstr("4,'=1,1,")));
}

TEST_F(Sweeps, LeaveTheMeanOfNobodyOutOfRowsAndEstimates) {
    sweep(loader, into("burn", {"count=5,15,19"}));
    EXPECT_THAT(column("burn", "candle.wax"), ElementsAre("", "2", "4"));
    EXPECT_THAT(contentsOf("burn/report.html"), HasSubstr("<td>–</td><td>n = 0 of 1"));
    const ModelLoader dice = loaderOf("dice", BuildModel([](Simulation& simulation, Parameters&) {
                                          auto& table = simulation.add<Table>("die", RowOrder::Any);
                                          const auto pips = table.addColumn<float>("pips", {.averaged = true});
                                          if (simulation.seed() != 1)
                                              pips[table.add(simulation.takeIds())] =
                                                  static_cast<float>(simulation.seed());
                                      }));
    sweep(dice, into("dice", {"seed=1,4,6"}));
    EXPECT_THAT(contentsOf("dice/report.html"), HasSubstr("<b>5</b> ± 13</td><td>n = 2 of 3"));
}

TEST_F(Sweeps, ForkOnlyTheStatesThatTheirRowsName) {
    SweepRequest request = into("burn", {"count=5,20,30"});
    request.run.keepEvery = 6;
    sweep(loader, request);
    request = into("before", {});
    request.from = "burn";
    refuses(request, "--ticks: is the tick to end at, and burn/run-0002 is at 12 already");
    EXPECT_FALSE(std::filesystem::exists("before"));
    request.model.ticks = 18;
    sweep(loader, request);
    EXPECT_THAT(column("before", "forked_at"), ElementsAre("5", "12", "12"));

    resumeRun(loader, {.folder = "burn/run-0003", .ticks = 14});
    request.run.out = "after";
    refuses(request, "run-0003 ended at tick 12 in its sweep, but its last snapshot is of tick 14");
    request.at = 7;
    refuses(request, "run-0002 has no snapshot of tick 7");
    request.at = 12;
    sweep(loader, request);
    EXPECT_EQ(contentsOf("after/runs.csv"), contentsOf("before/runs.csv"));
    request.at = 6;
    refuses(request, "holds another sweep");
    request.run.out = "early";
    sweep(loader, request);
    EXPECT_THAT(column("early", "forked_at"), ElementsAre("5", "6", "6"));

    request.run.out = "other";
    request.at.reset();
    std::filesystem::remove_all("burn/run-0003/snapshots");
    run(loader({.settings = {"count=40"}, .ticks = 12}), {.out = "stranger"});
    std::filesystem::copy("stranger", "burn/run-0003",
                          std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
    refuses(request, "no longer has the digest of its row");
    request.from.clear();
    request.at = 6;
    refuses(request, "needs --from");
}

TEST_F(Sweeps, DoNotForkWhatAFailedRunLastSaved) {
    SweepRequest request = into("burn", {"leak_at=0,7"});
    request.run.keepEvery = 6;
    sweep(loader, request);
    request = into("fork", {"leak_at=0"});
    request.from = "burn";
    request.model.ticks = 18;
    EXPECT_THAT(sweep(loader, request).firstFailure, HasSubstr("run-0002 failed"));
    EXPECT_THAT(column("fork", "forked_at"), ElementsAre("12", ""));
}

TEST_F(Sweeps, RefuseAtOnceWhatNoRunCouldRecord) {
    SweepRequest request = into("out", {"count=5,20"});
    request.run.record = {"candle.wick"};
    refuses(request, "--record: candle.wick: unknown column");
    EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_F(Sweeps, AreToldFromRuns) {
    sweep(loader, into("out", {}));
    const auto advises = testing::ThrowsMessage<InputError>(HasSubstr("is a sweep's folder: name one of its runs"));
    EXPECT_THAT([&] { resumeRun(loader, {.folder = "out"}); }, advises);
    EXPECT_THAT([&] { exportRun(loader, {.from = "out", .out = "actors"}); }, advises);
}

}  // namespace orrery
