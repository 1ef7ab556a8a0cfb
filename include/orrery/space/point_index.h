#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

#include <orrery/engine/buffer.h>
#include <orrery/engine/random.h>
#include <orrery/engine/table.h>
#include <orrery/engine/workers.h>
#include <orrery/space/bounds.h>
#include <orrery/space/buckets.h>

namespace orrery {

/// Finds who is near a place, among points as they stood at the last build(). Any number of threads may search at once.
/// Results, and their order, do not depend on the order of the rows.
///
/// Points lie in square buckets sized to their number. A crowded bucket is arranged as a k-d tree, so a swarm in one
/// corner of a huge world costs little more than an even spread.
template <std::floating_point Real>
class PointIndex {
public:
    explicit PointIndex(Bounds bounds);

    /// Copies the positions of the living. Allocates only when there are more of them than ever before.
    void build(const Table& table, Column<Real> x, Column<Real> y, const Workers& workers) {
        build(table.ids(), x.data(), y.data(), workers);
    }

    /// Row `i` is `ids[i]` at (`x[i]`, `y[i]`), and is left out if that is kNoId.
    void build(std::span<const Id> ids, const Real* x, const Real* y, const Workers& workers);

    [[nodiscard]] Row size() const { return size_; }

    /// Calls `visit(const Neighbour<Real>&)` once for each point no further than `radius`, the asker's own included.
    template <class Visit>
    void forEachWithin(Real x, Real y, Real radius, const Visit& visit) const {
        if (!(radius >= 0)) return;
        Within<Visit> search{radius * radius, visit};
        scan({bounds_.confineX(x), bounds_.confineY(y)}, radius, search);
    }

    /// The nearest point no further than `radius`, which may be infinite, other than `exceptId`. A tie goes to the
    /// lowest `draws.rank(exceptId, id)`.
    [[nodiscard]] std::optional<Neighbour<Real>> nearest(Real x, Real y, Real radius, Id exceptId,
                                                         const Draws& draws) const;

private:
    using Place = std::array<Real, 2>;

    struct Point {
        Place at;
        Row row;
        Id id;
    };

    struct Box {
        Place low;
        Place high;
    };

    template <class Visit>
    struct Within {
        Real square;
        const Visit& visit;

        [[nodiscard]] Real limit() const { return square; }
        void offer(const Neighbour<Real>& other) const {
            if (other.distanceSquared() <= square) visit(other);
        }
    };

    /// So few points are quicker to test than to sort out.
    static constexpr Row kLeaf = 16;

    void chooseBuckets();
    static void arrange(Point* begin, Point* end, std::size_t axis);

    [[nodiscard]] Real way(const Place& from, const Place& to, std::size_t axis) const {
        return displacement(from[axis], to[axis], extent_[axis], bounds_.edges);
    }

    /// No point in the box has a smaller squared distance, even after rounding.
    [[nodiscard]] Real squareTo(const Place& from, const Box& box) const {
        const auto gap = [&](std::size_t axis) -> Real {
            if (from[axis] >= box.low[axis] && from[axis] <= box.high[axis]) return 0;
            return std::min(std::abs(way(from, box.low, axis)), std::abs(way(from, box.high, axis)));
        };
        return (gap(0) * gap(0)) + (gap(1) * gap(1));
    }

    template <class Search>
    void scan(const Place& from, Real reach, Search& search) const {
        if (size_ <= kLeaf) return scanPoints(from, 0, size_, search);
        const auto across = axes_[0].around(from[0], reach);
        for (const BucketAxis::Run& lines : axes_[1].around(from[1], reach)) {
            for (std::uint32_t line = lines.begin; line < lines.end; ++line) {
                scanLine(from, line, across[0], search);
                if (across[1].end != 0) scanLine(from, line, across[1], search);
            }
        }
    }

    template <class Search>
    void scanLine(const Place& from, std::uint32_t line, BucketAxis::Run run, Search& search) const {
        const Row* starts = &starts_[std::size_t{line} * axes_[0].count()];
        if (!crowded_ || starts[run.end] - starts[run.begin] <= 2 * kLeaf) {
            return scanPoints(from, starts[run.begin], starts[run.end], search);
        }
        for (std::uint32_t bucket = run.begin; bucket < run.end; ++bucket) {
            const Place low{static_cast<Real>(bucket) * side_, static_cast<Real>(line) * side_};
            const Place high{std::min(low[0] + side_, extent_[0]), std::min(low[1] + side_, extent_[1])};
            scanTree(from, starts[bucket], starts[bucket + 1], {low, high}, 0, search);
        }
    }

    template <class Search>
    void scanTree(const Place& from, Row begin, Row end, const Box& box, std::size_t axis, Search& search) const {
        if (begin == end || squareTo(from, box) > search.limit()) return;
        if (end - begin <= kLeaf) return scanPoints(from, begin, end, search);
        const Row middle = begin + ((end - begin) / 2);
        Box below = box;
        Box above = box;
        below.high[axis] = above.low[axis] = points_[middle].at[axis];
        scanPoints(from, middle, middle + 1, search);
        // The nearer half goes first, so that a search for the nearest can skip the other.
        const bool belowFirst = squareTo(from, below) <= squareTo(from, above);
        if (belowFirst) scanTree(from, begin, middle, below, 1 - axis, search);
        scanTree(from, middle + 1, end, above, 1 - axis, search);
        if (!belowFirst) scanTree(from, begin, middle, below, 1 - axis, search);
    }

    template <class Search>
    void scanPoints(const Place& from, Row begin, Row end, Search& search) const {
        for (const Point& point : std::span(points_.data() + begin, end - begin)) {
            search.offer(
                {.id = point.id, .row = point.row, .dx = way(from, point.at, 0), .dy = way(from, point.at, 1)});
        }
    }

    Bounds bounds_;
    Place extent_;
    Real side_ = 1;  ///< Of a bucket: a power of two, so that its edges are exact.
    std::array<BucketAxis, 2> axes_;
    Row size_ = 0;
    bool crowded_ = false;  ///< Whether any bucket is a tree.
    Buffer<Row> starts_;    ///< Where each bucket begins in points_, and where the last ends.
    Buffer<Point> points_;
};

extern template class PointIndex<float>;
extern template class PointIndex<double>;

}  // namespace orrery
