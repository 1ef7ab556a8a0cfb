#include <orrery/space/point_index.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace orrery {

template <std::floating_point Real>
PointIndex<Real>::PointIndex(Bounds bounds)
    : bounds_(bounds), extent_{static_cast<Real>(bounds.width), static_cast<Real>(bounds.height)} {}

/// The smallest buckets of which there are no more than points: one to four points each, if they are evenly spread.
template <std::floating_point Real>
void PointIndex<Real>::chooseBuckets() {
    const auto cut = [&](Real side) {
        return std::array{BucketAxis(extent_[0], bounds_.edges, side), BucketAxis(extent_[1], bounds_.edges, side)};
    };
    constexpr Real kSmallestSide = 0x1p-7;  // A float still tells the edges of such buckets apart.
    side_ = Bounds::kMaxSide;
    while (side_ > kSmallestSide) {
        const auto finer = cut(side_ / 2);
        if (std::uint64_t{finer[0].count()} * finer[1].count() > size_) break;
        side_ /= 2;
    }
    axes_ = cut(side_);
}

template <std::floating_point Real>
void PointIndex<Real>::build(std::span<const Id> ids, const Real* x, const Real* y, const Workers& workers) {
    const auto count = static_cast<Row>(ids.size() - static_cast<std::size_t>(std::ranges::count(ids, kNoId)));
    Point* points = points_.reserve(count);
    Row* starts = starts_.reserve(std::size_t{count} + 3);
    size_ = count;
    chooseBuckets();
    const std::size_t buckets = std::size_t{axes_[0].count()} * axes_[1].count();
    const auto forEachPoint = [&, across = axes_[0], up = axes_[1], bounds = bounds_](const auto& visit) {
        for (Row row = 0; row < ids.size(); ++row) {
            if (ids[row] == kNoId) continue;
            const Place at{bounds.confineX(x[row]), bounds.confineY(y[row])};
            visit((up.at(at[1]) * across.count()) + across.at(at[0]), Point{.at = at, .row = row, .id = ids[row]});
        }
    };

    // A counting sort. Each count stands two places late, so that filling leaves each start in its own place.
    std::fill_n(starts, buckets + 2, 0);
    forEachPoint([&](Row bucket, const Point&) { ++starts[bucket + 2]; });
    Row fullest = 0;
    Row sum = 0;
    for (Row& start : std::span(starts, buckets + 2)) {
        fullest = std::max(fullest, start);
        start = sum += start;
    }
    crowded_ = fullest > kLeaf;
    forEachPoint([&](Row bucket, const Point& point) { points[starts[bucket + 1]++] = point; });

    workers.parallelFor(buckets, 4096, [&](std::size_t first, std::size_t last, int) {
        for (std::size_t bucket = first; bucket < last; ++bucket) {
            if (starts[bucket + 1] - starts[bucket] > 1)
                arrange(points + starts[bucket], points + starts[bucket + 1], 0);
        }
    });
}

/// Ids settle every tie, so the arrangement is the same whatever order the points came in.
template <std::floating_point Real>
void PointIndex<Real>::arrange(Point* begin, Point* end, std::size_t axis) {
    if (end - begin <= kLeaf) {
        for (Point* next = begin + 1; next < end; ++next) {
            const Point point = *next;
            Point* slot = next;
            for (; slot > begin && slot[-1].id > point.id; --slot) *slot = slot[-1];
            *slot = point;
        }
        return;
    }
    Point* middle = begin + ((end - begin) / 2);
    std::nth_element(begin, middle, end, [axis](const Point& a, const Point& b) {
        return std::tie(a.at[axis], a.id) < std::tie(b.at[axis], b.id);
    });
    arrange(begin, middle, 1 - axis);
    arrange(middle + 1, end, 1 - axis);
}

template <std::floating_point Real>
std::optional<Neighbour<Real>> PointIndex<Real>::nearest(Real x, Real y, Real radius, Id exceptId,
                                                         const Draws& draws) const {
    if (!(radius >= 0)) return std::nullopt;
    const Place from{bounds_.confineX(x), bounds_.confineY(y)};
    radius = std::min(radius, extent_[0] + extent_[1]);
    NearestSearch<Real> search(exceptId, draws);
    return search.widen(size_ <= kLeaf ? radius : side_ * Real{0.75}, radius,
                        [&](Real reach) { scan(from, reach, search); });
}

template class PointIndex<float>;
template class PointIndex<double>;

}  // namespace orrery
