// The facade as a program sees it: one runtime for the process, on the real clock.

#include "bigworld/BigWorld.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <thread>
#include <vector>

namespace {

using testing::ElementsAre;

struct Probe final : BigWorld::Entity {
    Probe() : Entity("Probe") {}
    void onEnterWorld() override { calls.emplace_back("enter"); }
    void onLeaveWorld() override { calls.emplace_back("leave"); }
    void onDestroy() override { calls.emplace_back("destroy"); }
    void onTimer(TimerId id, int32_t arg) override { timers.emplace_back(id, arg); }

    std::vector<std::string> calls;
    std::vector<std::pair<TimerId, int32_t>> timers;
};

class BigWorldApi : public testing::Test {
protected:
    void SetUp() override {
        BigWorld::registerEntityFactory("Probe", [] { return std::make_shared<Probe>(); });
    }

    void TearDown() override {
        for (const auto& entity : BigWorld::entities()) entity->destroy();
        EXPECT_EQ(BigWorld::nextDeadline(), std::nullopt);
    }

    static std::shared_ptr<Probe> createProbe() {
        return std::static_pointer_cast<Probe>(BigWorld::createEntity("Probe"));
    }

    /// Sleeps until a timer is due, and fires it.
    static void fireNext() {
        const double deadline = BigWorld::nextDeadline().value();
        while (BigWorld::time() < deadline) std::this_thread::sleep_for(std::chrono::microseconds(200));
        BigWorld::update();
    }
};

TEST_F(BigWorldApi, test_time_monotonic) {
    const double start = BigWorld::time();
    EXPECT_LT(start, 600);
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    double before = BigWorld::time();
    EXPECT_GE(before - start, 0.003);
    for (int reading = 0; reading < 1000; ++reading) {
        const auto milliseconds = static_cast<double>(BigWorld::timeMs());
        const double after = BigWorld::time();
        ASSERT_TRUE(before <= after && before < (milliseconds + 1) / 1000 && milliseconds / 1000 <= after);
        before = after;
    }
}

TEST_F(BigWorldApi, test_update_required_for_callback_dispatch) {
    int calls = 0;
    BigWorld::callback(0, [&] { ++calls; });
    BigWorld::callback(0.001, [&] { ++calls; });
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    EXPECT_EQ(calls, 0);
    BigWorld::update();
    EXPECT_EQ(calls, 2);
}

TEST_F(BigWorldApi, test_factory_and_entity_lifecycle) {
    const auto first = createProbe();
    const auto second = createProbe();
    EXPECT_NE(first->id(), BigWorld::INVALID_ENTITY_ID);
    EXPECT_EQ(first->typeName(), "Probe");
    EXPECT_THAT(first->calls, ElementsAre("enter"));
    EXPECT_EQ(BigWorld::entity(first->id()), first);
    EXPECT_THAT(BigWorld::entities(), ElementsAre(first, second));

    EXPECT_TRUE(BigWorld::destroyEntity(first->id()));
    EXPECT_FALSE(BigWorld::destroyEntity(first->id()));
    EXPECT_FALSE(first->destroy());
    EXPECT_THAT(first->calls, ElementsAre("enter", "leave", "destroy"));
    EXPECT_EQ(BigWorld::entity(first->id()), nullptr);
    EXPECT_TRUE(second->destroy());
    EXPECT_THAT(BigWorld::entities(), ElementsAre());
    EXPECT_GT(createProbe()->id(), second->id());
}

TEST_F(BigWorldApi, test_factory_invalid_inputs_and_factory_returns_null) {
    BigWorld::registerEntityFactory("", [] { return std::make_shared<Probe>(); });
    BigWorld::registerEntityFactory("Empty", {});
    BigWorld::registerEntityFactory("Null", [] { return nullptr; });
    for (const char* type : {"", "Empty", "Null", "Unknown"}) EXPECT_EQ(BigWorld::createEntity(type), nullptr) << type;
    EXPECT_THAT(BigWorld::entities(), ElementsAre());
    EXPECT_EQ(BigWorld::entity(BigWorld::INVALID_ENTITY_ID), nullptr);
    EXPECT_FALSE(BigWorld::destroyEntity(BigWorld::INVALID_ENTITY_ID));
    BigWorld::registerEntityFactory("Probe", nullptr);
    EXPECT_NE(createProbe(), nullptr);
}

TEST_F(BigWorldApi, test_entity_timer_api) {
    const auto probe = createProbe();
    const BigWorld::TimerId once = probe->addTimer(0, 0);
    BigWorld::update();
    EXPECT_FALSE(probe->delTimer(once));
    const BigWorld::TimerId repeating = probe->addTimer(0.001, 0.001, 7);
    fireNext();
    fireNext();
    EXPECT_THAT(probe->timers, ElementsAre(std::pair(once, 0), std::pair(repeating, 7), std::pair(repeating, 7)));
    EXPECT_TRUE(probe->delTimer(repeating));
    EXPECT_FALSE(probe->delTimer(repeating));

    probe->addTimer(0, 1);
    probe->destroy();
    EXPECT_EQ(probe->addTimer(0, 0), BigWorld::INVALID_TIMER_ID);
    BigWorld::update();
    EXPECT_EQ(probe->timers.size(), 3U);
}

TEST_F(BigWorldApi, test_addTimer_invalid_clamp_and_cross_cancel) {
    EXPECT_EQ(BigWorld::addTimer(0, 0, {}), BigWorld::INVALID_TIMER_ID);
    EXPECT_EQ(BigWorld::addTimer(0, 0, std::function<void(BigWorld::TimerId, int32_t)>()), BigWorld::INVALID_TIMER_ID);

    int calls = 0;
    const auto owner = createProbe();
    const auto stranger = createProbe();
    const auto ofEntity = owner->addTimer(-1, -1);
    const auto global = BigWorld::addTimer(-1, -1, [&](BigWorld::TimerId, int32_t) { ++calls; });
    const auto callback = BigWorld::callback(-1, [&] { ++calls; });
    EXPECT_FALSE(BigWorld::delTimer(ofEntity) || BigWorld::cancelCallback(ofEntity) || stranger->delTimer(ofEntity));
    EXPECT_FALSE(BigWorld::cancelCallback(global) || owner->delTimer(global));
    EXPECT_FALSE(BigWorld::delTimer(callback) || owner->delTimer(callback));
    EXPECT_FALSE(BigWorld::delTimer(0) || BigWorld::cancelCallback(0) || owner->delTimer(0));
    BigWorld::update();
    EXPECT_EQ(calls, 2);
    EXPECT_EQ(owner->timers.size(), 1U);
    EXPECT_EQ(BigWorld::nextDeadline(), std::nullopt);
}

TEST_F(BigWorldApi, test_bigworld_callback_api) {
    const double start = BigWorld::time();
    double firedAt = 0;
    const auto kept = BigWorld::callback(0.002, [&] { firedAt = BigWorld::time(); });
    const auto cancelled = BigWorld::callback(0, [] { FAIL(); });
    EXPECT_TRUE(BigWorld::cancelCallback(cancelled));
    EXPECT_FALSE(BigWorld::cancelCallback(cancelled));
    while (firedAt == 0) BigWorld::update();
    EXPECT_GE(firedAt - start, 0.002);
    EXPECT_FALSE(BigWorld::cancelCallback(kept));
}

TEST_F(BigWorldApi, test_callback_empty_and_exceptions_swallowed) {
    EXPECT_EQ(BigWorld::callback(0, {}), BigWorld::INVALID_TIMER_ID);
    EXPECT_EQ(BigWorld::callback(0, nullptr), BigWorld::INVALID_TIMER_ID);
    EXPECT_EQ(BigWorld::callback(0, std::function<void()>()), BigWorld::INVALID_TIMER_ID);

    const std::uint64_t before = BigWorld::exceptionCount();
    std::vector<std::exception_ptr> seen;
    BigWorld::setExceptionHandler([&](const std::exception_ptr& error) { seen.push_back(error); });
    bool reached = false;
    BigWorld::callback(0, [] { throw std::range_error("from a callback"); });
    BigWorld::addTimer(0, 0, [](BigWorld::TimerId, int32_t) { throw 1; });
    BigWorld::callback(0, [&] { reached = true; });
    BigWorld::update();
    BigWorld::setExceptionHandler({});
    EXPECT_TRUE(reached);
    EXPECT_EQ(BigWorld::exceptionCount(), before + 2);
    ASSERT_EQ(seen.size(), 2U);
    EXPECT_THROW(std::rethrow_exception(seen[0]), std::range_error);
}

TEST_F(BigWorldApi, test_bigworld_global_timer_api) {
    std::vector<std::pair<BigWorld::TimerId, int32_t>> calls;
    const auto note = [&](BigWorld::TimerId id, int32_t arg) { calls.emplace_back(id, arg); };
    const auto once = BigWorld::addTimer(0, 0, note);
    BigWorld::update();
    EXPECT_FALSE(BigWorld::delTimer(once));
    const auto repeating = BigWorld::addTimer(0, 0.001, note, -3);
    fireNext();
    fireNext();
    EXPECT_THAT(calls, ElementsAre(std::pair(once, 0), std::pair(repeating, -3), std::pair(repeating, -3)));
    EXPECT_TRUE(BigWorld::delTimer(repeating));
    EXPECT_FALSE(BigWorld::delTimer(repeating));
}

TEST_F(BigWorldApi, test_starts_no_thread) {
    createProbe()->addTimer(0, 0);
    BigWorld::update();
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}), 1);
}

}  // namespace
