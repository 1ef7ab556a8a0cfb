// Agent-based models, as a run records, draws and resumes them.

#include <gmock/gmock.h>

#include <limits>

#include <orrery/modelling.h>
#include <orrery/run/run.h>

#include "run/report/picture.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using ModelRuns = scratch::InScratchFolder;

struct Town : Model {
    using Model::Model;

    bool counts = parameter("counts", false, "Whether to change a plain member");
    std::string file = parameter("edges", "", "An edge list");
    Grid land{*this, 10, 10, Edges::Wrap};
    Plane sky{*this, 30, 10, Edges::Wrap, 3};
    Network roads{*this, "roads", file.empty() ? ringGraph(5) : readEdgeList(file)};
    CellField<double> scent{land, "scent"};
    GridAgents ants{land, "ants"};
    PlaneAgents birds{sky, "birds"};
    int days = 0;

    void setUp() override {
        ants.add();
        birds.add();
        measure("sample", [this] { return random().unit(); });
        measure("ratio", [] { return -std::numeric_limits<double>::quiet_NaN(); });
    }

    void step() override {
        for (const Agent ant : ants) scent[ants.walk(ant)] += random().unit();
        if (counts) ++days;
    }
};

ModelLoader townLoader() { return loaderOf("town", build<Town>); }

TEST_F(ModelRuns, MeasuresLeaveTheHistoryAloneAndWriteNanAsAnEmptyCell) {
    const RunResult often = run(townLoader()({.ticks = 9}), {.out = "often", .every = 1});
    EXPECT_EQ(run(townLoader()({.ticks = 9}), {.out = "seldom", .every = 5}).digest, often.digest);
    EXPECT_EQ(often.whyNotSaved, "");
    EXPECT_THAT(scratch::linesOf("often/stats.csv").back(), testing::EndsWith(","));
}

TEST_F(ModelRuns, OneThatChangesAPlainMemberCannotBeResumed) {
    const RunResult result = run(townLoader()({.settings = {"counts=true"}, .ticks = 3}), {.out = "out"});
    EXPECT_EQ(result.ending, Ending::Completed);
    const auto resume = [] { resumeRun(townLoader(), {.folder = "out", .ticks = 6}); };
    EXPECT_THAT(resume, testing::ThrowsMessage<InputError>(testing::HasSubstr("a plain member of the model")));
}

TEST_F(ModelRuns, EachSpaceHasItsOwnPicture) {
    const LoadedModel town = townLoader()({.ticks = 1});
    const auto key = [](const char* label) { return testing::Field(&Picture::Key::label, label); };
    ASSERT_EQ(countMaps(*town.simulation), 2);
    const Picture land = drawWorld(*town.simulation).value_or(Picture{});
    EXPECT_THAT(land.legend, testing::ElementsAre(key("scent"), key("ants")));
    const Picture sky = drawWorld(*town.simulation, Bounds::kMaxSide, 1).value_or(Picture{});
    EXPECT_THAT(sky.legend, testing::ElementsAre(key("birds")));
    EXPECT_EQ(sky.width, 3 * sky.height);
    run(town, {.out = "out"});
    EXPECT_THAT(scratch::contentsOf("out/report.html"), testing::HasSubstr("The final world, space 2"));
}

TEST_F(ModelRuns, AForkRepeatsAfterItsNewFileIsEdited) {
    scratch::writeFile("first.csv", "a,b\nb,c\n");
    scratch::writeFile("second.csv", "a,c\nb,c\n");
    run(townLoader()({.settings = {"edges=first.csv"}, .ticks = 3}), {.out = "a"});
    const RunResult fork = forkRun(townLoader(), {.from = "a", .settings = {"edges=second.csv"}}, {.out = "b"});
    scratch::writeFile("second.csv", "x,y\n");
    EXPECT_EQ(run(townLoader()({.file = "b/run.json"}), {.out = "again"}).digest, fork.digest);
}

TEST_F(ModelRuns, SayWhenTheyAreAnotherModelsOrThrowANumber) {
    const ModelLoader thrower = loaderOf(
        "thrower", BuildModel([](Simulation& simulation, Parameters&) { simulation.setTick([] { throw 42; }); }));
    run(townLoader()({.ticks = 1}), {.out = "a"});
    EXPECT_THAT([&] { resumeRun(thrower, {.folder = "a", .ticks = 2}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("a run of 'town', and this model is 'thrower'")));
    EXPECT_THAT([&] { run(thrower({}), {.out = "b"}); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("not a std::exception")));
    EXPECT_THAT(scratch::contentsOf("b/run.json"), testing::HasSubstr("failed"));
}

TEST_F(ModelRuns, KeepsTheEdgeListThatItRead) {
    scratch::writeFile("roads.csv", "a,b\nb,c\n");
    const std::string whole = run(townLoader()({.settings = {"edges=roads.csv"}, .ticks = 6}), {.out = "a"}).digest;
    const std::string half = run(townLoader()({.settings = {"edges=roads.csv"}, .ticks = 3}), {.out = "b"}).digest;
    std::filesystem::rename("b", "moved");
    scratch::writeFile("roads.csv", "x,y\n");
    EXPECT_EQ(run(townLoader()({.file = "moved/run.json"}), {.out = "again"}).digest, half);
    EXPECT_EQ(readEdgeList("roads.csv").nodes, 2);
    const auto fork = [] { forkRun(townLoader(), {.from = "moved", .settings = {"edges='roads.csv'"}}, {}); };
    EXPECT_THAT(fork, testing::ThrowsMessage<InputError>(testing::HasSubstr("another file called 'roads.csv'")));
    std::filesystem::remove("roads.csv");
    EXPECT_EQ(resumeRun(townLoader(), {.folder = "again", .ticks = 6}).digest, whole);
    const auto load = [] { townLoader()({.settings = {"edges=roads.csv"}}); };
    EXPECT_THAT(load, testing::ThrowsMessage<InputError>(testing::HasSubstr("roads.csv")));
}

}  // namespace
}  // namespace orrery
