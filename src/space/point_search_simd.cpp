#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "space/point_search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/point_search_simd.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/pack_simd.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {
namespace {

using PointAxis = PointIndex::Axis;
using PointLayout = PointIndex::Layout;

/// So many buckets from `first` on, around the torus.
struct Arc {
    int first;
    int count;
};

HWY_INLINE Arc arcAround(const PointAxis& axis, float centre, float reach) {
    reach = std::min(reach + axis.slack, axis.extent);
    // A lap further on, so that neither is negative.
    const int low = static_cast<int>((centre + (axis.extent - reach)) * axis.scale) - axis.count;
    const int high = static_cast<int>((centre + (axis.extent + reach)) * axis.scale) - axis.count;
    if (HWY_LIKELY(low >= 0 && high < axis.count)) return {low, high - low + 1};
    if (axis.lap == axis.extent) return {low < 0 ? low + axis.count : low, std::min(high - low + 1, axis.count)};
    return {std::max(low, 0), std::min(high + 1, axis.count) - std::max(low, 0)};
}

/// From `low` to `high` along each axis.
struct Box {
    std::array<float, 2> low;
    std::array<float, 2> high;
};

/// Offers a Search the stretches of slots that may hold someone within its limit(), a squared distance.
template <class Search>
class Sweep {
public:
    HWY_INLINE Sweep(const PointLayout& layout, const PointIndex::Asker& asker) : layout_(layout), asker_(asker) {}

    HWY_INLINE Search over(float reach, Search search) const {
        const int width = layout_.axes[0].count;
        const Arc along = arcAround(layout_.axes[0], asker_.x, reach);
        const Arc lines = arcAround(layout_.axes[1], asker_.y, reach);
        const int end = std::min(along.first + along.count, width);
        const int wrapped = along.first + along.count - end;
        for (int line = lines.first, left = lines.count; left > 0; --left) {
            overBuckets(line, along.first, end, search);
            if (wrapped > 0) overBuckets(line, 0, wrapped, search);
            line = line + 1 == layout_.axes[1].count ? 0 : line + 1;
        }
        return search;
    }

private:
    HWY_INLINE void overBuckets(int line, int first, int last, Search& search) const {
        const Row* starts = &layout_.starts[static_cast<std::size_t>(line) * layout_.axes[0].count];
        if (HWY_LIKELY(starts[last] - starts[first] <= 4 * PointLayout::kLeaf)) {
            search.offer(starts[first], starts[last]);
        } else {
            search = overCrowd(starts, line, first, last, search);
        }
    }

    /// By value, so that the search stays in registers everywhere else.
    HWY_NOINLINE Search overCrowd(const Row* starts, int line, int first, int last, Search search) const {
        const auto edge = [&](std::size_t axis, int bucket, float outward) {
            const PointAxis& side = layout_.axes[axis];
            return (static_cast<float>(bucket) / side.scale) + (outward * side.slack);
        };
        for (int bucket = first; bucket < last; ++bucket) {
            const Box box{{edge(0, bucket, -1), edge(1, line, -1)}, {edge(0, bucket + 1, 1), edge(1, line + 1, 1)}};
            overTree(starts[bucket], starts[bucket + 1], box, 0, search);
        }
        return search;
    }

    void overTree(Row begin, Row end, const Box& box, std::size_t axis, Search& search) const {
        if (begin == end || squareTo(box) > search.limit()) return;
        if (end - begin <= PointLayout::kLeaf) return search.offer(begin, end);
        const Row middle = begin + ((end - begin) / 2);
        Box below = box;
        Box above = box;
        below.high[axis] = above.low[axis] = (axis == 0 ? layout_.x : layout_.y)[middle];
        search.offer(middle, middle + 1);
        // The nearer half goes first, so that a search for the nearest can skip the other.
        const bool belowFirst = squareTo(below) <= squareTo(above);
        if (belowFirst) overTree(begin, middle, below, 1 - axis, search);
        overTree(middle + 1, end, above, 1 - axis, search);
        if (!belowFirst) overTree(begin, middle, below, 1 - axis, search);
    }

    /// No point in the box has a smaller squared distance, even after rounding.
    [[nodiscard]] float squareTo(const Box& box) const {
        const auto gap = [&](std::size_t axis, float from) {
            const float toLow = box.low[axis] - from;
            const float toHigh = from - box.high[axis];
            const float round = layout_.axes[axis].lap + std::min(toLow, toHigh);
            return std::max(std::min(std::max(toLow, toHigh), round), 0.0F);
        };
        return (gap(0, asker_.x) * gap(0, asker_.x)) + (gap(1, asker_.y) * gap(1, asker_.y));
    }

    const PointLayout& layout_;
    const PointIndex::Asker& asker_;
};

/// Measures from an asker to a vector of points.
template <std::size_t kMostLanes>
struct Ruler {
    using Floats = hn::CappedTag<float, kMostLanes>;
    using Rows = hn::RebindToUnsigned<Floats>;
    static constexpr Row kLanes = hn::MaxLanes(Floats());

    /// Infinite for the asker itself, and from slot `end` on.
    HWY_INLINE hn::Vec<Floats> squares(Row slot, Row end) const {
        const Floats d;
        const auto gap = [&](const float* places, float from, const PointAxis& axis) HWY_ATTR {
            const auto straight = hn::Abs(hn::Sub(hn::LoadU(d, places + slot), hn::Set(d, from)));
            return hn::Min(straight, hn::Sub(hn::Set(d, axis.lap), straight));
        };
        const auto dx = gap(layout->x.data(), asker->x, layout->axes[0]);
        const auto dy = gap(layout->y.data(), asker->y, layout->axes[1]);
        const auto self = hn::Eq(hn::LoadU(Rows(), &layout->rows[slot]), hn::Set(Rows(), asker->row));
        const auto counts = hn::AndNot(hn::RebindMask(d, self), hn::FirstN(d, std::min(end - slot, kLanes)));
        return hn::IfThenElse(counts, hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Inf(d));
    }

    const PointLayout* layout;
    const PointIndex::Asker* asker;
};

/// Each lane keeps the nearest that it has seen, and how near the runner-up was.
class NearestLanes {
public:
    using Wide = Ruler<PointLayout::kLanes>;

    HWY_INLINE NearestLanes(Wide ruler, float limit) : ruler_(ruler), limit_(limit) {}

    [[nodiscard]] HWY_INLINE float limit() const { return std::min(limit_, hn::GetLane(hn::MinOfLanes(kD, best_))); }

    HWY_INLINE void offer(Row slot, Row end) {
        do {
            const auto squares = ruler_.squares(slot, end);
            const auto nearer = hn::RebindMask(Wide::Rows(), hn::Lt(squares, best_));
            firstSlots_ = hn::IfThenElse(nearer, hn::Set(Wide::Rows(), slot), firstSlots_);
            second_ = hn::Min(second_, hn::Max(best_, squares));
            best_ = hn::Min(best_, squares);
            slot += Wide::kLanes;
        } while (slot < end);
    }

    [[nodiscard]] HWY_INLINE NearestSlot result() const {
        const auto least = hn::MinOfLanes(kD, best_);
        const auto nearest = hn::Eq(best_, least);
        // Where Highway 1.0 emulates vectors, the least of infinities is the largest float, which no lane holds.
        const auto lane = static_cast<Row>(std::max<std::intptr_t>(hn::FindFirstTrue(kD, nearest), 0));
        HWY_ALIGN Row firstSlots[Wide::kLanes];
        hn::Store(firstSlots_, Wide::Rows(), firstSlots);
        return {.slot = firstSlots[lane] + lane,
                .square = hn::GetLane(least),
                .tied = hn::CountTrue(kD, nearest) + hn::CountTrue(kD, hn::Eq(second_, least)) > 1};
    }

private:
    static constexpr Wide::Floats kD{};

    hn::Vec<Wide::Floats> best_ = hn::Inf(kD);
    hn::Vec<Wide::Floats> second_ = hn::Inf(kD);
    hn::Vec<Wide::Rows> firstSlots_ = hn::Zero(Wide::Rows());  ///< Of the vector that `best_` came in.
    Wide ruler_;
    float limit_;
};

class SlotsWithin {
public:
    using Narrow = Ruler<8>;  // The most that pack() takes.

    HWY_INLINE SlotsWithin(Narrow ruler, float limit, PointIndex::Slots& slots)
        : ruler_(ruler), limit_(std::min(limit, std::numeric_limits<float>::max())), slots_(&slots) {}

    [[nodiscard]] float limit() const { return limit_; }

    HWY_INLINE void offer(Row slot, Row end) {
        const Narrow::Floats d;
        const Narrow::Rows rows;
        Row* found = slots_->roomFor(end - slot + Narrow::kLanes);
        std::size_t count = 0;
        do {
            const unsigned near = chosenBits(d, hn::Le(ruler_.squares(slot, end), hn::Set(d, limit_)));
            hn::StoreU(pack(rows, hn::Add(hn::Iota(rows, 0), hn::Set(rows, slot)), near), rows, found + count);
            count += static_cast<std::size_t>(std::popcount(near));
            slot += Narrow::kLanes;
        } while (slot < end);
        slots_->keep(count);
    }

private:
    Narrow ruler_;
    float limit_;
    PointIndex::Slots* slots_;
};

HWY_INLINE NearestSlot nearestSlot(const PointLayout& layout, const PointIndex::Asker& asker, float radius) {
    if (!(radius >= 0)) return {.slot = kNoRow, .square = 0, .tied = false};
    const Sweep<NearestLanes> sweep(layout, asker);
    radius = std::min(radius, layout.axes[0].extent + layout.axes[1].extent);
    for (float reach = layout.firstReach;; reach = std::min(2 * reach, radius)) {
        const float limit = std::min(reach, radius) * std::min(reach, radius);
        NearestSlot found = sweep.over(reach, NearestLanes({&layout, &asker}, limit)).result();
        found.slot = found.square <= limit ? found.slot : kNoRow;
        // One branch for both, since the first alone is hard to guess.
        if ((int{found.square <= limit} | int{reach >= radius}) != 0) return found;
    }
}

void nearestSlots(const PointLayout& layout, const PointIndex::Askers& askers, std::size_t first,
                  std::span<NearestSlot> found) {
    for (NearestSlot& nearest : found) {
        nearest = nearestSlot(layout, askers[first], askers.radii[first]);
        ++first;
    }
}

void slotsWithin(const PointLayout& layout, const PointIndex::Asker& asker, float radius, float square,
                 PointIndex::Slots& slots) {
    if (radius >= 0) Sweep<SlotsWithin>(layout, asker).over(radius, SlotsWithin({&layout, &asker}, square, slots));
}

}  // namespace
}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery {

HWY_EXPORT(nearestSlots);
HWY_EXPORT(slotsWithin);

void findNearestSlots(const PointIndex::Layout& layout, const PointIndex::Askers& askers, std::size_t first,
                      std::span<NearestSlot> found) {
    HWY_DYNAMIC_DISPATCH(nearestSlots)(layout, askers, first, found);
}

void findSlotsWithin(const PointIndex::Layout& layout, const PointIndex::Asker& asker, float radius, float square,
                     PointIndex::Slots& slots) {
    HWY_DYNAMIC_DISPATCH(slotsWithin)(layout, asker, radius, square, slots);
}

}  // namespace orrery
#endif
