#include <orrery/space/interest.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery {

Interest::Interest(Bounds bounds)
    : edges_(bounds.edges),
      torus_(bounds.edges == Edges::Wrap ? bounds : Bounds{Bounds::kMaxSide, Bounds::kMaxSide, Edges::Wrap}) {}

Interest::Slot Interest::add(float x, float y, float appeal) {
    if (free_.empty()) {
        free_.push_back(slots());
        points_.emplace_back();
    }
    const Slot slot = free_.back();
    free_.pop_back();
    points_[slot].appeal = appeal > 0 ? appeal : 0;
    move(slot, x, y);
    return slot;
}

void Interest::move(Slot slot, float x, float y) {
    Point& point = points_[slot];
    if (!std::isfinite(x) || !std::isfinite(y)) [[unlikely]] {
        point.x = point.y = std::numeric_limits<float>::quiet_NaN();
        return;
    }
    point.x = edges_ == Edges::Wrap ? torus_.confineX(x) : x;
    point.y = edges_ == Edges::Wrap ? torus_.confineY(y) : y;
}

void Interest::remove(Slot slot) {
    points_[slot].appeal = -std::numeric_limits<float>::infinity();
    removed_.push_back(slot);
}

void Interest::recycle() {
    free_.insert(free_.end(), removed_.begin(), removed_.end());
    removed_.clear();
}

void Interest::index(double usualRadius) {
    double* x = foldedX_.reserve(slots());
    double* y = foldedY_.reserve(slots());
    for (Slot slot = 0; slot < slots(); ++slot) {
        x[slot] = torus_.confineX(double{points_[slot].x});
        y[slot] = torus_.confineY(double{points_[slot].y});
        points_[slot].mark = 0;
    }
    reviews_ = 0;
    build(layers_[0], false, usualRadius);
    build(layers_[1], true, usualRadius);
}

void Interest::build(Layer& layer, bool appealing, double usualRadius) {
    Id* included = layer.included.reserve(slots());
    layer.appeal = -1;
    for (Slot slot = 0; slot < slots(); ++slot) {
        const Point& point = points_[slot];
        const bool belongs = !std::isnan(point.x) && (appealing ? point.appeal > 0 : point.appeal == 0);
        included[slot] = belongs ? 1 : kNoId;
        if (belongs) layer.appeal = std::max(layer.appeal, point.appeal);
    }
    if (layer.appeal < 0) return;
    // A view holds dozens, so strips lower than its radius still fill vectors, and less is read outside it.
    const double reach = (usualRadius + layer.appeal) / 3;
    if (!layer.index || reach > 2 * layer.reach || reach < layer.reach / 2) {
        layer.index.emplace(torus_, reach);
        layer.reach = reach;
    }
    layer.index->build({included, slots()}, foldedX_.data(), foldedY_.data());
}

Interest::Review Interest::review(Sight sight, std::span<const Slot> view, Slot self) {
    return edges_ == Edges::Wrap ? reviewWithin<Edges::Wrap>(sight, view, self)
                                 : reviewWithin<Edges::Wall>(sight, view, self);
}

template <Edges TheEdges>
Interest::Review Interest::reviewWithin(Sight sight, std::span<const Slot> view, Slot self) {
    const Vec2 folded{torus_.confineX(sight.centre.x), torus_.confineY(sight.centre.y)};
    const auto wayTo = [from = TheEdges == Edges::Wrap ? folded : sight.centre,
                        extent = Vec2{1.0 * torus_.width, 1.0 * torus_.height}](const Point& point) {
        return Vec2{displacement<double>(from.x, point.x, extent.x, TheEdges),
                    displacement<double>(from.y, point.y, extent.y, TheEdges)};
    };
    const auto within = [](Vec2 way, double radius) { return std::max(std::abs(way.x), std::abs(way.y)) <= radius; };

    Point* points = points_.data();
    const std::uint32_t mark = ++reviews_;
    const double outer = sight.radius + sight.hysteresis;
    float* squares = squares_.reserve(view.size());
    std::uint32_t* leavers = leavers_.reserve(view.size());
    std::size_t leaving = 0;
    for (std::uint32_t place = 0; place < view.size(); ++place) {
        Point& point = points[view[place]];
        const Vec2 way = wayTo(point);
        point.mark = mark;
        squares[place] = static_cast<float>(way.lengthSquared());
        if (!within(way, outer + point.appeal)) [[unlikely]]
            leavers[leaving++] = place;
    }

    newcomers_.clear();
    for (const Layer& layer : layers_) {
        if (layer.appeal < 0) continue;
        constexpr double kFoldingError = 0x1p-30;
        constexpr double kToTheCorner = 1.41422;
        const double radius = sight.radius + layer.appeal + kFoldingError;
        layer.index->find(folded, radius * kToTheCorner, self, hits_);
        // A third of the circle is outside the square, and no branch could foresee which.
        Slot* candidates = candidates_.reserve(hits_.all.count);
        std::size_t count = 0;
        for (std::size_t hit = 0, hits = hits_.all.count; hit < hits; ++hit) {
            const auto slot = static_cast<Slot>(Hits::rowIn(hits_.rowBits()[hit]));
            candidates[count] = slot;
            count += static_cast<std::size_t>(within({hits_.dx()[hit], hits_.dy()[hit]}, radius)) &
                     static_cast<std::size_t>(points[slot].mark != mark);
        }
        for (const Slot slot : std::span(candidates, count)) {
            const Vec2 way = wayTo(points[slot]);
            if (within(way, sight.radius + points[slot].appeal)) {
                newcomers_.push_back({slot, static_cast<float>(way.lengthSquared())});
            }
        }
    }
    return {{squares, view.size()}, {leavers, leaving}, newcomers_};
}

}  // namespace orrery
