// Simultaneous models, whose code knows nothing of ranks.

#include <gmock/gmock.h>

#include <orrery/modelling.h>
#include <orrery/run/run.h>

#include "../../examples/models/epidemic.h"
#include "../../examples/models/foragers.h"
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
        noise.update([&](Coord cell, Random&) { return noise.at(Coord{cell.x, 29 - cell.y}) + 1; });
        for (int i = 0; i < 200; ++i) people.add();
        noise.deposit(people, 1);
        for (const Agent person : people) loud.set(person, random().chance(0.5));
        for (float& value : noise.cells()) value += static_cast<float>(random().unit());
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

/// Claims on cells and on agents, whose settling draws, counts, breeds and reaches across the world; events of agents.
struct Market : Model {
    using Model::Model;

    int population = parameter("population", 150, "Traders");
    int corner = parameter("corner", 1000, "They start within so many cells of the origin");
    Grid land{*this, 7, 40, Edges::Wrap};
    CellField<int> stock{land, "stock"};
    CellField<float> litter{land, "litter"};
    GridAgents traders{land, "traders"};
    Property<float> wealth{traders, "wealth", Record::Mean};
    Property<Id> lender{traders, "lender"};
    int& permits = variable("permits", 100);
    AgentEvent repay{traders, "repay", [this](Agent debtor) {
                         float& own = wealth[debtor];
                         if (const Agent other = traders.find(lender[debtor])) wealth[other] += own / 4;
                         own *= 0.75F;
                         litter[traders.position(debtor)] += own;
                         if (random().chance(0.2)) traders.remove(debtor);
                     }};

    void setUp() override {
        stock.update([](Coord, Random& random) { return random.below(3); });
        for (int i = 0; i < population; ++i) traders.add({random().between(0, corner), random().between(0, corner)});
        measure("tidy",
                [this] { return traders.count([&](Agent one) { return litter.at(traders.position(one)) < 9; }); });
        measure("oldest", [this] {
            const Agent first = traders.find(1);
            return first ? wealth[first] : -1;
        });
    }

    void step() override {
        const Agent lucky = traders.add();
        float& purse = wealth[lucky];
        litter.deposit(traders, wealth);
        const Row poor = traders.count([&](Agent one) { return wealth[one] <= litter.at(traders.position(one)); });
        purse = static_cast<float>(wealth.mean() + poor) + (wealth.max() - wealth.min()) / 2;
        stock.update([&](Coord cell, Random& random) {
            return stock.at(cell) +
                   (random.chance(0.1) ? (stock.at(cell + Coord{0, 3}) % 2) + 1 - (traders.countIn(cell) % 2) : 0);
        });
        const auto shop = [&](Turn& me) {
            traders.walk(me);
            me.claim(land.number(land.randomCellAround(traders.position(me), me.random(), moore(2))));
            if (me.random().chance(0.01)) traders.remove(me);
        };
        traders.simultaneously(shop, [&](Agent buyer, std::uint64_t cell) {
            int& left = stock[land.cell(cell)];
            wealth[buyer] += static_cast<float>(std::exchange(left, 0));
        });
        const auto beg = [&](Turn& me) {
            for (const ConstAgent other : traders.neighbours(me)) {
                if (wealth[other] > wealth[me] + 2) me.claim(traders.id(other));
            }
        };
        traders.simultaneously(beg, [&](Agent beggar, Id rich) {
            if (!traders.find(rich) || permits == 0 || random().chance(0.8)) return;
            --permits;
            lender[beggar] = rich;
            repay.every(random().between(1, 4), beggar);
            traders.moveTo(traders.clone(traders.find(rich)), land.randomCell(random()));
            if (wealth.sum() > 5000) permits /= 2;
        });
    }
};

/// Agents with no place, who breed and find each other anywhere, and others on a directed network that grows.
struct Club : Model {
    using Model::Model;

    Agents members{*this, "members"};
    Property<int> dues{members, "dues", Record::Mean};
    Property<Id> friendOf{members, "friend"};
    Network roads{*this, "roads", erdosRenyi(30, 0.1, random(), Links::Directed)};
    NetworkAgents walkers{roads, "walkers"};
    NetworkAgents scouts{roads, "scouts"};
    Property<std::uint64_t> met{walkers, "met", Record::Mean};

    void setUp() override {
        for (int i = 0; i < 50; ++i) members.add();
        for (int i = 0; i < 40; ++i) walkers.add();
        for (int i = 0; i < 3; ++i) scouts.add();
    }

    void step() override {
        const Agent payer = members.pick(random());
        dues[members.add()] = 2;
        dues[members.pick(random())] += ++dues[payer];
        members.simultaneously([&](Turn& me) {
            if (const ConstAgent old = members.find(friendOf[me])) dues[me] = (dues[me] + dues[old] + 1) % 100;
            friendOf[me] = members.id(members.pick(me.random()));
            while (me.random().chance(0.06)) members.clone(me);
            if (me.random().chance(0.06)) members.remove(me);
        });
        const Node fresh = roads.addNode();
        roads.link(static_cast<Node>(random().below(fresh)), fresh);
        roads.link(fresh, static_cast<Node>(random().below(fresh)));
        walkers.simultaneously([&](Turn& me) {
            for (const ConstAgent other : walkers.neighbours(me)) met[me] = ((met[me] * 3) + walkers.id(other)) % 1000;
            for (const Link link : roads.linksFrom(walkers.node(me))) met[me] += walkers.countOn(link.node);
            met[me] += scouts.near(walkers.node(me) / 2).size();
            walkers.walk(me);
            if (me.random().chance(0.03)) walkers.clone(me);
        });
    }
};

struct Lottery : Club {
    using Club::Club;
    void step() override {
        members.remove(members.pick(random()));
        members.remove(members.pick(random()));
    }
};

struct Poll : Club {
    using Club::Club;
    void step() override {
        if (members.count([&](Agent) { return random().chance(0.5); }) == 0) finish("nobody agrees");
    }
};

struct Tally : Club {
    using Club::Club;
    bool direct = parameter("direct", false, "Whether the rule writes to the variable itself");
    int& total = variable("total", 0);
    void step() override {
        int seen = 0;
        members.simultaneously([&](Turn& me) { (direct ? total : seen) += static_cast<int>(members.id(me)); });
        total = seen;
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
    static void expectOneHistory(const std::vector<std::string>& settings = {}, Tick ticks = 20) {
        ASSERT_EQ(runOn<M>(1, "1", ticks, settings), "");
        ASSERT_EQ(runOn<M>(4, "4", ticks, settings), "");
        expectAlike("4");
        ASSERT_EQ(runOn<M>(2, "resumed", 7, settings), "");
        for (const auto& [ranks, end] : {std::pair<int, Tick>{1, 11}, {3, ticks}}) {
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

TEST_F(SpreadModels, TheForagers) { expectOneHistory<examples::Foraging>({}, 45); }

TEST_F(SpreadModels, TheEpidemic) {
    expectOneHistory<examples::Epidemic>({"population=600", "first_cases=20", "lockdown.day=9"});
}

TEST_F(SpreadModels, WithClaimsAndEvents) { expectOneHistory<Market>(); }

TEST_F(SpreadModels, FromOneCorner) { expectOneHistory<Market>({"corner=1", "population=30"}); }

TEST_F(SpreadModels, WithFewerAgentsThanRanks) { expectOneHistory<Market>({"population=2"}); }

TEST_F(SpreadModels, WithNoPlaceAndOnANetwork) { expectOneHistory<Club>(); }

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
    EXPECT_THAT(runOn<Poll>(2, "out", 5), testing::HasSubstr("random() inside the test of a count()"));
    EXPECT_THAT(runOn<Tally>(2, "out", 5), testing::HasSubstr("the ranks disagree about 'total'"));
    EXPECT_THAT(runOn<Tally>(2, "out", 5, {"direct=true"}),
                testing::HasSubstr("'total' was changed in a simultaneous"));
    EXPECT_THAT(runOn<Lottery>(2, "out", 5), testing::HasSubstr("in a tick that has removed some"));
    EXPECT_THAT(runOn<Shoal>(3, "out", 5, {"height=2"}), testing::HasSubstr("at most 2 ranks"));
    EXPECT_FALSE(std::filesystem::exists("out"));
}

}  // namespace orrery
