#include <algorithm>
#include <bit>
#include <cstring>

#include "space/interest_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/interest_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::interest::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The length of the shortest way from `from` to each of `to`, round a ring of length `side`.
template <class D>
HWY_INLINE hn::Vec<D> gapRound(D d, hn::Vec<D> to, hn::TFromD<D> from, hn::TFromD<D> side) {
    const auto straight = hn::Abs(hn::Sub(to, hn::Set(d, from)));
    return hn::IfThenElse(hn::Gt(straight, hn::Set(d, side / 2)), hn::Sub(hn::Set(d, side), straight), straight);
}

void measureView(const float* points, const Frame& given, std::span<const Interest::Slot> view, Measures& measures) {
    const hn::CappedTag<float, kMostLanes> d;
    const hn::RebindToUnsigned<decltype(d)> du;
    const std::size_t lanes = hn::Lanes(d);
    const Frame frame = given;
    auto sums = hn::Zero(du);
    std::size_t inside = 0;
    // Copies and shuffles are quicker than gathers.
    float* copies = measures.copies;
    Interest::Slot* copiedSlots = measures.slots;
    std::ranges::copy(view, copiedSlots);
#pragma GCC unroll 4
    for (std::size_t place = 0; place < view.size(); ++place) {
        std::memcpy(copies + (4 * place), points + (std::size_t{4} * view[place]), 4 * sizeof(float));
    }
    for (std::size_t at = 0; at < view.size(); at += lanes) {
        const auto fresh = hn::FirstN(d, std::min(view.size() - at, lanes));
        const auto slots = hn::LoadU(du, copiedSlots + at);
        hn::Vec<decltype(d)> x;
        hn::Vec<decltype(d)> y;
        hn::Vec<decltype(d)> appeal;
        hn::Vec<decltype(d)> unused;
        hn::LoadInterleaved4(d, copies + (4 * at), x, y, appeal, unused);
        const auto dx = gapRound(d, x, frame.x, frame.width);
        const auto dy = gapRound(d, y, frame.y, frame.height);
        const auto innerEdge = hn::Add(hn::Set(d, frame.inner), appeal);
        const auto outerEdge = hn::Add(hn::Set(d, frame.outer), appeal);
        hn::StoreU(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), d, measures.squares + at);

        const auto isInside = hn::And(fresh, hn::And(hn::Le(dx, innerEdge), hn::Le(dy, innerEdge)));
        inside += hn::CountTrue(d, isInside);
        sums = hn::Add(sums, hn::IfThenElseZero(hn::RebindMask(du, isInside), slots));
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(d, hn::AndNot(hn::And(hn::Le(dx, outerEdge), hn::Le(dy, outerEdge)), fresh), bytes);
        for (unsigned bits = bytes[0] | (bytes[1] << 8U); bits != 0; bits &= bits - 1) {
            measures.leavers[measures.leaving++] = static_cast<std::uint32_t>(at + std::countr_zero(bits));
        }
    }
    measures.inside = {static_cast<std::uint32_t>(inside), hn::GetLane(hn::SumOfLanes(du, sums))};
}

using Doubles = hn::CappedTag<double, Hits::kBlock>;
using Rows = hn::RebindToUnsigned<Doubles>;

/// Gives `sink.take()` vectors of rows, each with a mask of those that are in the square.
template <class Sink>
HWY_INLINE void searchSquare(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, Sink& sink) {
    const Doubles d;
    const Rows du;
    const std::size_t lanes = hn::Lanes(d);
    const std::size_t width = layout.axes[0].ring;
    const RingAxis::Arc along = layout.axes[0].around(centre.x, radius + layout.margin);
    const RingAxis::Arc strips = layout.axes[1].around(centre.y, radius + layout.margin);
    const std::size_t end = std::min(along.first + along.count, width);
    const std::size_t wrapped = along.first + along.count - end;

    // Two stretches of each strip, of which the second is empty unless the square lies across the seam.
    for (std::size_t stretch = 0; stretch < 2 * strips.count; stretch += wrapped > 0 ? 1 : 2) {
        const Row* starts = layout.starts.data() + (layout.axes[1].onRing(strips.first + (stretch / 2)) * width);
        const std::size_t last = starts[stretch % 2 == 0 ? end : wrapped];
        for (std::size_t slot = starts[stretch % 2 == 0 ? along.first : 0]; slot < last; slot += lanes) {
            const auto dx = gapRound(d, hn::LoadU(d, layout.x.data() + slot), centre.x, layout.axes[0].side);
            const auto dy = gapRound(d, hn::LoadU(d, layout.y.data() + slot), centre.y, layout.axes[1].side);
            const auto near =
                hn::And(hn::FirstN(d, std::min(last - slot, lanes)), hn::Le(hn::Max(dx, dy), hn::Set(d, radius)));
            const auto rows = hn::LoadU(du, layout.rows.data() + slot);
            sink.take(rows, hn::AndNot(hn::Eq(rows, hn::Set(du, except)), hn::RebindMask(du, near)));
        }
    }
}

struct Counter {
    HWY_INLINE void take(hn::Vec<Rows> rows, hn::Mask<Rows> inside) {
        count += hn::CountTrue(Rows(), inside);
        sums = hn::Add(sums, hn::IfThenElseZero(inside, rows));
    }

    hn::Vec<Rows>& sums;  ///< A vector of unknown size cannot be a member.
    std::size_t count;
};

struct Lister {
    HWY_INLINE void take(hn::Vec<Rows> rows, hn::Mask<Rows> inside) {
        end += hn::CompressStore(rows, inside, Rows(), end);
    }

    std::uint64_t* end;
};

void tallyRows(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, Tally& tally) {
    auto sums = hn::Zero(Rows());
    Counter counter{sums, 0};
    searchSquare(layout, centre, radius, except, counter);
    tally.count += static_cast<std::uint32_t>(counter.count);
    tally.sum += static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(Rows(), sums)));
}

std::size_t listRows(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, std::uint64_t* rows) {
    Lister lister{rows};
    searchSquare(layout, centre, radius, except, lister);
    return static_cast<std::size_t>(lister.end - rows);
}

}  // namespace
}  // namespace orrery::interest::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery::interest {

HWY_EXPORT(measureView);
HWY_EXPORT(tallyRows);
HWY_EXPORT(listRows);

void measure(const float* points, const Frame& frame, std::span<const Interest::Slot> view, Measures& measures) {
    HWY_DYNAMIC_DISPATCH(measureView)(points, frame, view, measures);
}

void tallySquare(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, Tally& tally) {
    HWY_DYNAMIC_DISPATCH(tallyRows)(layout, centre, radius, except, tally);
}

std::size_t listSquare(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, std::uint64_t* rows) {
    return HWY_DYNAMIC_DISPATCH(listRows)(layout, centre, radius, except, rows);
}

}  // namespace orrery::interest
#endif
