#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <orrery/engine/block_pool.h>
#include <orrery/engine/timer_action.h>
#include <orrery/engine/types.h>

namespace orrery {

/// One timer's next firing. Alarms are ordered by deadline, then by id.
struct Alarm {
    Tick deadline;
    TimerId id;

    auto operator<=>(const Alarm&) const = default;
};

/// Sorts alarms in time proportional to their number. `spare` has room for as many, and is overwritten.
void sortAlarms(std::span<Alarm> alarms, Alarm* spare);

/// A list of alarms. New ones go to a small array that stays in the cache, and from there, a block at a time, to a
/// pool's memory. Shrink it to nothing before it ends.
class AlarmBucket {
public:
    static constexpr std::size_t kBlockSize = 128;
    /// How far past its alarms copyTo() may write.
    static constexpr std::size_t kOverrun = 8;

    [[nodiscard]] std::size_t size() const { return (blocks_.size() * kBlockSize) + inTail_; }

    [[nodiscard]] Alarm& operator[](std::size_t index) {
        Alarm* block = index / kBlockSize < blocks_.size() ? blocks_[index / kBlockSize] : tail_.data();
        return block[index % kBlockSize];
    }

    void push(Alarm alarm, BlockPool& pool) {
        if (inTail_ == room_) makeRoom(pool);
        tail_[inTail_++] = alarm;
    }

    /// Keeps the first `size` alarms.
    void shrink(std::size_t size, BlockPool& pool) {
        if (size < blocks_.size() * kBlockSize) dropBlocks(size, pool);
        inTail_ = size - (blocks_.size() * kBlockSize);
    }

    /// Moves each block to a newly taken one.
    void moveBlocks(BlockPool& pool);

    /// For a bucket that is not empty. Returns the end of the copy.
    Alarm* copyTo(Alarm* to) const {
        if (size() > kOverrun) return copyAllTo(to);
        // Always as many: the end of a loop would be mispredicted.
        __builtin_memcpy(to, tail_.data(), kOverrun * sizeof(Alarm));
        return to + inTail_;
    }

    /// How many of the first alarms form a heap; for the wheel to keep.
    std::size_t heaped = 0;

private:
    void makeRoom(BlockPool& pool);
    void dropBlocks(std::size_t size, BlockPool& pool);
    Alarm* copyAllTo(Alarm* to) const;

    std::uint32_t inTail_ = 0;
    std::uint32_t room_ = 0;  ///< tail_.size()
    std::vector<Alarm> tail_;
    std::vector<Alarm*> blocks_;
};

}  // namespace orrery
