// Models of random shape and behaviour, on several ranks beside one process.

#include <gmock/gmock.h>

#include <orrery/modelling.h>

#include "../../examples/models/foragers.h"
#include "support/ranks.h"

namespace orrery {
namespace {

using testing::HasSubstr;

/// Calls `use(simulation, model)` on each rank, and returns the failure.
template <class M, class Use>
std::string withModel(Ranks& ranks, std::uint64_t seed, const Parameters& given, const Use& use) {
    return ranks.run([&](Peers peers) {
        const Peers::Invitation invitation(peers);
        Simulation simulation(seed);
        simulation.setThreads(1);
        Parameters parameters = given;
        use(simulation, Model::create<M>(simulation, parameters));
    });
}

/// The digest after each tick.
template <class M>
std::vector<std::uint64_t> historyOn(int count, std::uint64_t seed, const Parameters& given = {}, Tick ticks = 8) {
    std::vector<std::uint64_t> digests;
    Ranks ranks(count);
    const auto live = [&](Simulation& simulation, const M&) {
        while (true) {
            const std::uint64_t digest = simulation.digest();
            if (simulation.peers().leads()) digests.push_back(digest);
            if (simulation.time() == ticks) break;
            simulation.advance();
        }
    };
    EXPECT_EQ(withModel<M>(ranks, seed, given, live), "");
    return digests;
}

template <class M>
void expectTheHistoryOfOneProcess(int seeds) {
    for (int seed = 1; seed <= seeds; ++seed) {
        const int ranks = 2 + (seed % 3);
        EXPECT_EQ(historyOn<M>(ranks, seed), historyOn<M>(1, seed)) << "seed " << seed << ", " << ranks << " ranks";
    }
}

template <class M>
std::string failureOfATick(int count, const Parameters& given) {
    Ranks ranks(count);
    return withModel<M>(ranks, 1, given, [](Simulation& simulation, const M&) { simulation.advance(); });
}

struct RandomModel : Model {
    using Model::Model;

    Edges anyEdges() { return random().chance(0.5) ? Edges::Wrap : Edges::Wall; }
    Neighbourhood anyNeighbourhood(int widest) {
        const int radius = random().between(1, widest);
        return random().chance(0.5) ? moore(radius) : vonNeumann(radius);
    }
};

/// Chains of meetings, in which every outcome depends on those before.
struct Duels : RandomModel {
    using RandomModel::RandomModel;

    int height = random().between(4, 40);
    Grid land{*this, 6, height, anyEdges()};
    Neighbourhood around = anyNeighbourhood(2);
    double farShare = random().chance(0.5) ? 0 : 0.1;
    GridAgents knights{land, "knights"};
    Property<std::uint32_t> fame{knights, "fame"};
    Label<> side{knights, "side", around};
    Agents judges{*this, "judges"};
    Property<std::uint32_t> verdict{judges, "verdict"};

    void setUp() override {
        for (int i = 0; i < 4 * height; ++i) fame[knights.add()] = i;
        for (int i = 0; i < 9; ++i) judges.add();
    }

    void step() override {
        const auto challenge = [&](Turn& me) {
            for (const ConstAgent other : knights.neighbours(me, around)) {
                if (me.random().chance(0.2)) me.claim(knights.id(other));
            }
            if (me.random().chance(farShare)) me.claim(me.random().below(simulation().nextId()));
            fame[me] += side.countAlike(me);
            knights.walk(me);
            if (me.random().chance(0.1)) knights.clone(me, knights.position(me) + Coord{1, 2});
            if (me.random().chance(0.02)) knights.remove(me);
        };
        knights.simultaneously(challenge, knights, [&](Agent one, Agent other) {
            fame[one] = (fame[one] * 31) + fame[other];
            fame[other] ^= fame[one] / 8;
            side.set(other, fame[one] % 3);
            if (fame[one] % 7 == 0) knights.moveTo(one, knights.position(other) + Coord{0, 5});
            if (fame[one] % 13 == 0) knights.remove(fame[other] % 2 == 0 ? one : other);
        });
        const auto summon = [&](Turn& me) { me.claim(1 + me.random().below(height)); };
        judges.simultaneously(summon, knights, [&](Agent judge, Agent knight) { verdict[judge] += fame[knight] /= 3; });
    }
};

/// Every way to be born or to move where each cell holds one.
struct Colony : RandomModel {
    using RandomModel::RandomModel;

    int height = parameter("height", random().between(4, 30), "Lines");
    int founders = parameter("founders", random().between(1, 8 * height), "Cells at the start");
    double mortality = random().chance(0.5) ? 0.2 : 0.01;
    Grid dish{*this, parameter("width", 9, "Of a line"), height, anyEdges(), Capacity::One};
    Neighbourhood around = anyNeighbourhood(3);
    GridAgents cells{dish, "cells"};
    GridAgents spores{dish, "spores"};
    Label<> strain{cells, "strain", anyNeighbourhood(10)};

    void setUp() override {
        for (int i = 0; i < founders; ++i) strain.set(cells.add(), i % 2);
    }

    void step() override {
        sow();
        const auto live = [&](Turn& me) {
            const auto nearby = [&] { return dish.randomCellAround(cells.position(me), me.random(), around); };
            strain.set(me, strain.countAlike(me) % 3);
            if (me.random().chance(0.5)) cells.moveTo(me, nearby());
            while (me.random().chance(0.3)) cells.clone(me, nearby());
            if (me.random().chance(mortality)) cells.remove(me);
            if (me.random().chance(0.1)) me.claim(dish.number(nearby()));
        };
        cells.simultaneously(live, [&](Agent parent, std::uint64_t cell) {
            if (dish.isFree(dish.cell(cell))) cells.walk(cells.clone(parent, dish.cell(cell)));
        });
        sow();
        spores.simultaneously([&](Turn& me) { me.random().chance(0.4) ? spores.remove(me) : spores.walk(me); });
    }

    void sow() {
        if (random().chance(0.3)) return;
        if (dish.countFree() > 0) spores.add();
        if (const Agent one = cells.find(random().below(simulation().nextId()))) {
            random().chance(0.8) ? static_cast<void>(cells.moveToFreeCell(one)) : cells.remove(one);
        }
    }
};

/// Every way to read or change a network.
struct Rumours : RandomModel {
    using RandomModel::RandomModel;

    int nodes = parameter("nodes", random().between(1, 60), "At the start");
    int changes = parameter("changes", 12, "In a tick");
    Tick nosyFrom = random().between(3, 16);
    Network ties{*this, "ties",
                 erdosRenyi(nodes, std::min(1.0, 3.0 / nodes), random(),
                            random().chance(0.5) ? Links::Directed : Links::Undirected)};
    NetworkAgents people{ties, "people"};
    Property<std::uint64_t> news{people, "news"};
    std::uint64_t& seen = variable("seen", std::uint64_t{0});

    void setUp() override {
        for (int i = 0; i < 40; ++i) people.add();
        for (int i = 0; i < changes; ++i) change();
    }

    void step() override {
        for (int i = 0; i < changes; ++i) change();
        if (random().chance(0.3)) {
            ties.unlinkIf([&](const Edge& edge) { return ties.degree(edge.to) > 2 && random().chance(0.2); });
        }
        if (time() == nosyFrom - 1 && nodes % 2 == 0) {
            note(people.count([&](Agent one) { return ties.degree(people.node(one) / 2) > 1; }));
        }
        note(people.count([&](Agent one) { return ties.degree(people.node(one)) > 1; }));
        people.simultaneously([&](Turn& me) {
            for (const ConstAgent other : people.neighbours(me)) news[me] = combine(news[me], news[other]);
            for (const Link link : ties.linksTo(people.node(me))) {
                news[me] += time() < nosyFrom ? link.node : ties.degree(link.node);
            }
            people.walk(me);
        });
        note(ties.edgeList().edges.size() + ties.edges());
    }

    void change() {
        const auto a = static_cast<Node>(random().below(ties.nodes()));
        const auto b = static_cast<Node>(random().below(ties.nodes()));
        switch (random().below(12)) {
            case 0: people.add(ties.addNode()); break;
            case 1: ties.isolate(a); break;
            case 2: note(ties.unlink(a, ties.randomNeighbour(a, random())) ? 1 : 0); break;
            case 3: note(ties.linksTo(a).size() + (ties.weight(a, b) ? 1 : 0)); break;
            case 4: people.walk(people.add(a)); break;
            default: note(ties.link(a, b, random().between(1, 2)) ? 1 : 0);
        }
    }

    void note(std::uint64_t answer) { seen = combine(seen, answer); }
};

/// Timers of agents that repeat, cancel each other and outlive their agents, among those of the model.
struct Alarms : RandomModel {
    using RandomModel::RandomModel;

    int population = parameter("population", random().between(1, 400), "Sleepers");
    Agents sleepers{*this, "sleepers"};
    Property<TimerId> timer{sleepers, "timer"};
    std::uint64_t& heard = variable("heard", std::uint64_t{0});
    AgentEvent ring{sleepers, "ring", [this](Agent sleeper) { wake(sleeper); }};
    Event chime{*this, "chime", [this] { heard = mix(heard); }};

    void setUp() override {
        for (int i = 0; i < population; ++i) set(sleepers.add());
    }

    void step() override { set(sleepers.add()); }

    void set(Agent sleeper) {
        const int delay = random().between(0, 4);
        timer[sleeper] = random().chance(0.5) ? ring.after(delay, sleeper) : ring.every(delay + 1, sleeper);
        if (random().chance(0.05)) chime.after(delay);
    }

    void wake(Agent sleeper) {
        heard = combine(heard, sleepers.id(sleeper));
        const Agent other = random().chance(0.9) ? sleeper : sleepers.find(random().below(simulation().nextId()));
        if (!other) return;
        switch (random().below(12)) {
            case 0: heard += ring.cancel(timer[other], other) ? 1 : 0; break;
            case 1: heard += ring.cancel(timer[other], sleeper) ? 1 : 0; break;
            case 2: ring.cancel(timer[other], other); break;
            case 3: sleepers.remove(other); break;
            case 4:
            case 5: set(other); break;
            default: break;
        }
    }
};

struct Mischief : Model {
    using Model::Model;

    std::string deed = parameter("deed", "", "What a meeting does besides");
    Grid land{*this, 4, 12, Edges::Wrap, deed == "shove" ? Capacity::One : Capacity::Many};
    CellField<int> soil{land, "soil"};
    GridAgents imps{land, "imps"};
    Network web{*this, "web", ringGraph(12)};
    int& tally = variable("tally", 0);
    AgentEvent wake{imps, "wake", [](Agent) {}};

    void setUp() override {
        for (int i = 0; i < 20; ++i) imps.add();
    }

    void step() override {
        imps.walk(imps.add());
        imps.simultaneously([&](Turn& me) { me.claim(imps.id(me)); }, imps, [&](Agent imp, Agent) { misbehave(imp); });
    }

    void misbehave(Agent imp) {
        if (deed == "draw") static_cast<void>(random().bits());
        if (deed == "walk") imps.walk(imp);
        if (deed == "clone") imps.clone(imp);
        if (deed == "schedule") wake.after(1, imp);
        if (deed == "tally") ++tally;
        if (deed == "dig") ++soil[imps.position(imp)];
        if (deed == "link") web.link(0, 5);
        if (deed == "count") static_cast<void>(imps.count());
        if (deed == "find") static_cast<void>(imps.find(1));
        if (deed == "sniff") static_cast<void>(soil.at(imps.position(imp)));
        if (deed == "degree") static_cast<void>(web.degree(0));
        if (deed == "shove") imps.moveTo(imp, imps.position(imp) + Coord{1, 0});
        if (deed == "search") static_cast<void>(imps.neighbours(imp));
    }
};

struct Muddle : Model {
    using Model::Model;

    Network roads{*this, "roads", {.nodes = 9, .edges = {{7, 8, 1}, {8, 7, 2}}}};
};

}  // namespace

TEST(RandomModels, HoldMeetingsAsOneProcessDoes) { expectTheHistoryOfOneProcess<Duels>(12); }

TEST(RandomModels, FillAGridOfSingleCellsAsOneProcessDoes) { expectTheHistoryOfOneProcess<Colony>(15); }

TEST(RandomModels, ChangeANetworkAsOneProcessDoes) { expectTheHistoryOfOneProcess<Rumours>(12); }

TEST(RandomModels, RingTimersAsOneProcessDoes) { expectTheHistoryOfOneProcess<Alarms>(6); }

TEST(RandomModels, ARankKeepsItsShareOfTheTimersAlsoFromASnapshot) {
    Ranks ranks(4);
    const auto check = [](Simulation& simulation, const Alarms&) {
        EXPECT_LT(simulation.timers().size(), 3500);
        const std::uint64_t digest = simulation.timers().digest();
        Archive archive;
        simulation.timers().save(archive);
        simulation.timers().load(archive);
        EXPECT_LT(simulation.timers().size(), 3500);
        EXPECT_EQ(simulation.timers().digest(), digest);
    };
    EXPECT_EQ(withModel<Alarms>(ranks, 1, {{"population", 10'000}}, check), "");
}

TEST(RandomModels, WithVeryManyChangesEachRankTakesTheWholeNetwork) {
    const Parameters given{{"nodes", 4000}, {"changes", 1500}};
    EXPECT_EQ(historyOn<Rumours>(2, 1, given, 1), historyOn<Rumours>(1, 1, given, 1));
}

TEST(RandomModels, AGridOfSingleCellsIsThinnedOutAsItIsSetUp) {
    const Parameters given{{"width", 800}, {"height", 800}, {"founders", 540'000}};
    std::vector<std::uint64_t> digests;
    for (const int count : {1, 3}) {
        Ranks ranks(count);
        const auto check = [&](const Simulation& simulation, const Colony& colony) {
            EXPECT_EQ(colony.cells.table().rows() + colony.cells.table().room() < 540'000, count > 1);
            const std::uint64_t digest = simulation.digest();
            if (simulation.peers().leads()) digests.push_back(digest);
        };
        ASSERT_EQ(withModel<Colony>(ranks, 1, given, check), "");
    }
    EXPECT_EQ(digests[0], digests[1]);
}

TEST(RandomModels, TheTrafficOfMeetingsFollowsTheBorder) {
    const auto bytesSent = [](int side) {
        Ranks ranks(2);
        std::size_t before = 0;
        const auto feed = [&](Simulation& simulation, examples::Foraging& model) {
            while (simulation.time() < 10) simulation.advance();
            if (simulation.peers().leads()) before = ranks.bytesSentBy(0);
            while (simulation.time() < 15) simulation.advance();
            EXPECT_GT(model.meals.sum(), side * side / 10);
        };
        const Parameters given{{"side", side}, {"population", side * side / 4}, {"crop", side * side}};
        EXPECT_EQ(withModel<examples::Foraging>(ranks, 1, given, feed), "");
        return ranks.bytesSentBy(0) - before;
    };
    EXPECT_LT(bytesSent(160), 6 * bytesSent(40));
}

TEST(RandomModels, AMeetingThatTouchesMoreThanItsTwoIsRefused) {
    for (const char* deed : {"draw", "walk", "clone", "schedule", "tally", "dig", "link"}) {
        for (const int ranks : {1, 2}) {
            EXPECT_THAT(failureOfATick<Mischief>(ranks, {{"deed", deed}}), HasSubstr("a meeting")) << deed;
        }
    }
    for (const char* deed : {"count", "find", "sniff", "degree", "search"}) {
        EXPECT_THAT(failureOfATick<Mischief>(2, {{"deed", deed}}), HasSubstr("cannot be spread")) << deed;
    }
    EXPECT_THAT(failureOfATick<Mischief>(2, {{"deed", "shove"}}), HasSubstr("in a meeting, a move"));
    EXPECT_EQ(failureOfATick<Mischief>(1, {{"deed", "shove"}}), "");
    EXPECT_EQ(failureOfATick<Mischief>(2, {}), "");
}

TEST(RandomModels, ABadEdgeIsRefusedWhicheverRankHoldsIt) {
    EXPECT_THAT(failureOfATick<Muddle>(3, {}), HasSubstr("between 7 and 8 twice"));
}

}  // namespace orrery
