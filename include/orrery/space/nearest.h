#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>

#include <orrery/engine/random.h>
#include <orrery/engine/types.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// What a search around a place found.
template <std::floating_point Real>
struct Neighbour {
    Id id;
    Row row;
    Real dx;  ///< The shortest way there from the place asked about.
    Real dy;

    [[nodiscard]] Real distanceSquared() const { return (dx * dx) + (dy * dy); }
    [[nodiscard]] Real distance() const { return std::sqrt(distanceSquared()); }
};

/// One side of a world, cut into buckets of one length; the last may be shorter.
class BucketAxis {
public:
    /// Buckets `begin` up to `end`.
    struct Run {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
    };

    BucketAxis() = default;
    BucketAxis(double extent, Edges edges, double length)
        : extent_(extent),
          scale_(1 / length),
          // Covers the rounding of a float's displacement and of its square.
          slack_(extent * 4 * std::numeric_limits<float>::epsilon()),
          count_(static_cast<std::uint32_t>(std::max(1.0, std::ceil(extent / length)))),
          edges_(edges) {}

    [[nodiscard]] std::uint32_t count() const { return count_; }

    /// Of a coordinate from 0 to the extent.
    [[nodiscard]] std::uint32_t at(double coordinate) const {
        return std::min(static_cast<std::uint32_t>(coordinate * scale_), count_ - 1);
    }

    /// The buckets within `radius` of a confined coordinate, each once and in rising order. The second run is empty
    /// unless they straddle the seam of a torus.
    [[nodiscard]] std::array<Run, 2> around(double centre, double radius) const {
        const double low = centre - radius - slack_;
        const double high = centre + radius + slack_;
        if ((low >= 0 && high < extent_) || edges_ == Edges::Wall) {
            return {Run{at(std::max(low, 0.0)), at(std::min(high, extent_)) + 1}, Run{}};
        }
        if (high - low < extent_) {
            const std::uint32_t end = at(low < 0 ? high : high - extent_) + 1;
            const std::uint32_t begin = at(low < 0 ? low + extent_ : low);
            if (end < begin) return {Run{0, end}, Run{begin, count_}};
        }
        return {Run{0, count_}, Run{}};
    }

private:
    double extent_ = 1;
    double scale_ = 1;
    double slack_ = 0;
    std::uint32_t count_ = 1;
    Edges edges_ = Edges::Wrap;
};

/// Keeps the nearest of the neighbours it is offered. Of several equally near, it keeps the one whose pair with the
/// asker ranks first, so the order of the offers does not matter, and two that ask agree about their pair.
template <std::floating_point Real>
class NearestSearch {
public:
    NearestSearch(Id asker, const Draws& draws) : asker_(asker), draws_(draws) {}

    /// Calls `scan(reach)` with a reach that doubles from `first` to `radius`, until it has offered someone.
    template <class Scan>
    std::optional<Neighbour<Real>> widen(Real first, Real radius, const Scan& scan) {
        for (Real reach = std::min(first, radius);; reach = std::min(2 * reach, radius)) {
            limit_ = reach * reach;
            scan(reach);
            if (best_.id != kNoId) return best_;
            if (reach == radius) return std::nullopt;
        }
    }

    /// The squared distance beyond which offers are of no use.
    [[nodiscard]] Real limit() const { return limit_; }

    void offer(const Neighbour<Real>& other) {
        const Real square = other.distanceSquared();
        if (square > limit_ || other.id == asker_) return;
        if (square == limit_ && best_.id != kNoId && draws_.rank(asker_, best_.id) < draws_.rank(asker_, other.id)) {
            return;
        }
        best_ = other;
        limit_ = square;
    }

private:
    Neighbour<Real> best_{};
    Real limit_ = 0;
    Id asker_;
    Draws draws_;
};

}  // namespace orrery
