#include <orrery/space/interest.h>

#include <cmath>
#include <limits>

namespace orrery {
namespace {

constexpr float kNowhere = std::numeric_limits<float>::quiet_NaN();

}  // namespace

Interest::Interest(Bounds bounds)
    : edges_(bounds.edges),
      torus_(bounds.edges == Edges::Wrap ? bounds : Bounds{Bounds::kMaxSide, Bounds::kMaxSide, Edges::Wrap}) {}

Interest::Slot Interest::add(float x, float y) {
    if (free_.empty()) {
        free_.push_back(slots());
        points_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    move(slot, x, y);
    return slot;
}

void Interest::move(Slot slot, float x, float y) {
    Point& point = points_[slot];
    const bool somewhere = std::isfinite(x) && std::isfinite(y);
    if (edges_ == Edges::Wrap) {
        x = torus_.confineX(x);
        y = torus_.confineY(y);
    }
    point.x = somewhere ? x : kNowhere;
    point.y = y;
}

void Interest::remove(Slot slot) {
    points_[slot].x = kNowhere;
    removed_.push_back(slot);
}

void Interest::recycle() {
    free_.insert(free_.end(), removed_.begin(), removed_.end());
    removed_.clear();
}

void Interest::index(double usualRadius) {
    if (!index_ || usualRadius > 2 * indexedRadius_ || usualRadius < indexedRadius_ / 2) {
        // A view holds dozens, so strips lower than its radius still fill vectors, and less is read outside it.
        index_.emplace(torus_, usualRadius / 3);
        indexedRadius_ = usualRadius;
    }
    Id* present = present_.reserve(slots());
    double* x = foldedX_.reserve(slots());
    double* y = foldedY_.reserve(slots());
    for (Slot slot = 0; slot < slots(); ++slot) {
        const Point& point = points_[slot];
        present[slot] = std::isnan(point.x) ? kNoId : 1;
        x[slot] = torus_.confineX(double{point.x});
        y[slot] = torus_.confineY(double{point.y});
    }
    index_->build({present, slots()}, x, y);
}

Interest::Review Interest::review(Slot watcher, Sight sight, std::span<const Slot> view) {
    return edges_ == Edges::Wrap ? reviewWithin<Edges::Wrap>(watcher, sight, view)
                                 : reviewWithin<Edges::Wall>(watcher, sight, view);
}

template <Edges TheEdges>
Interest::Review Interest::reviewWithin(Slot watcher, Sight sight, std::span<const Slot> view) {
    Point* points = points_.data();
    const auto squareTo = [from = Vec2{points[watcher].x, points[watcher].y},
                           extent = Vec2{1.0 * torus_.width, 1.0 * torus_.height}](const Point& point) {
        return Vec2{displacement<double>(from.x, point.x, extent.x, TheEdges),
                    displacement<double>(from.y, point.y, extent.y, TheEdges)}
            .lengthSquared();
    };

    const std::uint64_t mark = ++reviews_;
    const double outer = (sight.radius + sight.hysteresis) * (sight.radius + sight.hysteresis);
    float* squares = squares_.reserve(view.size());
    std::uint32_t* leavers = leavers_.reserve(view.size());
    std::size_t leaving = 0;
    for (std::uint32_t place = 0; place < view.size(); ++place) {
        Point& point = points[view[place]];
        const double square = squareTo(point);
        point.mark = mark;
        squares[place] = static_cast<float>(square);
        if (!(square <= outer)) [[unlikely]]
            leavers[leaving++] = place;
    }

    constexpr double kFoldingError = 0x1p-30;
    hits_.all.count = 0;
    if (present_[watcher] != kNoId) {
        index_->find({foldedX_[watcher], foldedY_[watcher]}, sight.radius + kFoldingError, watcher, hits_);
    }
    Newcomer* newcomers = newcomers_.reserve(hits_.all.count);
    std::size_t coming = 0;
    for (const double bits : std::span(hits_.rowBits(), hits_.all.count)) {
        const auto slot = static_cast<Slot>(Hits::rowIn(bits));
        if (points[slot].mark == mark) [[likely]]
            continue;
        const double square = squareTo(points[slot]);
        if (square <= sight.radius * sight.radius) newcomers[coming++] = {slot, static_cast<float>(square)};
    }
    return {{squares, view.size()}, {leavers, leaving}, {newcomers, coming}};
}

}  // namespace orrery
