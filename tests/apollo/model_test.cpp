// A runtime and a simple model of one get the same random calls, also from inside callbacks, and must agree.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "apollo/scripted.h"

namespace apollo::bw {
namespace {

class ModelledRuntime : FakeClock {
public:
    explicit ModelledRuntime(std::uint64_t seed) : random_(seed), longest_(std::int64_t{16} << (seed % 5 * 4)) {}

    [[nodiscard]] std::size_t firings() const { return firings_; }

    void runPass() {
        for (auto calls = random_() % 12; calls > 0; --calls) callAtRandom();
        std::optional<double> next;
        for (const auto& [id, timer] : timers_) next = std::min(next.value_or(1e99), timer.deadline / 1e3);
        if (random_() % 3 == 0) {
            ASSERT_EQ(runtime.nextDeadline(), next);
        }

        wait(randomTime() / 4);
        passStart_ = milliseconds_;
        for (const auto& [id, timer] : timers_) {
            if (timer.deadline <= passStart_) due_.emplace(timer.deadline, id);
        }
        runtime.update();
        ASSERT_TRUE(due_.empty());
        ASSERT_EQ(runtime.exceptionCount(), thrown_);
    }

private:
    /// A timer's owner is an entity's place in entities_, or one of these.
    static constexpr int kGlobal = -1;
    static constexpr int kCallback = -2;

    struct Pending {
        std::int64_t deadline;
        std::int64_t period;
        int owner;
    };

    std::int64_t randomTime() { return random_() % 4 == 0 ? 0 : static_cast<std::int64_t>(random_() % longest_); }
    int randomOwner() {
        const auto choice = static_cast<int>(random_() % 6);
        return choice < 2 ? kCallback + choice : std::max(static_cast<int>(entities_.size()) + 1 - choice, kGlobal);
    }

    void wait(std::int64_t milliseconds) {
        milliseconds_ += milliseconds;
        now += std::chrono::milliseconds(milliseconds);
    }

    void callAtRandom() {
        const auto choice = random_() % 20;
        if (choice < 9) {
            if (timers_.size() < 40) addTimer(randomOwner());
        } else if (choice < 16) {
            cancelTimer();
        } else if (choice == 16) {
            entities_.push_back(addScripted(runtime));
            entities_.back()->timer = [this](TimerId id, std::int32_t owner) { onFired(id, owner); };
        } else if (choice == 17) {
            destroyEntity(randomOwner());
        } else {
            wait(randomTime() / 16);
        }
    }

    void addTimer(int owner) {
        const std::int64_t delay = randomTime();
        const std::int64_t period = owner == kCallback || random_() % 2 == 0 ? 0 : randomTime();
        TimerId id = 0;
        if (owner == kCallback) {
            id = runtime.callback(delay / 1e3, [this, next = lastId_ + 1] { onFired(next, kCallback); });
        } else if (owner == kGlobal) {
            const auto onTimer = [this](TimerId fired, std::int32_t argument) { onFired(fired, argument); };
            id = period % 2 == 0 ? runtime.addTimer(delay / 1e3, period / 1e3, onTimer, owner)
                                 : runtime.addTimer(delay / 1e3, period / 1e3, std::function(onTimer), owner);
        } else {
            id = entities_[owner]->addTimer(delay / 1e3, period / 1e3, owner);
        }
        ASSERT_EQ(id, destroyed_.contains(owner) ? INVALID_TIMER_ID : ++lastId_);
        if (id != INVALID_TIMER_ID) timers_[id] = {milliseconds_ + delay, period, owner};
    }

    void cancelTimer() {
        TimerId id = random_() % (lastId_ + 2);
        int owner = randomOwner();
        if (!timers_.empty() && random_() % 2 == 0) {
            const auto chosen = std::next(timers_.begin(), random_() % timers_.size());
            id = chosen->first;
            if (random_() % 2 == 0) owner = chosen->second.owner;
        }
        const bool cancelled = owner >= 0 ? entities_[owner]->delTimer(id) : cancelUnowned(owner, id);
        ASSERT_EQ(cancelled, timers_.contains(id) && timers_[id].owner == owner);
        if (cancelled) forget(id);
    }

    bool cancelUnowned(int owner, TimerId id) {
        return owner == kGlobal ? runtime.delTimer(id) : runtime.cancelCallback(id);
    }

    void destroyEntity(int owner) {
        if (owner < 0) return;
        ASSERT_EQ(entities_[owner]->destroy(), destroyed_.insert(owner).second);
        for (const auto& [id, timer] : std::map(timers_)) {
            if (timer.owner == owner) forget(id);
        }
    }

    void forget(TimerId id) {
        due_.erase({timers_[id].deadline, id});
        timers_.erase(id);
    }

    void onFired(TimerId id, int owner) {
        ++firings_;
        ASSERT_TRUE(!due_.empty() && due_.begin()->second == id);
        due_.erase(due_.begin());
        Pending& timer = timers_.at(id);
        ASSERT_EQ(timer.owner, owner);
        while (timer.period != 0 && timer.deadline <= passStart_) timer.deadline += timer.period;
        if (timer.period == 0) timers_.erase(id);

        for (auto calls = random_() % 3; calls > 0; --calls) callAtRandom();
        if (random_() % 50 == 0) runtime.update();
        if (random_() % 50 == 0) throw std::runtime_error(std::to_string(++thrown_));
    }

    std::mt19937_64 random_;
    std::int64_t longest_;
    std::int64_t milliseconds_ = 0;
    std::int64_t passStart_ = 0;
    TimerId lastId_ = 0;
    std::map<TimerId, Pending> timers_;
    std::set<std::pair<std::int64_t, TimerId>> due_;
    std::vector<std::shared_ptr<Scripted>> entities_;
    std::set<int> destroyed_;
    std::size_t firings_ = 0;
    std::uint64_t thrown_ = 0;
};

TEST(RuntimeModel, AgreesUnderRandomCalls) {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        SCOPED_TRACE(seed);
        ModelledRuntime runtime(seed);
        for (int pass = 0; pass < 400 && !HasFailure(); ++pass) runtime.runPass();
        ASSERT_GT(runtime.firings(), 100U);
    }
}

}  // namespace
}  // namespace apollo::bw
