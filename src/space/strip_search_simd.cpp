// The two loops of a search of the plane: picking out who is near, and summing the ways to them.

#include <algorithm>
#include <bit>
#include <cstring>

#include <orrery/space/strip_index.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/strip_search_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/pack_simd.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {
namespace {

using Doubles = hn::CappedTag<double, Hits::kBlock>;
using DoubleVec = hn::Vec<Doubles>;
using RowLanes = hn::RebindToUnsigned<Doubles>;
constexpr std::size_t kDoubleLanes = hn::MaxLanes(Doubles());
constexpr std::size_t kVectorsABlock = Hits::kBlock / kDoubleLanes;

/// One coordinate of the place that is searched around.
struct Origin {
    HWY_INLINE Origin(const RingAxis& axis, double coordinate)
        : at(hn::Set(Doubles(), coordinate)),
          side(hn::Set(Doubles(), axis.side)),
          half(hn::Set(Doubles(), axis.half)) {}

    /// As `displacement` measures it.
    HWY_INLINE DoubleVec wayTo(const double* coordinates) const {
        const auto straight = hn::Sub(hn::LoadU(Doubles(), coordinates), at);
        const auto around = hn::Sub(straight, hn::CopySignToAbs(side, straight));
        return hn::IfThenElse(hn::Gt(hn::Abs(straight), half), around, straight);
    }

    DoubleVec at;
    DoubleVec side;
    DoubleVec half;
};

HWY_INLINE DoubleVec squaredLength(DoubleVec dx, DoubleVec dy) { return hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)); }

/// Of one vector of a block, the lanes that are among the block's first `left` and whose squares are within the limit.
HWY_INLINE hn::Mask<Doubles> withinLimit(DoubleVec square, double limit, std::size_t part, std::size_t left) {
    const Doubles d;
    const std::size_t before = std::min(left, part * kDoubleLanes);
    return hn::And(hn::FirstN(d, std::min(left - before, kDoubleLanes)), hn::Le(square, hn::Set(d, limit)));
}

/// A sum of offsets in the lanes of one block.
struct OffsetLanes {
    HWY_INLINE OffsetLanes() {
        for (std::size_t part = 0; part < kVectorsABlock; ++part) x[part] = y[part] = hn::Zero(Doubles());
    }

    HWY_INLINE void add(std::size_t part, hn::Mask<Doubles> chosen, DoubleVec dx, DoubleVec dy) {
        x[part] = hn::IfThenElse(chosen, hn::Add(x[part], dx), x[part]);
        y[part] = hn::IfThenElse(chosen, hn::Add(y[part], dy), y[part]);
    }

    static HWY_INLINE DoublePair fold(const DoubleVec* vectors) {
        DoublePair pairs[Hits::kBlock / 2];
        std::memcpy(pairs, vectors, sizeof pairs);
        return (pairs[0] + pairs[2]) + (pairs[1] + pairs[3]);
    }

    HWY_INLINE void total(Vec2& sum) const {
        const DoublePair xs = fold(x);
        const DoublePair ys = fold(y);
        const DoublePair both = DoublePair{xs[0], ys[0]} + DoublePair{xs[1], ys[1]};
        std::memcpy(static_cast<void*>(&sum), &both, sizeof sum);
    }

    DoubleVec x[kVectorsABlock];
    DoubleVec y[kVectorsABlock];
};

void sumHits(const Hits& hits, double radius, Hits::Sums& sums) {
    const Doubles d;
    const double limit = radius * std::abs(radius);
    OffsetLanes lanes;
    std::size_t count = 0;
    std::size_t first = 0;
    do {
        for (std::size_t part = 0; part < kVectorsABlock; ++part) {
            const auto dx = hn::LoadU(d, hits.dx() + first + (part * kDoubleLanes));
            const auto dy = hn::LoadU(d, hits.dy() + first + (part * kDoubleLanes));
            const auto near = withinLimit(squaredLength(dx, dy), limit, part, hits.all.count - first);
            lanes.add(part, near, dx, dy);
            count += hn::CountTrue(d, near);
        }
        first += Hits::kBlock;
    } while (first < hits.all.count);
    lanes.total(sums.offset);
    sums.count = count;
}

class HitSearch {
public:
    HWY_INLINE HitSearch(const StripIndex::Layout& layout, double x, double y, double radius, Row except, Hits& hits)
        : x_(layout.axes[0], x),
          y_(layout.axes[1], y),
          layout_(layout),
          limit_(radius * radius),
          except_(except),
          hits_(hits) {}

    HWY_INLINE void scan(std::size_t slot, std::size_t end) {
        const Doubles d;
        const std::size_t needed = count_ + (end - slot) + Hits::kBlock;
        if (HWY_UNLIKELY(needed > hits_.room())) hits_.grow(count_, needed);
        const double* xs = layout_.x.data();
        const double* ys = layout_.y.data();
        const std::uint64_t* rows = layout_.rows.data();
        double* dxOut = hits_.dx();
        double* dyOut = hits_.dy();
        double* rowsOut = hits_.rowBits();
        do {
            for (std::size_t part = 0; part < kVectorsABlock; ++part) {
                const std::size_t at = slot + (part * kDoubleLanes);
                const auto dx = x_.wayTo(xs + at);
                const auto dy = y_.wayTo(ys + at);
                const auto row = hn::LoadU(RowLanes(), rows + at);
                const auto self = hn::RebindMask(d, hn::Eq(row, hn::Set(RowLanes(), except_)));
                const auto square = squaredLength(dx, dy);
                const auto near = hn::AndNot(self, withinLimit(square, limit_, part, end - slot));
                const unsigned chosen = chosenBits(d, near);
                offsets_.add(part, near, dx, dy);
                least_ = hn::IfThenElse(near, hn::Min(least_, square), least_);
                hn::StoreU(pack(d, dx, chosen), d, dxOut + count_);
                hn::StoreU(pack(d, dy, chosen), d, dyOut + count_);
                hn::StoreU(pack(d, hn::BitCast(d, row), chosen), d, rowsOut + count_);
                count_ += static_cast<std::size_t>(std::popcount(chosen));
            }
            slot += Hits::kBlock;
        } while (slot < end);
    }

    HWY_INLINE void scanBuckets(std::size_t first, std::size_t last) {
        scan(layout_.starts[first], layout_.starts[last]);
        if (HWY_LIKELY(layout_.used == layout_.sorted)) return;
        for (std::size_t bucket = first; bucket < last; ++bucket) {
            Row slot = layout_.lastStrays[bucket];
            for (; slot != kNoRow; slot = layout_.earlierStrays[slot - layout_.sorted]) scan(slot, slot + 1);
        }
    }

    HWY_INLINE void finish() {
        std::memset(hits_.rowBits() + count_, 0, Hits::kBlock * sizeof(double));
        offsets_.total(hits_.all.offset);
        hits_.all.count = count_;
        hits_.leastSquare = hn::GetLane(hn::MinOfLanes(Doubles(), least_));
        hits_.sumWithin = sumHits;
    }

private:
    Origin x_;
    Origin y_;
    OffsetLanes offsets_;
    DoubleVec least_ = hn::Inf(Doubles());
    const StripIndex::Layout& layout_;
    double limit_;
    Row except_;
    Hits& hits_;
    std::size_t count_ = 0;
};

void findHits(const StripIndex::Layout& layout, double x, double y, double radius, Row except, Hits& hits) {
    HitSearch search(layout, x, y, radius, except, hits);
    if (HWY_LIKELY(radius >= 0)) {
        const double reach = radius + layout.margin;
        const std::size_t width = layout.axes[0].ring;
        const std::size_t buckets = width * layout.axes[1].ring;
        const RingAxis::Arc along = layout.axes[0].around(x, reach);
        const RingAxis::Arc strips = layout.axes[1].around(y, reach);
        const std::size_t end = std::min(along.first + along.count, width);
        const std::size_t wrapped = along.first + along.count - end;
        std::size_t strip = strips.first * width;
        for (std::size_t left = strips.count; left > 0; --left) {
            search.scanBuckets(strip + along.first, strip + end);
            if (wrapped > 0) search.scanBuckets(strip, strip + wrapped);
            strip = strip + width == buckets ? 0 : strip + width;
        }
    }
    search.finish();
}

StripIndex::Find addressOfFindHits() { return findHits; }

}  // namespace
}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery {

HWY_EXPORT(addressOfFindHits);

StripIndex::Find StripIndex::findForThisCpu() { return HWY_DYNAMIC_DISPATCH(addressOfFindHits)(); }

}  // namespace orrery
#endif
