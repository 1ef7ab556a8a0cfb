#include <orrery/engine/timer_bucket.h>

#include <algorithm>
#include <utility>

namespace orrery {

void AlarmBucket::makeRoom(BlockPool& pool) {
    if (room_ < kBlockSize) {
        tail_.resize(room_ == 0 ? kOverrun : 4 * room_);
        room_ = tail_.size();
        return;
    }
    if (blocks_.size() == blocks_.capacity()) blocks_.reserve((2 * blocks_.size()) + 4);
    blocks_.push_back(static_cast<Alarm*>(pool.take()));
    std::ranges::copy(tail_, blocks_.back());
    inTail_ = 0;
}

void AlarmBucket::dropBlocks(std::size_t size, BlockPool& pool) {
    const std::size_t whole = size / kBlockSize;
    std::copy_n(blocks_[whole], size % kBlockSize, tail_.begin());
    for (; blocks_.size() > whole; blocks_.pop_back()) pool.give(blocks_.back());
    if (blocks_.capacity() > (4 * whole) + 16) blocks_.shrink_to_fit();
}

void AlarmBucket::moveBlocks(BlockPool& pool) {
    for (Alarm*& block : blocks_) {
        Alarm* old = std::exchange(block, static_cast<Alarm*>(pool.take()));
        std::copy_n(old, kBlockSize, block);
        pool.give(old);
    }
}

Alarm* AlarmBucket::copyAllTo(Alarm* to) const {
    for (const Alarm* block : blocks_) to = std::copy_n(block, kBlockSize, to);
    return std::copy_n(tail_.begin(), inTail_, to);
}

}  // namespace orrery
