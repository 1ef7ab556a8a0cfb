#include <orrery/engine/timers.h>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <orrery/engine/simulation.h>

namespace orrery {
namespace {

using testing::ElementsAre;

class SimulationTimers : public testing::Test {
protected:
    void advance(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) simulation.advance();
    }

    auto note(const std::string& name) {
        return [this, name] { log.push_back(name + std::to_string(simulation.time())); };
    }

    Simulation simulation;
    Timers& timers = simulation.timers();
    std::vector<std::string> log;
};

/// Timers that are plain data.
struct OwnerLog final : TimerHandler {
    explicit OwnerLog(Timers& timers) : TimerHandler(timers, "owners") {}
    void onTimer(Firing& firing) override { seen.emplace_back(firing.timer.owner.id, firing.timer.argument); }
    std::vector<std::pair<Id, int>> seen;
};

TEST_F(SimulationTimers, FireByDeadlineThenCreation) {
    timers.every(2, note("every"));
    timers.after(2, note("after"));
    timers.repeat(1, 3, note("repeat"));
    timers.after(0, note("now"));
    EXPECT_EQ(timers.nextDeadline(), 0U);
    advance(4);
    EXPECT_THAT(log, ElementsAre("now1", "repeat1", "every2", "after2", "every4", "repeat4"));
    EXPECT_EQ(timers.size(), 2U);
    EXPECT_EQ(timers.nextDeadline(), 6U);
}

TEST_F(SimulationTimers, RefuseWhatCannotBeCalled) {
    EXPECT_EQ(timers.after(1, nullptr), kNoTimer);
    EXPECT_EQ(timers.after(1, std::function<void()>()), kNoTimer);
    EXPECT_EQ(timers.after(1, static_cast<void (*)()>(nullptr)), kNoTimer);
    EXPECT_THROW(timers.every(0, [] {}), std::invalid_argument);
    EXPECT_FALSE(timers.cancel(kNoTimer));
    EXPECT_EQ(timers.nextDeadline(), kNever);
}

TEST_F(SimulationTimers, ClosuresKeepTheirStateBetweenFirings) {
    std::vector<int> counts;
    timers.every(1, [&counts, small = 0]() mutable { counts.push_back(++small); });
    timers.every(1, [&counts, owned = std::make_unique<int>(10)] { counts.push_back(++*owned); });
    advance(2);
    EXPECT_THAT(counts, ElementsAre(1, 11, 2, 12));
}

TEST_F(SimulationTimers, ClosuresDieAsSoonAsTheyCannotRun) {
    const auto token = std::make_shared<int>();
    EXPECT_TRUE(timers.cancel(timers.after(1, [token] {})));
    EXPECT_EQ(token.use_count(), 1);
    timers.after(1, [token] {});
    const TimerId itself = timers.every(1, [&, token] {
        EXPECT_TRUE(timers.cancel(itself));
        EXPECT_EQ(token.use_count(), 2);
    });
    advance(1);
    EXPECT_EQ(token.use_count(), 1);
    timers.every(1, [token] {});
    timers.clear();
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(SimulationTimers, ADyingClosureMayUseTheQueue) {
    const TimerId other = timers.after(1, note("other"));
    std::shared_ptr<void> guard(nullptr, [&](void*) {
        timers.cancel(other);
        timers.after(1, note("heir"));
    });
    timers.cancel(timers.after(1, [guard = std::move(guard)] {}));
    advance(1);
    EXPECT_THAT(log, ElementsAre("heir1"));
}

TEST_F(SimulationTimers, AllFireAndThenTheFirstExceptionIsRethrown) {
    timers.every(1, [] { throw std::range_error("first"); });
    timers.after(1, [] { throw std::logic_error("second"); });
    timers.every(1, note("last"));
    EXPECT_THROW(simulation.advance(), std::range_error);
    EXPECT_THROW(simulation.advance(), std::range_error);
    EXPECT_THAT(log, ElementsAre("last1", "last2"));
}

TEST_F(SimulationTimers, NestedCallsDoNothing) {
    timers.after(1, [&] {
        EXPECT_TRUE(timers.isFiring());
        timers.after(0, note("next"));
        simulation.fireTimers();
        simulation.advance();
    });
    advance(2);
    EXPECT_THAT(log, ElementsAre("next2"));
}

TEST_F(SimulationTimers, ARepeatSurvivesTheUpheavalThatItCauses) {
    int firings = 0;
    timers.every(1, [this, &firings] {
        for (int count = 0; count < 70'000; ++count) timers.cancel(timers.after(count, [] { FAIL(); }));
        EXPECT_LT(timers.bytes(), 256U << 10);
        ++firings;
    });
    advance(2);
    EXPECT_EQ(firings, 2);
}

TEST_F(SimulationTimers, MemoryFollowsThePending) {
    constexpr TimerId kCount = 200'000;
    int fired = 0;
    for (TimerId id = 1; id <= kCount; ++id) timers.after(1 + (id % 3), [&] { ++fired; });
    const std::size_t full = timers.bytes();
    advance(1);
    for (TimerId step = 0; step < kCount; ++step) {
        if (const TimerId id = 1 + (step * 7919 % kCount); id % 3000 != 1) timers.cancel(id);
    }
    EXPECT_LT(timers.bytes(), full / 2);
    advance(2);
    EXPECT_EQ(fired, (kCount / 3) + (kCount / 3000) + 1);
}

TEST_F(SimulationTimers, AFewLateOnesDoNotKeepTheMemoryOfACrowd) {
    int fired = 0;
    for (int count = 0; count < 600'000; ++count) timers.after(count % 500 == 0 ? 2 : 1, [&] { ++fired; });
    const std::size_t full = timers.bytes();
    advance(1);
    EXPECT_LT(timers.bytes(), full / 5);
    advance(1);
    EXPECT_EQ(fired, 600'000);
}

TEST_F(SimulationTimers, AHandlerAloneCancelsItsTimers) {
    OwnerLog handler(timers);
    const TimerId kept = timers.schedule(handler, 1, 0, TimerOwner{5, nullptr}, -50);
    const TimerId dropped = timers.schedule(handler, 1, 0, TimerOwner{6, nullptr});
    const TimerId closure = timers.after(1, [] {});
    EXPECT_FALSE(timers.cancel(kept));
    EXPECT_FALSE(timers.cancel(handler, kept, 6));
    EXPECT_FALSE(timers.cancel(handler, closure));
    EXPECT_TRUE(timers.cancel(handler, dropped, 6));
    EXPECT_FALSE(timers.cancelOwned(dropped));
    EXPECT_TRUE(timers.cancelOwned(timers.schedule(handler, 1, 0, TimerOwner{7, nullptr})));
    std::vector<std::string> names;
    timers.forEach([&](const Alarm&, const Timer& timer, const TimerHandler& owner) {
        names.push_back(owner.name() + (timer.hasOwner() ? " data" : " closure"));
    });
    EXPECT_THAT(names, testing::UnorderedElementsAre("owners data", "Simulation::timers closure"));
    advance(1);
    EXPECT_THAT(handler.seen, ElementsAre(std::pair<Id, int>(5, -50)));
}

TEST_F(SimulationTimers, AHandlerThatEndsTakesItsTimersAlong) {
    const TimerId closure = timers.after(1, [] {});
    {
        const OwnerLog handler(timers);
        timers.schedule(handler, 1, 1, TimerOwner{5, nullptr});
    }
    EXPECT_EQ(timers.size(), 1U);
    EXPECT_TRUE(timers.isPending(closure));
}

TEST(TimersLifetime, AnActionMayEndTheSimulation) {
    auto simulation = std::make_unique<Simulation>();
    const OwnerLog handler(simulation->timers());
    const auto token = std::make_shared<int>();
    simulation->timers().every(1, [&, token] {
        simulation.reset();
        EXPECT_EQ(token.use_count(), 2);
    });
    simulation->timers().after(1, [] { FAIL(); });
    simulation->advance();
    EXPECT_EQ(token.use_count(), 1);
    EXPECT_EQ(handler.queue(), nullptr);
}

TEST(TimersDigest, CoversWhatIsPending) {
    const auto digestWith = [](Tick deadline, Tick period, Id owner, int argument) {
        Simulation simulation;
        const OwnerLog handler(simulation.timers());
        simulation.timers().schedule(handler, deadline, period, TimerOwner{owner, &simulation}, argument);
        return simulation.digest();
    };
    const std::uint64_t digest = digestWith(1, 2, 3, 4);
    EXPECT_EQ(digestWith(1, 2, 3, 4), digest);
    for (const auto other :
         {digestWith(9, 2, 3, 4), digestWith(1, 9, 3, 4), digestWith(1, 2, 9, 4), digestWith(1, 2, 3, 9)}) {
        EXPECT_NE(other, digest);
    }
    Simulation unused;
    EXPECT_EQ(unused.timers().size(), 0U);
    EXPECT_EQ(unused.digest(), Simulation().digest());
}

}  // namespace
}  // namespace orrery
