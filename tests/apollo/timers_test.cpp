#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include "apollo/scripted.h"

namespace apollo::bw {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct RuntimeTimers : testing::Test, FakeClock {};

TEST_F(RuntimeTimers, TimeCountsFromTheStartAndNeverGoesBack) {
    EXPECT_EQ(runtime.time(), 0);
    now += 1500900us;
    EXPECT_EQ(runtime.time(), 1.5009);
    EXPECT_EQ(runtime.timeMs(), 1500U);
    now -= 1h;
    EXPECT_EQ(runtime.time(), 1.5009);
}

TEST_F(RuntimeTimers, FireAtTheirDeadlineAndNotANanosecondSooner) {
    for (int milliseconds = 1; milliseconds < 2000; ++milliseconds) {
        bool fired = false;
        runtime.callback(milliseconds / 1000.0, [&] { fired = true; });
        pass(std::chrono::milliseconds(milliseconds) - 1ns);
        ASSERT_FALSE(fired) << milliseconds;
        pass(1ns);
        ASSERT_TRUE(fired) << milliseconds;
    }
}

TEST_F(RuntimeTimers, RepeatsKeepTheirPhaseThroughSlowCallbacksAndStalls) {
    std::vector<std::uint64_t> times;
    runtime.addTimer(0.1, 0.1, [&](TimerId, std::int32_t) {
        times.push_back(runtime.timeMs());
        now += 30ms;
    });
    while (times.size() < 1000) pass(10ms);
    for (std::size_t period = 0; period < times.size(); ++period) ASSERT_EQ(times[period], (period + 1) * 100);
    times.clear();
    pass(550ms);
    while (times.size() < 3) pass(10ms);
    EXPECT_THAT(times, ElementsAre(100'580, 100'620, 100'700));
}

TEST_F(RuntimeTimers, OneThatReArmsItselfFiresOnceAPass) {
    int calls = 0;
    const std::function<void()> again = [&] {
        ++calls;
        runtime.callback(0, again);
        runtime.update();
    };
    runtime.callback(0, again);
    for (int count = 0; count < 3; ++count) runtime.update();
    EXPECT_EQ(calls, 3);
}

TEST_F(RuntimeTimers, TheFirstOfSeveralDueTogetherMayCancelAllOfThem) {
    const auto owner = addScripted(runtime);
    owner->timer = [](TimerId, std::int32_t) { FAIL(); };
    TimerId second = 0;
    int calls = 0;
    runtime.addTimer(1, 1, [&](TimerId itself, std::int32_t) {
        ++calls;
        EXPECT_TRUE(runtime.cancelCallback(second) && owner->destroy() && runtime.delTimer(itself));
    });
    second = runtime.callback(1, [] { FAIL(); });
    owner->addTimer(1, 0);
    pass(1s);
    pass(1s);
    EXPECT_EQ(calls, 1);
}

TEST_F(RuntimeTimers, HugeDelaysAreNeverEarly) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    constexpr std::chrono::seconds kCentury = 876'600h;
    int calls = 0;
    const auto count = [&](TimerId, std::int32_t) { ++calls; };
    const TimerId never = runtime.addTimer(kInfinity, 0, count);
    runtime.addTimer(1e300, 1e300, count);
    EXPECT_EQ(runtime.nextDeadline(), std::nullopt);
    runtime.addTimer(-kInfinity, kInfinity, count);
    runtime.addTimer(kCentury.count(), 0, count);
    pass(kCentury - 1ns);
    EXPECT_EQ(calls, 1);
    pass(1ms);
    EXPECT_EQ(calls, 2);
    pass(kCentury);
    EXPECT_EQ(calls, 2);
    EXPECT_TRUE(runtime.delTimer(never));
}

TEST_F(RuntimeTimers, ATinyPeriodRepeatsOnceAPass) {
    int calls = 0;
    runtime.addTimer(0, 1e-300, [&](TimerId, std::int32_t) { ++calls; });
    for (int count = 0; count < 3; ++count) pass(1s);
    EXPECT_EQ(calls, 3);
}

TEST_F(RuntimeTimers, NotANumberIsRefused) {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    const auto entity = addScripted(runtime);
    entity->addTimer(1, 0);
    EXPECT_EQ(entity->addTimer(kNan, 0), INVALID_TIMER_ID);
    EXPECT_EQ(runtime.addTimer(1, kNan, [](TimerId, std::int32_t) {}), INVALID_TIMER_ID);
    EXPECT_EQ(runtime.callback(kNan, [] {}), INVALID_TIMER_ID);
    entity->destroy();
    EXPECT_EQ(runtime.nextDeadline(), std::nullopt);
}

TEST_F(RuntimeTimers, AnOldIdNeverCancelsALaterTimer) {
    const TimerId old = runtime.callback(0, [] {});
    runtime.update();
    for (int count = 0; count < 5000; ++count) {
        const TimerId id = runtime.callback(1, [] {});
        ASSERT_FALSE(runtime.cancelCallback(old));
        ASSERT_TRUE(runtime.cancelCallback(id));
    }
}

TEST_F(RuntimeTimers, OldTimersAmongManyStillKnowTheirKind) {
    const TimerId callback = runtime.callback(9, [] {});
    for (int count = 0; count < 5000; ++count) runtime.delTimer(runtime.addTimer(1, 0, [](TimerId, std::int32_t) {}));
    EXPECT_FALSE(runtime.delTimer(callback));
    EXPECT_TRUE(runtime.cancelCallback(callback));
}

TEST_F(RuntimeTimers, ManyFireInOrder) {
    constexpr int kCount = 20'000;
    const auto entity = addScripted(runtime);
    std::vector<int> order;
    entity->timer = [&](TimerId, std::int32_t rank) { order.push_back(rank); };
    for (int count = 0; count < kCount; ++count) {
        const int rank = count * 7919 % kCount;
        if (count % 2 == 0) entity->addTimer(rank * 0.003, 0, rank);
        if (count % 2 == 1) runtime.addTimer(rank * 0.003, 0, entity->timer, rank);
    }
    while (runtime.nextDeadline()) pass(160ms);
    EXPECT_EQ(order.size(), std::size_t{kCount});
    EXPECT_TRUE(std::ranges::is_sorted(order));
}

}  // namespace
}  // namespace apollo::bw
