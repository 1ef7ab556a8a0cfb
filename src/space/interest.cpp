#include <orrery/space/interest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <orrery/engine/select.h>

#include "space/interest_loops.h"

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
    constexpr float kEndless = std::numeric_limits<float>::infinity();
    const bool wraps = edges_ == Edges::Wrap;
    const auto x = static_cast<float>(sight.centre.x);
    const auto y = static_cast<float>(sight.centre.y);
    const interest::Frame frame{.x = wraps ? torus_.confineX(x) : x,
                                .y = wraps ? torus_.confineY(y) : y,
                                .width = wraps ? static_cast<float>(torus_.width) : kEndless,
                                .height = wraps ? static_cast<float>(torus_.height) : kEndless,
                                .inner = static_cast<float>(sight.radius),
                                .outer = static_cast<float>(sight.radius + sight.hysteresis)};
    // The index finds all that floats put inside, and at times a hair more.
    const Vec2 folded{torus_.confineX(double{frame.x}), torus_.confineY(double{frame.y})};
    const double longest = sight.radius + std::max(layers_[1].appeal, 0.0F) + std::max(torus_.width, torus_.height);
    const double radius = sight.radius + (longest * 0x1p-22);
    interest::Tally near;
    for (const Layer& layer : layers_) {
        if (layer.appeal >= 0) interest::tallySquare(layer.index->layout(), folded, radius + layer.appeal, self, near);
    }

    // After the tally, which stores nothing, and so runs while the last watcher's message is still being written out.
    static_assert(sizeof(Point) == 4 * sizeof(float));
    const std::size_t room = view.size() + interest::kMostLanes;
    interest::Measures members{copies_.reserve(4 * room), copiedSlots_.reserve(room), squares_.reserve(room),
                               leavers_.reserve(room)};
    interest::measure(reinterpret_cast<const float*>(points_.data()), frame, view, members);

    // Most reviews have no newcomer or one, and for those the tallies are enough.
    strangers_.clear();
    if (near.count == members.inside.count + 1) {
        strangers_.push_back(near.sum - members.inside.sum);
    } else if (near.count != members.inside.count) {
        findStrangers(folded, radius, view, self);
    }

    newcomers_.clear();
    for (const Slot slot : strangers_) {
        const Point& point = points_[slot];
        const float dx = displacement(frame.x, point.x, frame.width, edges_);
        const float dy = displacement(frame.y, point.y, frame.height, edges_);
        const float edge = frame.inner + point.appeal;
        if (std::abs(dx) <= edge && std::abs(dy) <= edge) newcomers_.push_back({slot, (dx * dx) + (dy * dy)});
    }
    return {{members.squares, view.size()}, {members.leavers, members.leaving}, newcomers_};
}

void Interest::findStrangers(Vec2 folded, double radius, std::span<const Slot> view, Slot self) {
    constexpr double kToTheCorner = 1.41422;
    Point* points = points_.data();
    const std::uint32_t mark = ++reviews_;
    for (const Slot slot : view) points[slot].mark = mark;
    for (const Layer& layer : layers_) {
        if (layer.appeal < 0) continue;
        const double edge = radius + layer.appeal;
        layer.index->find(folded, edge * kToTheCorner, self, hits_);
        for (std::size_t hit = 0; hit < hits_.all.count; ++hit) {
            // A third of the circle is outside the square, and no branch could foresee which.
            const auto slot = static_cast<Slot>(Hits::rowIn(hits_.rowBits()[hit]));
            const bool isNear = std::max(std::abs(hits_.dx()[hit]), std::abs(hits_.dy()[hit])) <= edge;
            if (select(isNear, points[slot].mark, mark) != mark) strangers_.push_back(slot);
        }
    }
}

}  // namespace orrery
