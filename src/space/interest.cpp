#include <orrery/space/interest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/in_batches.h"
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
    std::uint64_t* strangers = strangers_.reserve(near.count + interest::kMostLanes);
    std::size_t count = 0;
    if (near.count == members.inside.count + 1) {
        strangers[count++] = near.sum - members.inside.sum;
    } else if (near.count != members.inside.count) {
        for (const Layer& layer : layers_) {
            if (layer.appeal < 0) continue;
            count +=
                interest::listSquare(layer.index->layout(), folded, radius + layer.appeal, self, strangers + count);
        }
        count = dropMembers({strangers, count}, view);
    }

    Newcomer* const newcomers = newcomers_.reserve(count);
    Newcomer* end = newcomers;
    for (const Slot slot : std::span(strangers, count)) {
        const Point& point = points_[slot];
        const float dx = displacement(frame.x, point.x, frame.width, edges_);
        const float dy = displacement(frame.y, point.y, frame.height, edges_);
        const float edge = frame.inner + point.appeal;
        if (std::abs(dx) <= edge && std::abs(dy) <= edge) *end++ = {slot, (dx * dx) + (dy * dy)};
    }
    return {{members.squares, view.size()}, {members.leavers, members.leaving}, {newcomers, end}};
}

std::size_t Interest::dropMembers(std::span<std::uint64_t> slots, std::span<const Slot> view) {
    Point* points = points_.data();
    const std::uint32_t mark = ++reviews_;
    inBatches(
        view.size(), [=](std::size_t n) { return view[n]; }, [=](std::size_t, Slot slot) { points[slot].mark = mark; });
    std::size_t kept = 0;
    inBatches(
        slots.size(), [=](std::size_t n) { return std::pair(slots[n], points[slots[n]].mark != mark); },
        [&](std::size_t, std::pair<std::uint64_t, bool> found) {
            // No branch could foresee who is a stranger.
            slots[kept] = found.first;
            kept += found.second ? 1 : 0;
        });
    return kept;
}

}  // namespace orrery
