#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <orrery/engine/buffer.h>

#include "apollo/bw/replication/view.h"

namespace apollo::bw::replication {

/// Who goes first when a client's budget does not reach all of whom there is something to tell. A place is a member's
/// or, from the view's size on, a newcomer's.
class WaitingList {
public:
    /// Lists them, for a view that has `missed` for each member. Returns the members with more news than a move.
    std::span<const std::uint32_t> draw(const View& view, const orrery::Interest::Review& review);
    /// Those on the list, in the order of their turns.
    [[nodiscard]] std::span<const std::uint32_t> inTurn();
    void strike(std::uint32_t place) { ranks_[place] = kUnlisted; }
    /// Adds this round to what the members who are still listed have missed. Returns how many are behind.
    [[nodiscard]] std::uint32_t putOff(std::span<std::uint32_t> missed) const;

private:
    /// A rank is a wait to within 3%, so that they can be sorted by counting.
    static constexpr int kRankBits = 5;                          ///< Within one power of two.
    static constexpr std::uint32_t kUnlisted = 24 << kRankBits;  ///< After so many powers.

    static std::uint32_t rankOf(float square, std::uint32_t roundsWaited);

    std::size_t places_ = 0;
    orrery::Buffer<std::uint32_t> ranks_;  ///< By place. The lowest goes first.
    orrery::Buffer<std::uint32_t> turns_;
    std::vector<std::uint32_t> eventful_;
};

}  // namespace apollo::bw::replication
