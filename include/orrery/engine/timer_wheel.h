#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/engine/id_map.h>
#include <orrery/engine/timer.h>
#include <orrery/engine/timer_bucket.h>

namespace orrery {

/// Alarms in a hierarchical timing wheel. Read a deadline as digits in base 64: it lies in the bucket of the first
/// digit in which it differs from the cursor, a time that has passed. So buckets are ordered by time, and widen with
/// distance. A bucket is an unordered list, and alarms are sorted only once they are due.
///
/// The alarm of a cancelled timer stays until it is due, or until such alarms are most of the wheel.
class TimerWheel {
public:
    /// `pending` tells which alarms still count.
    explicit TimerWheel(const IdMap<Timer>& pending) : pending_(&pending) {}
    TimerWheel(const TimerWheel&) = delete;
    TimerWheel& operator=(const TimerWheel&) = delete;
    ~TimerWheel();

    /// A deadline before the last takeDue() counts as that time.
    void add(Alarm alarm) {
        alarm.deadline = std::max(alarm.deadline, now_);
        quietUntil_ = std::min(quietUntil_, alarm.deadline);
        if (freshCount_ == fresh_.size()) placeFresh();
        fresh_[freshCount_++] = alarm;
        ++size_;
    }

    /// True only if nothing is due.
    [[nodiscard]] bool isQuietAt(Tick now) const { return now < quietUntil_; }

    /// Takes out the alarms up to `now`, in order. They are valid until the next takeDue() or releaseDue().
    [[nodiscard]] std::span<const Alarm> takeDue(Tick now);

    /// The first deadline of a pending timer, or kNever.
    [[nodiscard]] Tick nextDeadline();

    /// Says that the alarms from takeDue() are no longer in use.
    void releaseDue();

    /// Whether cancelled timers have left enough alarms behind to pay for tidy().
    [[nodiscard]] bool isUntidy() const { return size_ > (3 * pending_->size()) + kSpareAlarms; }
    void tidy();

    /// The memory held, apart from 2 KB at most for each bucket.
    [[nodiscard]] std::size_t bytes() const { return pool_.bytes() + (dueRoom_ * sizeof(Alarm)); }

    /// In no particular order, cancelled ones included.
    [[nodiscard]] std::vector<Alarm> alarms() const;

private:
    static constexpr unsigned kDigitBits = 6;
    static constexpr std::size_t kBase = 64;
    static constexpr std::size_t kLevels = 11;
    static constexpr std::size_t kNoBucket = kLevels * kBase;
    static constexpr std::size_t kSpareAlarms = 2048;

    [[nodiscard]] unsigned levelOf(Tick time) const {
        return (63U - std::countl_zero((time ^ cursor_) | 1)) / kDigitBits;
    }
    static std::size_t digitOf(Tick time, unsigned level) { return (time >> (level * kDigitBits)) % kBase; }

    void place(std::span<const Alarm> alarms);
    void placeFresh();
    [[nodiscard]] std::size_t firstBucket() const;
    [[nodiscard]] Tick startOf(std::size_t number) const;
    void shrinkBucket(std::size_t number, std::size_t size);
    Alarm* reserveDue(std::size_t count);
    std::size_t takeWholeBuckets();
    /// For the bucket that holds the present time. `due` has room for twice its alarms.
    std::size_t takePartOf(std::size_t number, Alarm* due);
    void dropCancelled();

    const IdMap<Timer>* pending_;
    Tick now_ = 0;
    Tick cursor_ = 0;
    Tick quietUntil_ = kNever;
    std::size_t size_ = 0;
    std::array<std::uint64_t, kLevels> occupied_{};  ///< A bit for each bucket that holds alarms.
    /// Added, and not yet in a bucket: many are placed more quickly than one at a time.
    std::array<Alarm, 64> fresh_{};
    std::size_t freshCount_ = 0;
    Buffer<Alarm> due_;
    std::size_t dueRoom_ = 0;
    bool dueInUse_ = false;
    BlockPool pool_{AlarmBucket::kBlockSize * sizeof(Alarm)};
    std::array<AlarmBucket, kNoBucket> buckets_;
};

}  // namespace orrery
