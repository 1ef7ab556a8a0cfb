// A world over several ranks must leave the very files that one process does.

#include <gmock/gmock.h>

#include <fstream>

#include <april/builtin.h>
#include <april/logic/actor.h>
#include <april/logic/world.h>
#include <orrery/run/export.h>
#include <orrery/run/run.h>
#include <orrery/run/sweep.h>
#include <orrery/space/territory.h>

#include "scenario/scenarios.h"
#include "support/ranks.h"

namespace orrery {
namespace {

using scratch::contentsOf;
using testing::HasSubstr;

const ModelLoader kScenarios = [](const ModelRequest& request) { return loadScenario(request); };

ModelRequest savanna(std::vector<std::string> settings = {}) {
    // Many matings and kills in few ticks, and a gene.
    settings.insert(settings.begin(), {"world.size=[23, 41]", "kinds.gazelle.reflexes.0.when=[\"energy >= 210\"]",
                                       "kinds.lion.density=0.02", "kinds.giraffe.energy=2200",
                                       "kinds.gazelle.actuators.mate.reach={min=1, max=6}"});
    return {.file = PROJECT_DIR "/scenarios/savanna.toml", .settings = std::move(settings), .ticks = 40, .threads = 1};
}

class Spread : public scratch::InScratchFolder {
protected:
    static std::string runOn(int ranks, const ModelRequest& request, const std::string& out) {
        return Ranks(ranks).run([&](Peers peers) {
            ModelRequest own = request;
            own.peers = peers;
            run(loadScenario(own), {.out = out,
                                    .every = 4,
                                    .record = {request.file == kMeadowFile ? "grazer.energy" : "gazelle.x"},
                                    .lineage = LineageScope::Ancestors});
        });
    }

    static std::string resumeOn(int ranks, const std::string& folder, Tick ticks) {
        return Ranks(ranks).run([&](Peers peers) { resumeRun(kScenarios, {folder, ticks, 1, peers}); });
    }

    static void expectSame(const std::filesystem::path& one, const std::filesystem::path& other) {
        SCOPED_TRACE(other);
        int tables = 0;
        for (const auto& entry : std::filesystem::directory_iterator(one)) {
            if (entry.path().extension() != ".csv") continue;
            EXPECT_EQ(contentsOf(entry.path()), contentsOf(other / entry.path().filename()));
            ++tables;
        }
        EXPECT_GE(tables, 2);
        if (std::filesystem::exists(one / "run.json")) {
            EXPECT_EQ(readEarlierRun(one / "run.json")->digest, readEarlierRun(other / "run.json")->digest);
        }
    }

    static void expectSameOn(std::initializer_list<int> counts, const ModelRequest& request) {
        ASSERT_EQ(runOn(1, request, "1"), "");
        for (const int ranks : counts) {
            ASSERT_EQ(runOn(ranks, request, std::to_string(ranks)), "");
            expectSame("1", std::to_string(ranks));
        }
    }
};

/// Turns by the order of its neighbours, and may look further than it has said.
struct Gossip final : april::BatchComponent {
    explicit Gossip(float radius) : radius(radius) {}
    void declare(april::Declaration& declaration) override { near = declaration.readsNeighbours("gossip", 3); }
    void run(april::Chunk& chunk) const override {
        april::Chunk::Array<float> steps{};
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            chunk.forEachNeighbour({near.index, radius}, i,
                                   [&](const Neighbour<float>& other) { steps[i] = (steps[i] / 2) + other.dx; });
        }
        chunk.go(steps.data());
    }

    april::Neighbours near;
    float radius;
};

april::Ref<april::World> gossipWorld(Peers peers, float radius) {
    const Peers::Invitation invitation(peers);
    auto world = april::make<april::World>(april::WorldSpec{.energy = 100'000, .bounds = {12, 50}});
    april::KindSpec kind{.name = "gossip", .energy = 10, .cost = 0, .age = 100};
    kind.actuators.push_back(april::batchComponent<Gossip>("gossip", radius));
    world->populate(april::addKind(*world, kind), 300);
    world->start();
    return world;
}

}  // namespace

TEST_F(Spread, TheMeadow) { expectSameOn({2, 3, 4}, smallMeadow()); }

TEST_F(Spread, MatingStalkingAndPatchesOnThreads) { expectSameOn({2, 3}, savanna()); }

TEST_F(Spread, BetweenWallsAndRestocked) {
    expectSameOn({4}, savanna({"world.edges=\"wall\"", "world.size=[60, 13]", "kinds.lion.restock=25"}));
}

TEST_F(Spread, WithBandsThinnerThanTheHalo) { expectSameOn({4, 7}, savanna({"world.size=[90, 7]"})); }

TEST_F(Spread, InAWorldTooPoorToGrowItsGrass) {
    expectSameOn({3}, savanna({"world.energy_per_cell=110", "fields.grass.growth=9", "fields.acacia.growth=5"}));
    EXPECT_THAT(contentsOf("1/stats.csv"), HasSubstr("\n40,"));
}

TEST_F(Spread, WithAllActorsInOneCornerAndEmptyRanks) {
    std::string founders = "x,y\n";
    for (int i = 0; i < 150; ++i) founders += std::to_string(i % 5) + ",0.5\n";
    scratch::writeFile("corner.csv", founders);
    std::string scenario = contentsOf(kMeadowFile);
    const std::size_t density = scenario.find("density");
    scenario.replace(density, scenario.find('\n', density) - density, "founders = \"corner.csv\"");
    scratch::writeFile("corner.toml", scenario);
    ModelRequest request = smallMeadow({"kinds.hunter.density=0"});
    request.file = "corner.toml";
    const std::uint64_t digest = finalDigest(loadScenario(request));
    const auto work = [&](Peers peers) {
        ModelRequest own = request;
        own.peers = peers;
        const LoadedModel model = loadScenario(own);
        const Table& grazers = *model.simulation->find<Table>("grazer");
        EXPECT_EQ(grazers.count(), peers.leads() ? 150 : 0);
        EXPECT_EQ(finalDigest(model), digest);
        // The borders have moved to where the actors are, from a quarter of the height.
        EXPECT_LT(Territory::of(*model.simulation)->linesOf(0).last, 6);
    };
    EXPECT_EQ(Ranks(4).run(work), "");
}

TEST_F(Spread, EachRankKeepsItsOwnLinesOfARaster) {
    // Only the north has caps that need two bytes, or fast growth.
    for (const auto& [file, north] : {std::pair{"cap.csv", 300}, {"growth.csv", 4}, {"start.csv", 20}}) {
        std::string matrix;
        for (int y = 40; y >= 0; --y) {
            for (int x = 0; x < 23; ++x)
                matrix += std::to_string(north * y / 40 / (1 + (x % 2))) + (x < 22 ? "," : "\n");
        }
        scratch::writeFile(file, matrix);
    }
    ModelRequest request =
        savanna({"fields.grass.cap=cap.csv", "fields.grass.growth=growth.csv", "fields.grass.start=start.csv"});
    expectSameOn({2, 3}, request);
    EXPECT_EQ(resumeOn(1, "1", 50) + resumeOn(4, "3", 50), "");
    expectSame("1", "3");

    request.settings.emplace_back("fields.grass.cap=19");
    const std::string refusal = runOn(3, request, "refused");
    EXPECT_THAT(refusal, HasSubstr("starts at 20, above its cap of 19, at x = 0, y = 40"));
}

TEST_F(Spread, AMappedInputIsNeverSeenInTwoVersions) {
    scratch::writeFile("input.csv", "x,y\n");
    const FileText text = FileText::mapped("input.csv");
    EXPECT_EQ(text.view(), "x,y\n");
    std::ofstream("input.csv", std::ios::app) << "1,2\n";
    EXPECT_THROW(static_cast<void>(text.view()), InputError);
}

TEST_F(Spread, AModelThatCannotBeIsNeitherResumedNorForked) {
    const ModelLoader loader = loaderOf("loner", BuildModel([](Simulation& simulation, Parameters&) {
                                            simulation.setTick([&simulation] {
                                                simulation.peers().requireAlone("solitude");
                                                simulation.stepTime();
                                            });
                                        }));
    run(loader({.ticks = 3}), {.out = "done"});
    const std::string before = contentsOf("done/run.json");
    EXPECT_THAT(Ranks(2).run([&](Peers peers) { resumeRun(loader, {"done", 5, 1, peers}); }), HasSubstr("solitude"));
    EXPECT_THAT(Ranks(2).run([&](Peers peers) { forkRun(loader, {.from = "done", .peers = peers}, {.out = "fork"}); }),
                HasSubstr("solitude"));
    EXPECT_EQ(contentsOf("done/run.json"), before);
    EXPECT_FALSE(std::filesystem::exists("fork"));
}

TEST_F(Spread, ThroughAScheduledChange) {
    const std::string drought = "\n[[schedule]]\nat = 15\nset = { \"fields.acacia.cap\" = 12 }\n";
    scratch::writeFile("dry.toml", contentsOf(savanna().file) + drought);
    ModelRequest request = savanna();
    request.file = "dry.toml";
    expectSameOn({3}, request);
}

TEST_F(Spread, AFailureIsToldOnceAndLeavesAReport) {
    scratch::writeFile(
        "poor.toml", contentsOf(savanna().file) + "\n[[schedule]]\nat = 5\nset = { \"world.energy_per_cell\" = 60 }\n");
    ModelRequest request = savanna();
    request.file = "poor.toml";
    EXPECT_THAT(runOn(3, request, "out"), HasSubstr("failed at tick 5"));
    EXPECT_THAT(contentsOf("out/report.html"), HasSubstr("budget cannot fall"));
}

TEST_F(Spread, ASnapshotResumesOnAnyNumberOfRanks) {
    ModelRequest request = savanna();
    ASSERT_EQ(runOn(1, request, "unbroken"), "");
    request.ticks = 9;
    ASSERT_EQ(runOn(3, request, "broken"), "");
    ASSERT_EQ(resumeOn(1, "broken", 17), "");
    ASSERT_EQ(resumeOn(4, "broken", 30), "");
    ASSERT_EQ(resumeOn(2, "broken", 40), "");
    expectSame("unbroken", "broken");
}

TEST_F(Spread, ForksAndExports) {
    ASSERT_EQ(runOn(2, savanna(), "source"), "");
    for (const int ranks : {1, 3}) {
        const std::string fork = "fork" + std::to_string(ranks);
        const auto work = [&](Peers peers) {
            forkRun(kScenarios, {.from = "source", .settings = {"kinds.lion.cost=3"}, .ticks = 50, .peers = peers},
                    {.out = fork});
            peers.meet();
            exportRun(kScenarios, {.from = fork, .out = fork + "-actors", .peers = peers});
        };
        ASSERT_EQ(Ranks(ranks).run(work), "");
    }
    expectSame("fork1", "fork3");
    expectSame("fork1-actors", "fork3-actors");
}

TEST_F(Spread, StopsOnAllRanksWhenOneIsInterrupted) {
    const auto work = [](Peers peers) {
        ModelRequest request = smallMeadow();
        request.peers = peers;
        const auto keepGoing = [&](Tick tick) { return peers.rank() != 1 || tick < 7; };
        const RunResult result = run(loadScenario(request), {.out = "out", .keepGoing = keepGoing});
        EXPECT_EQ(result.ending, Ending::Interrupted);
        EXPECT_EQ(result.ticks, 7);
    };
    EXPECT_EQ(Ranks(3).run(work), "");
    EXPECT_THAT(snapshotTicks("out"), testing::ElementsAre(7));
}

TEST_F(Spread, ASweepDealsItsRunsOut) {
    for (const int ranks : {1, 3}) {
        const auto work = [&](Peers peers) {
            SweepRequest request{.model = smallMeadow(), .vary = {"fields.grass.growth=1,2"}, .replicates = 2};
            request.peers = peers;
            request.run.out = std::to_string(ranks);
            EXPECT_EQ(sweep(kScenarios, request).progress.done, 4);
        };
        ASSERT_EQ(Ranks(ranks).run(work), "");
    }
    EXPECT_EQ(scratch::linesOf("3/runs.csv").size(), 5);
    EXPECT_EQ(contentsOf("1/runs.csv"), contentsOf("3/runs.csv"));
}

TEST_F(Spread, SendsBytesByTheBorderAndNotTheArea) {
    const auto bytesAt = [](const std::string& size) {
        Ranks ranks(2);
        std::size_t bytes = 0;
        const auto work = [&](Peers peers) {
            ModelRequest request = smallMeadow({"world.size=" + size});
            request.peers = peers;
            const LoadedModel model = loadScenario(request);
            const std::size_t before = ranks.bytesSentBy(peers.rank());
            for (int tick = 0; tick < 7; ++tick) model.simulation->advance();
            if (peers.leads()) bytes = ranks.bytesSentBy(0) - before;
        };
        EXPECT_EQ(ranks.run(work), "");
        return static_cast<double>(bytes);
    };
    EXPECT_NEAR(bytesAt("[64, 256]") / bytesAt("[64, 32]"), 1, 0.4);
}

TEST_F(Spread, AComponentOfOnesOwnSeesItsNeighboursInOneOrder) {
    std::vector<std::uint64_t> digests;
    for (const int ranks : {1, 4}) {
        const auto work = [&](Peers peers) {
            const auto world = gossipWorld(peers, 3);
            for (int tick = 0; tick < 10; ++tick) world->advance();
            const std::uint64_t digest = world->simulation().digest();
            EXPECT_EQ(world->actorCount(), 300);
            if (peers.leads()) digests.push_back(digest);
        };
        ASSERT_EQ(Ranks(ranks).run(work), "");
    }
    EXPECT_EQ(digests[0], digests[1]);
}

TEST_F(Spread, WhatCannotBeIsRefusedWithTheReason) {
    EXPECT_THAT(runOn(5, smallMeadow({"world.size=[40, 4]"}), "out"), HasSubstr("at most 4 ranks, not 5"));
    EXPECT_THAT(runOn(2, smallMeadow({"world.sede=3"}), "out"), HasSubstr("seed"));
    EXPECT_FALSE(std::filesystem::exists("out"));
    EXPECT_THAT(Ranks(3).run([](Peers peers) { gossipWorld(peers, 9)->advance(); }), HasSubstr("declare how far"));
    EXPECT_THAT(Ranks(2).run([](Peers peers) { static_cast<void>(gossipWorld(peers, 3)->firstActor()); }),
                HasSubstr("walks its actors one by one cannot be spread"));
    EXPECT_THAT(Ranks(2).run([](Peers peers) { april::make<april::Actor>(gossipWorld(peers, 3).get()); }),
                HasSubstr("object components cannot be spread"));
}

}  // namespace orrery
