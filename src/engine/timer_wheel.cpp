#include <orrery/engine/timer_wheel.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/in_batches.h"

namespace orrery {

TimerWheel::~TimerWheel() {
    for (AlarmBucket& bucket : buckets_) bucket.shrink(0, pool_);
}

void TimerWheel::place(std::span<const Alarm> alarms) {
    const auto bucketOf = [&](std::size_t n) {
        const unsigned level = levelOf(alarms[n].deadline);
        return (level * kBase) + digitOf(alarms[n].deadline, level);
    };
    inBatches(alarms.size(), bucketOf, [&](std::size_t n, std::size_t number) {
        occupied_[number / kBase] |= std::uint64_t{1} << (number % kBase);
        buckets_[number].push(alarms[n], pool_);
    });
}

void TimerWheel::placeFresh() { place(std::span(fresh_).first(std::exchange(freshCount_, 0))); }

std::span<const Alarm> TimerWheel::takeDue(Tick now) {
    placeFresh();
    now_ = std::clamp(now, now_, kNever - 1);
    std::size_t count = takeWholeBuckets();
    const std::size_t first = firstBucket();
    quietUntil_ = startOf(first);
    if (quietUntil_ <= now_) {
        count += takePartOf(first, reserveDue(count + (2 * buckets_[first].size())) + count);
    } else {
        cursor_ = now_;
    }
    size_ -= count;
    Alarm* due = reserveDue(2 * count);
    sortAlarms({due, count}, due + count);
    dueInUse_ = true;
    return {due, count};
}

void TimerWheel::releaseDue() {
    dueInUse_ = false;
    if (dueRoom_ > (8 * pending_->size()) + (4 * kSpareAlarms)) {
        due_ = {};
        dueRoom_ = 0;
    }
}

Alarm* TimerWheel::reserveDue(std::size_t count) {
    dueRoom_ = std::max(dueRoom_, count);
    return due_.reserve(count + AlarmBucket::kOverrun);
}

std::size_t TimerWheel::takeWholeBuckets() {
    // Levels below the first digit in which the time differs from the cursor have passed, and that level up to it.
    const unsigned top = levelOf(now_);
    const std::uint64_t beforeNow = (std::uint64_t{1} << digitOf(now_, top)) - 1;
    std::size_t count = 0;
    for (unsigned level = 0; level <= top; ++level) {
        std::uint64_t passed = level == top ? occupied_[level] & beforeNow : occupied_[level];
        occupied_[level] ^= passed;
        for (; passed != 0; passed &= passed - 1) {
            AlarmBucket& bucket = buckets_[(level * kBase) + std::countr_zero(passed)];
            const std::size_t size = bucket.size();
            bucket.copyTo(reserveDue(count + size) + count);
            count += size;
            bucket.shrink(0, pool_);
            bucket.heaped = 0;
        }
    }
    return count;
}

std::size_t TimerWheel::takePartOf(std::size_t number, Alarm* due) {
    const Tick now = now_;
    AlarmBucket& bucket = buckets_[number];
    Alarm* rest = due + bucket.size();
    std::size_t taken = 0;
    std::size_t kept = 0;
    // Each alarm is written to both sides and counted on one: a branch here would be a coin toss.
    inBatches(
        bucket.copyTo(rest) - rest, [=](std::size_t n) { return rest[n]; },
        [&](std::size_t, Alarm alarm) {
            const auto isDue = static_cast<std::size_t>(alarm.deadline <= now);
            due[taken] = alarm;
            rest[kept] = alarm;
            taken += isDue;
            kept += 1 - isDue;
        });
    // If the due alarms have paid for the scan, the rest go back, for the next pass will probably take them. Otherwise
    // the cursor enters the bucket, which spreads them over narrower ones.
    const bool goBack = kept != 0 && kept <= 4 * taken;
    shrinkBucket(number, 0);
    cursor_ = goBack ? startOf(number) - 1 : now;
    if (goBack) {
        for (const Alarm& alarm : std::span(rest, kept)) bucket.push(alarm, pool_);
        occupied_[number / kBase] |= std::uint64_t{1} << (number % kBase);
    } else {
        place({rest, kept});
    }
    quietUntil_ = std::max(startOf(firstBucket()), now + 1);
    return taken;
}

Tick TimerWheel::nextDeadline() {
    placeFresh();
    // The first bucket becomes a heap, so that asking after every cancellation stays cheap.
    const std::ranges::greater earliestOnTop;
    for (std::size_t number = firstBucket(); number != kNoBucket; number = firstBucket()) {
        AlarmBucket& bucket = buckets_[number];
        const auto alarms = std::views::iota(std::uint32_t{0}) |
                            std::views::transform([&](std::uint32_t index) -> Alarm& { return bucket[index]; });
        const auto heap = alarms.begin();
        while (bucket.heaped < bucket.size()) std::ranges::push_heap(heap, heap + ++bucket.heaped, earliestOnTop);
        for (; bucket.heaped != 0; --size_) {
            if (pending_->contains(bucket[0].id)) return bucket[0].deadline;
            std::ranges::pop_heap(heap, heap + bucket.heaped, earliestOnTop);
            bucket.shrink(--bucket.heaped, pool_);
        }
        shrinkBucket(number, 0);
    }
    return kNever;
}

void TimerWheel::tidy() {
    if (isUntidy()) dropCancelled();
    if (pool_.isScattered()) {
        for (AlarmBucket& bucket : buckets_) bucket.moveBlocks(pool_);
    }
    if (!dueInUse_) releaseDue();
}

void TimerWheel::dropCancelled() {
    placeFresh();
    for (std::size_t level = 0; level < kLevels; ++level) {
        for (std::uint64_t digits = occupied_[level]; digits != 0; digits &= digits - 1) {
            const std::size_t number = (level * kBase) + std::countr_zero(digits);
            AlarmBucket& bucket = buckets_[number];
            const std::size_t size = bucket.size();
            std::size_t kept = 0;
            for (std::size_t index = 0; index < size; ++index) {
                const Alarm alarm = bucket[index];
                bucket[kept] = alarm;
                kept += static_cast<std::size_t>(pending_->contains(alarm.id));
            }
            size_ -= size - kept;
            shrinkBucket(number, kept);
        }
    }
}

std::vector<Alarm> TimerWheel::alarms() const {
    std::vector<Alarm> alarms(size_ + AlarmBucket::kOverrun);
    Alarm* next = std::copy_n(fresh_.data(), freshCount_, alarms.data());
    for (const AlarmBucket& bucket : buckets_) {
        if (bucket.size() != 0) next = bucket.copyTo(next);
    }
    alarms.resize(size_);
    return alarms;
}

void TimerWheel::shrinkBucket(std::size_t number, std::size_t size) {
    buckets_[number].shrink(size, pool_);
    buckets_[number].heaped = 0;
    if (size == 0) occupied_[number / kBase] &= ~(std::uint64_t{1} << (number % kBase));
}

std::size_t TimerWheel::firstBucket() const {
    for (std::size_t level = 0; level < kLevels; ++level) {
        if (occupied_[level] != 0) return (level * kBase) + std::countr_zero(occupied_[level]);
    }
    return kNoBucket;
}

Tick TimerWheel::startOf(std::size_t number) const {
    if (number == kNoBucket) return kNever;
    const std::size_t shift = number / kBase * kDigitBits;
    return (((cursor_ >> shift) / kBase * kBase) + (number % kBase)) << shift;
}

}  // namespace orrery
