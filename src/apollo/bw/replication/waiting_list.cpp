#include "apollo/bw/replication/waiting_list.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <orrery/engine/simd.h>

#include "engine/bucket_sort.h"

namespace apollo::bw::replication {

/// As in BigWorld, an entity 5 m away is sent half as often as one at hand, and one at 10 m a third as often.
inline std::uint32_t WaitingList::rankOf(float square, std::uint32_t roundsWaited) {
    constexpr int kFractionBits = 23;
    constexpr auto kShortest = std::bit_cast<std::int32_t>(0x1p-10F);
    // A leaver's square may be a NaN, of either sign.
    const float wait = std::abs((5 + std::sqrt(square)) / static_cast<float>(roundsWaited));
    const std::int32_t rank = (std::bit_cast<std::int32_t>(wait) - kShortest) >> (kFractionBits - kRankBits);
    return std::min<std::int32_t>(rank < 0 ? 0 : rank, kUnlisted - 1);
}

std::span<const std::uint32_t> WaitingList::draw(const View& view, const orrery::Interest::Review& review) {
    const std::size_t members = view.slots.size();
    places_ = members + review.newcomers.size();
    std::uint32_t* ranks = ranks_.reserve(places_);
    eventful_.clear();
    const Step* steps = view.scene->steps();
    const Slot* slots = view.slots.data();
    for (std::size_t place = 0; place < members; ++place) {
        const Step& step = steps[slots[place]];
        if ((step.flags & Step::kEventful) != 0 && !std::ranges::binary_search(review.leavers, place)) [[unlikely]] {
            eventful_.push_back(static_cast<std::uint32_t>(place));
        }
        ranks[place] = step.size | step.flags;  // For now, whether there is news.
    }
    orrery::forEachLane(members, [ranks, squares = review.squares.data(), missed = view.missed.data()](std::size_t n) {
        const std::uint32_t rank = rankOf(squares[n], missed[n] + 1);
        ranks[n] = (ranks[n] | missed[n]) != 0 ? rank : kUnlisted;
    });
    for (const std::uint32_t place : review.leavers) strike(place);

    // Newcomers have waited for as long as any of them has, up to a limit that leaves the members their turns.
    const std::uint32_t waited = 1 + std::min<std::uint32_t>(view.queued, 100);
    orrery::forEachLane(review.newcomers.size(), [=, newcomers = review.newcomers.data()](std::size_t n) {
        ranks[members + n] = rankOf(newcomers[n].square, waited);
    });
    return eventful_;
}

std::span<const std::uint32_t> WaitingList::inTurn() {
    std::array<orrery::Row, kUnlisted + 3> starts;
    std::uint32_t* turns = turns_.reserve(places_);
    orrery::sortIntoBuckets(
        places_, starts, [ranks = ranks_.data()](std::size_t place) { return ranks[place]; },
        [turns](std::uint32_t place, orrery::Row turn) { turns[turn] = place; });
    return {turns, starts[kUnlisted]};
}

std::uint32_t WaitingList::putOff(std::span<std::uint32_t> missed) const {
    return orrery::forEachLane(missed.size(), [ranks = ranks_.data(), rounds = missed.data()](std::size_t n) {
        rounds[n] += ranks[n] != kUnlisted ? 1 : 0;
        return rounds[n] != 0 ? 1U : 0U;
    });
}

}  // namespace apollo::bw::replication
