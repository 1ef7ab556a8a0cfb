#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>

#include <orrery/engine/random.h>
#include <orrery/engine/types.h>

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
