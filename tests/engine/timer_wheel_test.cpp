#include <orrery/engine/timer_wheel.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

namespace orrery {
namespace {

/// Up to `bits` wide, with every width as likely as any other.
Tick anyWidth(std::mt19937_64& random, unsigned bits) { return random() >> (63 - (random() % bits)); }

TEST(SortAlarms, AgreesWithAComparisonSort) {
    std::mt19937_64 random(1);
    for (const std::size_t count : {0, 1, 12, 13, 100, 9000}) {
        for (const unsigned bits : {0, 1, 5, 30, 64}) {
            std::vector<Alarm> alarms(count);
            for (Alarm& alarm : alarms) alarm = {bits == 0 ? 9 : anyWidth(random, bits), anyWidth(random, 64)};
            std::vector<Alarm> expected = alarms;
            std::ranges::sort(expected);
            sortAlarms(alarms, std::vector<Alarm>(count).data());
            EXPECT_TRUE(alarms == expected) << count << " alarms of " << bits << " bits";
        }
    }
}

class CheckedWheel {
public:
    void add(Tick delay) {
        const Alarm alarm{later(now_, delay), ++lastId_};
        pending_.emplace(alarm.id);
        wheel_.add(alarm);
        model_.insert(alarm);
    }

    /// Cancels the first alarm that is at least this far away.
    void cancel(Tick delay) {
        const auto found = model_.lower_bound({later(now_, delay), 0});
        if (found == model_.end()) return;
        pending_.erase(found->id);
        model_.erase(found);
        wheel_.tidy();
    }

    void checkNextDeadline() { ASSERT_EQ(wheel_.nextDeadline(), model_.empty() ? kNever : model_.begin()->deadline); }

    void step(Tick time) {
        now_ = std::min(later(now_, time), kNever - 1);
        for (const Alarm& alarm : wheel_.isQuietAt(now_) ? std::span<const Alarm>() : wheel_.takeDue(now_)) {
            if (!pending_.contains(alarm.id)) continue;
            ASSERT_TRUE(alarm.deadline <= now_ && alarm == *model_.begin());
            pending_.erase(alarm.id);
            model_.erase(model_.begin());
        }
        wheel_.releaseDue();
        ASSERT_TRUE(model_.empty() || model_.begin()->deadline > now_);
    }

private:
    IdMap<Timer> pending_;
    TimerWheel wheel_{pending_};
    std::set<Alarm> model_;
    Tick now_ = 0;
    TimerId lastId_ = 0;
};

void playWheelRound(CheckedWheel& wheel, std::mt19937_64& random, unsigned bits, int round) {
    const bool crowd = round % 50 == 10;
    const Tick base = anyWidth(random, bits);
    for (auto count = crowd ? 3000 : random() % 20; count > 0; --count) wheel.add(later(base, anyWidth(random, bits)));
    for (auto count = crowd && round > 100 ? 2900 : random() % 10; count > 0; --count) {
        wheel.cancel(random() % 2 == 0 ? 0 : anyWidth(random, bits));
        if (round % 3 == 0) wheel.checkNextDeadline();
    }
    wheel.step(anyWidth(random, bits) / 4);
}

TEST(TimerWheel, AgreesWithAnOrderedSetAtEveryScale) {
    std::mt19937_64 random(1);
    for (const unsigned bits : {1, 4, 8, 14, 36, 64}) {
        CheckedWheel wheel;
        for (int round = 0; round < 200 && !HasFailure(); ++round) playWheelRound(wheel, random, bits, round);
        wheel.step(kNever);
        wheel.checkNextDeadline();
    }
}

}  // namespace
}  // namespace orrery
