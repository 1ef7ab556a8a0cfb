#include <gmock/gmock.h>

#include <array>
#include <map>
#include <vector>

#include "support/sandbox.h"

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Crowd : Sandbox {
    explicit Crowd(int count, std::uint64_t seed = 1, int threads = 1) : Sandbox(seed, threads) {
        for (int i = 0; i < count; ++i) wealth[people.add()] = i;
    }

    [[nodiscard]] std::vector<int> wealths() const {
        std::vector<int> all;
        for (const Agent person : people) all.push_back(wealth[person]);
        return all;
    }

    Agents people{model, "people"};
    Property<int> wealth{people, "wealth"};
};

auto refusedWith(const char* words) { return ThrowsMessage<std::logic_error>(HasSubstr(words)); }

TEST(Agents, EachThatRemovesItselfStillHasItsTurn) {
    Crowd crowd(10);
    int turns = 0;
    crowd.tick([&] {
        crowd.people.shuffled([&](Agent person) {
            ++turns;
            crowd.people.remove(person);
            crowd.people.remove(person);
        });
        crowd.people.inOrder([&](Agent) { ++turns; });
    });
    EXPECT_EQ(turns, 10);
    EXPECT_EQ(crowd.people.count(), 0U);
    EXPECT_FALSE(crowd.people.pick(crowd.model.random()));
}

TEST(Agents, TheKilledDoNotActAndTheNewbornWaitForTheNextTick) {
    Crowd crowd(4);
    std::vector<Id> acted;
    const auto note = [&](Agent person) { acted.push_back(crowd.people.id(person)); };
    crowd.tick([&] {
        crowd.people.inOrder([&](Agent person) {
            note(person);
            if (crowd.people.id(person) != 1) return;
            crowd.people.removeIf(true, crowd.people.find(3));
            EXPECT_EQ(crowd.people.id(crowd.people.clone(person)), 5U);
            EXPECT_TRUE(crowd.people.find(5));
            EXPECT_FALSE(crowd.people.find(3));
        });
        crowd.people.inOrder(note);
    });
    crowd.tick([&] { crowd.people.inOrder(note); });
    EXPECT_THAT(acted, ElementsAre(1, 2, 4, 1, 2, 4, 1, 2, 4, 5));
}

TEST(Agents, ConditionalBirthsArriveWhenTheUpdateEnds) {
    Crowd crowd(3000);
    crowd.tick([&] {
        crowd.people.inOrder([&](Agent person) {
            crowd.people.cloneIf(crowd.wealth[person] % 2 == 0, person);
            crowd.people.removeIf(crowd.wealth[person] % 3 == 0, person);
            crowd.people.removeIf(crowd.wealth[person] % 6 == 0, person);
            crowd.wealth[person] += 10'000;
        });
        EXPECT_EQ(crowd.people.count(), 3500U);
    });
    EXPECT_EQ(crowd.wealth[crowd.people.find(3002)], 10'002);
    crowd.people.cloneIf(true, crowd.people.find(2));
    crowd.people.cloneIf(false, crowd.people.find(2));
    EXPECT_EQ(crowd.people.count(), 3501U);
}

TEST(Agents, AReferenceOutlivesBirthsInItsTurn) {
    Crowd crowd(40);
    crowd.tick([&] {
        crowd.people.shuffled([&](Agent person) {
            int& wealth = crowd.wealth[person];
            for (Row i = 0; i < Agents::kBirthRoom; ++i) crowd.people.add();
            wealth = 1;
        });
    });
    EXPECT_EQ(crowd.wealth.sum(), 40);
}

TEST(Agents, EveryOrderIsEquallyLikely) {
    Crowd crowd(4);
    std::map<int, int> orders;
    for (int i = 0; i < 24'000; ++i) {
        int order = 0;
        crowd.people.shuffled([&](Agent person) { order = (order * 4) + crowd.wealth[person]; });
        ++orders[order];
    }
    ASSERT_EQ(orders.size(), 24U);
    for (const auto& [order, count] : orders) EXPECT_NEAR(count, 1000, 125);
}

TEST(Agents, ALargeShuffleGivesEachOneTurnAnywhere) {
    constexpr int kCount = 30'000;
    Crowd crowd(kCount);
    double product = 0;
    int turn = 0;
    crowd.people.shuffled([&](Agent person) {
        product +=
            ((turn++ / double{kCount}) - 0.5) * ((std::exchange(crowd.wealth[person], -1) / double{kCount}) - 0.5);
    });
    EXPECT_EQ(turn, kCount);
    EXPECT_EQ(crowd.wealth.mean(), -1);
    EXPECT_NEAR(12 * product / kCount, 0, 0.025);
}

TEST(Agents, PicksAreFairAfterNearlyAllAreRemoved) {
    Sandbox sandbox;
    Agents kind(sandbox.model, "kind");
    for (int i = 0; i < 3000; ++i) kind.add();
    for (const Agent one : kind) kind.removeIf(kind.id(one) % 1000 != 0, one);
    std::map<Id, int> picks;
    for (int i = 0; i < 4000; ++i) {
        ++picks[kind.id(kind.pick(sandbox.model.random()))];
        if (i == 0) kind.add();
    }
    EXPECT_EQ(picks.size(), 4);
    for (const Id id : {1000, 2000, 3000, 3001}) EXPECT_NEAR(picks[id], 1000, 120);
}

TEST(Agents, UpdatesNestAndKindsShareAShuffle) {
    Crowd crowd(3);
    int inner = 0;
    crowd.people.shuffled([&](Agent) {
        crowd.people.shuffled([&](Agent other) { crowd.people.removeIf(++inner > 0, other); });
        inner += 10;
    });
    EXPECT_EQ(inner, 13);

    Agents dogs(crowd.model, "dogs");
    dogs.add();
    crowd.people.add();
    int dogFirst = 0;
    for (int i = 0; i < 1000; ++i) {
        std::vector<bool> isDog;
        crowd.model.shuffled({&crowd.people, &dogs}, [&](Agent agent) { isDog.push_back(dogs.owns(agent)); });
        ASSERT_EQ(isDog.size(), 2U);
        dogFirst += isDog[0] ? 1 : 0;
    }
    EXPECT_NEAR(dogFirst, 500, 60);
}

TEST(Agents, AWrongHandleIsRefusedWithTheReason) {
    Crowd crowd(1);
    Agents dogs(crowd.model, "dogs");
    const Agent old = crowd.people.find(1);
    EXPECT_THAT([&] { crowd.wealth[dogs.add()] = 1; }, refusedWith("one of 'dogs' was used as one of 'people'"));
    EXPECT_THAT([&] { crowd.people.remove(crowd.people.find(99)); }, refusedWith("nobody"));
    crowd.tick([] {});
    EXPECT_THAT([&] { crowd.wealth[old] = 1; }, refusedWith("another tick"));
    EXPECT_THAT([&] { crowd.model.parameter("late", 1, ""); }, refusedWith("setUp"));
    EXPECT_THROW(Property<float>(crowd.people, "wealth"), std::invalid_argument);
}

TEST(Agents, PropertiesAreTypedColumns) {
    Crowd crowd(2);
    Property<Vec2> heading(crowd.people, "heading");
    Property<std::array<float, 3>> colour(crowd.people, "colour", Record::Mean);
    const Agent first = crowd.people.find(1);
    heading[first] = Vec2{3, 4}.unit() * 10;
    colour[first][2] = 7;
    const Agent child = crowd.people.clone(first);
    EXPECT_NEAR(heading.sum().y, 16, 1e-12);
    EXPECT_EQ(colour[child][2], 7);
    EXPECT_EQ(crowd.people.table().column<float>("colour").values(2)[2], 7);
    EXPECT_TRUE(colour.column().options().averaged);
    EXPECT_EQ(crowd.people.count([&](Agent person) { return heading[person] == Vec2{}.unit(); }), 1U);
    EXPECT_EQ(select(true, 0.5, 1) + select(false, 2, 3), 3.5);
}

TEST(Model, VariablesAreMeasuredAndInTheDigest) {
    Sandbox sandbox;
    int& treasury = sandbox.model.variable("treasury", 5);
    const std::uint64_t before = sandbox.simulation.digest();
    treasury = -2;
    EXPECT_NE(sandbox.simulation.digest(), before);
    EXPECT_EQ(sandbox.simulation.measures()[0].read(), Number(std::int64_t{-2}));
}

TEST(Model, ATickThatThrowsOrNestsStillEndsOnce) {
    Crowd crowd(2);
    const auto step = [&] {
        crowd.simulation.advance();
        crowd.people.remove(crowd.people.find(1));
        crowd.model.finish("done");
        throw std::runtime_error("broken");
    };
    EXPECT_THROW(crowd.tick(step), std::runtime_error);
    EXPECT_EQ(crowd.model.time(), 1U);
    EXPECT_EQ(crowd.people.table().rows(), 1U);
    EXPECT_EQ(crowd.simulation.finishReason(), "done");
}

TEST(Event, HappensOnTimeAndOnlyToTheLiving) {
    Crowd crowd(3);
    std::vector<Tick> paydays;
    Event payday(crowd.model, "payday", [&] { paydays.push_back(crowd.model.time()); });
    AgentEvent gift(crowd.people, "gift", [&](Agent person) { crowd.wealth[person] += 10; });
    payday.after(3);
    const TimerId repeating = payday.every(2);
    for (const Agent person : crowd.people) gift.every(2, person);
    const Agent first = crowd.people.find(1);
    gift.after(1, first);
    EXPECT_TRUE(gift.cancel(gift.after(1, first), first));
    EXPECT_THROW(payday.every(0), std::invalid_argument);
    crowd.people.remove(crowd.people.find(2));
    for (int i = 0; i < 5; ++i) crowd.tick([] {});
    EXPECT_THAT(paydays, ElementsAre(2, 3, 4));
    EXPECT_THAT(crowd.wealths(), ElementsAre(30, 22));
    EXPECT_TRUE(payday.cancel(repeating));
    EXPECT_EQ(crowd.simulation.timers().size(), 2U);
}

TEST(Simultaneous, AllReadTheStateAsItWas) {
    Crowd crowd(4);
    crowd.people.simultaneously([&](Turn& me) {
        const ConstAgent next = crowd.people.find((crowd.people.id(me) % 4) + 1);
        crowd.wealth[me] = crowd.wealth[next];
        if (crowd.wealth[me] == 2) crowd.people.remove(me);
        if (crowd.wealth[me] >= 2) crowd.people.clone(me);
    });
    EXPECT_THAT(crowd.wealths(), ElementsAre(1, 3, 0, 2, 3));
}

TEST(Simultaneous, ChangingAnythingSharedIsRefusedAndChangesNothing) {
    Crowd crowd(2);
    const std::uint64_t before = crowd.simulation.digest();
    const auto attempt = [&](const std::function<void()>& change) {
        return [&crowd, change] {
            crowd.people.simultaneously([&](Turn& me) {
                crowd.wealth[me] = 9;
                change();
            });
        };
    };
    EXPECT_THAT(attempt([&] { crowd.wealth[crowd.people.find(1)] = 5; }), refusedWith("its own Turn"));
    EXPECT_THAT(attempt([&] { crowd.people.remove(crowd.people.find(1)); }), refusedWith("its own Turn"));
    EXPECT_THAT(attempt([&] { crowd.people.add(); }), refusedWith("changes only itself"));
    EXPECT_THAT(attempt([&] { crowd.model.random().bits(); }), refusedWith("changes only itself"));
    EXPECT_EQ(crowd.simulation.digest(), before);
    EXPECT_THAT([&] { crowd.people.simultaneously([](Turn& me) { me.claim(); }); }, refusedWith("settle"));
}

TEST(Simultaneous, TwoRivalsEachWinHalfTheTime) {
    Crowd crowd(2);
    int firstWins = 0;
    for (int seed = 1; seed <= 10'000; ++seed) {
        crowd.simulation.setSeed(seed);
        std::vector<Id> served;
        crowd.people.simultaneously(
            [](Turn& me) { me.claim(7); },
            [&](Agent rival, std::uint64_t meal) { served.push_back(crowd.people.id(rival) * meal); });
        ASSERT_EQ(served.size(), 2U);
        firstWins += served[0] == 7 ? 1 : 0;
    }
    EXPECT_NEAR(firstWins, 5000, 150);
}

TEST(Simultaneous, AMeetingIsAClaimOnAnAgentThatStillLives) {
    for (int seed = 1; seed <= 10; ++seed) {
        std::vector<std::uint64_t> digests;
        for (const bool byHand : {false, true}) {
            Crowd crowd(50, seed);
            const auto decide = [&](Turn& me) {
                while (me.random().chance(0.6)) me.claim(me.random().below(60));
                if (me.random().chance(0.1)) crowd.people.remove(me);
            };
            const auto rob = [&](Agent thief, Agent victim) {
                crowd.wealth[thief] += crowd.wealth[victim] /= 2;
                if (crowd.wealth[victim] % 3 == 0) crowd.people.remove(victim);
            };
            const auto settle = [&](Agent thief, Id claimed) {
                if (const Agent victim = crowd.people.find(claimed)) rob(thief, victim);
            };
            byHand ? crowd.people.simultaneously(decide, settle)
                   : crowd.people.simultaneously(decide, crowd.people, rob);
            EXPECT_LT(crowd.people.count(), 45U);
            digests.push_back(crowd.simulation.digest());
        }
        EXPECT_EQ(digests[0], digests[1]);
    }
}

TEST(Simultaneous, OneHistoryOnAnyThreadCount) {
    const auto digestOn = [](int threads) {
        Crowd crowd(5000, 7, threads);
        const auto decide = [&](Turn& me) {
            const ConstAgent other = crowd.people.pick(me.random());
            crowd.wealth[me] += crowd.wealth[ConstAgent(crowd.people.find(crowd.people.id(other)))] % 5;
            if (me.random().chance(0.1)) crowd.people.clone(me);
            if (me.random().chance(0.1)) me.claim(crowd.people.id(other));
        };
        const auto kill = [&](Agent, Id victim) {
            if (const Agent found = crowd.people.find(victim)) crowd.people.remove(found);
        };
        for (int i = 0; i < 3; ++i) crowd.tick([&] { crowd.people.simultaneously(decide, kill); });
        return crowd.simulation.digest();
    };
    EXPECT_EQ(digestOn(2), digestOn(1));
    EXPECT_EQ(digestOn(5), digestOn(1));
}

}  // namespace
}  // namespace orrery
