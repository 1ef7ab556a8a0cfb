#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <orrery/engine/block_pool.h>
#include <orrery/engine/timer_action.h>

namespace orrery {

/// A byte for each of the newest timers, about as many as are pending. It stays in the cache when the timers
/// themselves do not, so cancelling one seldom waits for memory.
class TimerTags {
public:
    static constexpr std::uint8_t kUnknown = 0;

    /// Ids come in order, with none left out.
    void add(TimerId id, std::uint8_t tag) {
        newest_ = id;
        tags_[id & (tags_.size() - 1)] = tag;
    }

    [[nodiscard]] std::uint8_t of(TimerId id) const {
        return newest_ - id < tags_.size() ? tags_[id & (tags_.size() - 1)] : kUnknown;
    }

    [[nodiscard]] std::size_t size() const { return tags_.size(); }

    /// Keeps the tags that fit.
    [[gnu::noinline]] void resizeFor(std::size_t pending) {
        Ring resized(std::bit_ceil(pending + kLeastSize));
        for (std::size_t age = 0; age < tags_.size() && age < resized.size(); ++age) {
            resized[(newest_ - age) & (resized.size() - 1)] = of(newest_ - age);
        }
        tags_.swap(resized);
    }

private:
    static constexpr std::size_t kLeastSize = 256;
    using Ring = std::vector<std::uint8_t, SystemAllocator<std::uint8_t>>;

    Ring tags_ = Ring(kLeastSize);
    TimerId newest_ = kNoTimer;
};

}  // namespace orrery
