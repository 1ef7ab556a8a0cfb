// Simultaneous models, whose code knows nothing of ranks.

#include <gmock/gmock.h>

#include <orrery/modelling.h>
#include <orrery/run/run.h>

#include "support/ranks.h"
#include "support/scratch.h"

namespace orrery {
namespace {

/// Sums over neighbours, a search of any radius, births, deaths and arrivals, on a plane.
struct Shoal : Model {
    using Model::Model;

    int population = parameter("population", 300, "Fish");
    int height = parameter("height", 50, "Of the sea");
    Plane sea{*this, 20, height, Edges::Wrap, 2};
    PlaneAgents fish{sea, "fish"};
    PlaneAgents sharks{sea, "sharks"};
    Property<Vec2> velocity{fish, "velocity"};
    double& current = variable("current", 0.0);

    void setUp() override {
        for (int i = 0; i < population; ++i) velocity[fish.add()] = {random().uniform(-1, 1), random().uniform(-1, 1)};
        for (int i = 0; i < 5; ++i) sharks.add();
        measure("northern", [this] { return fish.count([&](Agent one) { return fish.position(one).y > 30; }); });
    }

    void step() override {
        velocity[fish.add()] = {1, 0};
        fish.simultaneously([&](Turn& me) {
            const Neighbours near = fish.neighbours(me, 2);
            const Vec2 flight = sharks.nearest(fish.position(me)).offset * -0.01;
            velocity[me] = (velocity[me] + near.sum(velocity) * 0.1 + near.sumOffsets() * 0.01 + flight).unit();
            fish.moveBy(me, velocity[me] + Vec2{current, 0});
            if (me.random().chance(10.0 / fish.count())) fish.clone(me);
            if (near.count(0.5) > 1) fish.remove(me);
        });
        sharks.simultaneously(
            [&](Turn& me) { sharks.moveBy(me, fish.near(sharks.position(me), 3).sumOffsets() * 0.1); });
        current = velocity.sum().x / fish.count();
    }
};

/// Contests for cells, labels and a field, on a grid.
struct Crowd : Model {
    using Model::Model;

    Grid town{*this, 15, 30, Edges::Wall, Capacity::One};
    CellField<float> noise{town, "noise"};
    GridAgents people{town, "people"};
    Label<bool> loud{people, "loud", moore(2), Record::Mean};

    void setUp() override {
        for (int i = 0; i < 200; ++i) people.add();
        for (const Agent person : people) loud.set(person, random().chance(0.5));
        for (float& value : noise.cells()) value = static_cast<float>(random().unit());
    }

    void step() override {
        noise[town.randomCell(random())] += noise.at(Coord{3, 14});
        noise.diffuse(0.4);
        noise.decay(0.01);
        if (time() % 5 == 0) noise.cells()[0] = noise.values().back();
        people.simultaneously([&](Turn& me) {
            const Coord there = town.randomCellAround(people.position(me), me.random(), moore(3));
            int heard = 0;
            for (const ConstAgent other : people.neighbours(me)) heard += loud.countAround(other, true);
            loud.set(me, heard % 3 == 0);
            if (noise.at(there) < noise.at(people.position(me))) people.moveTo(me, there);
        });
    }
};

struct Queue : Crowd {
    using Crowd::Crowd;
    void step() override {
        people.shuffled([&](Agent person) { people.walk(person); });
    }
};

struct Census : Crowd {
    using Crowd::Crowd;
    void setUp() override {
        measure("loop", [this] { return std::ranges::distance(people.begin(), Agents::end()); });
    }
};

struct Club : Model {
    using Model::Model;
    Agents members{*this, "members"};
};

class SpreadModels : public scratch::InScratchFolder {
protected:
    template <class M>
    static std::string runOn(int ranks, const std::string& out, Tick ticks,
                             const std::vector<std::string>& settings = {}) {
        return Ranks(ranks).run([&](Peers peers) {
            run(loaderOf("model", build<M>)({.settings = settings, .ticks = ticks, .threads = 2, .peers = peers}),
                {.out = out, .every = 3, .lineage = LineageScope::All});
        });
    }

    static void expectAlike(const std::string& out) {
        for (const char* file : {"/stats.csv", "/lineage.csv"}) {
            EXPECT_EQ(scratch::contentsOf(std::string("1") + file), scratch::contentsOf(out + file)) << out << file;
        }
        EXPECT_EQ(readEarlierRun("1/run.json")->digest, readEarlierRun(out + "/run.json")->digest) << out;
    }

    template <class M>
    static void expectOneHistory() {
        ASSERT_EQ(runOn<M>(1, "1", 20), "");
        ASSERT_EQ(runOn<M>(4, "4", 20), "");
        expectAlike("4");
        ASSERT_EQ(runOn<M>(2, "resumed", 7), "");
        for (const auto& [ranks, end] : {std::pair<int, Tick>{1, 11}, {3, 20}}) {
            const auto resume = [&](Peers peers) {
                resumeRun(loaderOf("model", build<M>), {"resumed", end, 1, peers});
            };
            ASSERT_EQ(Ranks(ranks).run(resume), "");
        }
        expectAlike("resumed");
    }
};

}  // namespace

TEST_F(SpreadModels, OnAPlaneOnThreads) { expectOneHistory<Shoal>(); }

TEST_F(SpreadModels, OnAGrid) { expectOneHistory<Crowd>(); }

TEST_F(SpreadModels, ALargeOneIsThinnedOutAsItIsSetUp) {
    std::vector<std::uint64_t> digests;
    for (const int ranks : {1, 3}) {
        const auto work = [&](Peers peers) {
            // Without founders it is not rehearsed.
            const LoadedModel model = loaderOf(
                "model", build<Shoal>)({.settings = {"population=600000"}, .peers = peers, .needsFounders = false});
            const Table& fish = *model.simulation->find<Table>("fish");
            EXPECT_EQ(peers.sum(fish.added()), 600'000);
            EXPECT_EQ(fish.rows() + fish.room() < 600'000, peers.several());
            const std::uint64_t digest = model.simulation->digest();
            if (peers.leads()) digests.push_back(digest);
        };
        ASSERT_EQ(Ranks(ranks).run(work), "");
    }
    EXPECT_EQ(digests[0], digests[1]);
}

TEST_F(SpreadModels, WhatCannotBeIsRefusedBeforeAnythingIsWritten) {
    EXPECT_THAT(runOn<Queue>(2, "out", 5), testing::HasSubstr("a sequential update cannot be spread"));
    EXPECT_THAT(runOn<Census>(2, "out", 5), testing::HasSubstr("a loop over the agents cannot be spread"));
    EXPECT_THAT(runOn<Club>(2, "out", 5), testing::HasSubstr("no grid or plane"));
    EXPECT_THAT(runOn<Shoal>(3, "out", 5, {"height=2"}), testing::HasSubstr("at most 2 ranks"));
    EXPECT_FALSE(std::filesystem::exists("out"));
}

}  // namespace orrery
