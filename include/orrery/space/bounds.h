#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <orrery/engine/hash.h>
#include <orrery/engine/part.h>

namespace orrery {

enum class Edges : std::uint8_t { Wrap, Wall };

/// A unit square, numbered y × width + x.
using Cell = std::uint32_t;

/// A cell by its column and line.
struct Coord {
    int x = 0;
    int y = 0;

    friend constexpr Coord operator+(Coord a, Coord b) { return {a.x + b.x, a.y + b.y}; }
    bool operator==(const Coord&) const = default;
};

/// The largest value below `limit`, which is positive.
template <std::floating_point Real>
[[nodiscard]] Real justBelow(Real limit) {
    return limit * (1 - (std::numeric_limits<Real>::epsilon() / 2));
}

/// Brings a coordinate into 0 ≤ value < extent: around the torus, or up against the wall. What is not finite gives a
/// place inside too.
template <std::floating_point Real>
[[nodiscard]] Real confine(Real value, Real extent, Edges edges) {
    if (value >= 0 && value < extent) return value;
    if (edges == Edges::Wall) return value >= extent ? justBelow(extent) : 0;
    if (!(value >= -extent && value < 2 * extent)) value = std::fmod(value, extent);
    if (value < 0) value += extent;
    if (value >= extent) value -= extent;  // Also where a hair below zero has just rounded up to the extent.
    return value >= 0 ? value : 0;
}

/// The shortest way from one confined coordinate to another.
template <std::floating_point Real>
[[nodiscard]] Real displacement(Real from, Real to, Real extent, Edges edges) {
    const Real straight = to - from;
    if (edges == Edges::Wall) return straight;
    return straight - (straight > extent / 2 ? extent : 0) + (straight < -extent / 2 ? extent : 0);
}

/// The size of a world in cells, and what its edges do. x points east and y north.
struct Bounds {
    /// At this side a float still places an actor to 1/256 of a cell.
    static constexpr std::uint32_t kMaxSide = 1U << 16;
    static constexpr std::uint64_t kMaxCells = 1U << 30;

    std::uint32_t width = 1;
    std::uint32_t height = 1;
    Edges edges = Edges::Wrap;

    [[nodiscard]] std::uint64_t cells() const { return std::uint64_t{width} * height; }

    [[nodiscard]] bool valid() const {
        return cells() > 0 && cells() <= kMaxCells && std::max(width, height) <= kMaxSide;
    }

    template <std::floating_point Real>
    [[nodiscard]] Real confineX(Real x) const {
        return confine(x, static_cast<Real>(width), edges);
    }

    template <std::floating_point Real>
    [[nodiscard]] Real confineY(Real y) const {
        return confine(y, static_cast<Real>(height), edges);
    }

    /// Of a confined position.
    template <std::floating_point Real>
    [[nodiscard]] Cell cellAt(Real x, Real y) const {
        return (static_cast<Cell>(y) * width) + static_cast<Cell>(x);
    }

    [[nodiscard]] bool contains(Coord cell) const {
        return static_cast<std::uint32_t>(cell.x) < width && static_cast<std::uint32_t>(cell.y) < height;
    }

    /// Of a cell that it contains.
    [[nodiscard]] Cell cellAt(Coord cell) const {
        return (static_cast<Cell>(cell.y) * width) + static_cast<Cell>(cell.x);
    }

    bool operator==(const Bounds&) const = default;
};

/// Whole lines of cells, from `first` up to `last`.
struct Lines {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    [[nodiscard]] std::uint32_t size() const { return last - first; }
    [[nodiscard]] bool contains(std::uint32_t line) const { return line >= first && line < last; }

    /// Their stretch of something that has the same number of items for every line.
    template <class T>
    [[nodiscard]] std::span<T> of(std::span<T> whole, const Bounds& bounds) const {
        const std::size_t items = whole.size() / bounds.height;
        return whole.subspan(first * items, size() * items);
    }
};

class Territory;

/// Tells whoever draws a simulation what the "x" and "y" columns of its tables range over.
class Area : public Part {
public:
    /// One of a model's spaces, with the tables and fields that lie in it.
    struct Map {
        Bounds bounds;
        std::vector<const Part*> parts{};
    };

    explicit Area(Bounds bounds) : Part("(area)"), bounds_(bounds) {}

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// With none, everything lies within bounds(). They are for drawing, and no part of the state.
    [[nodiscard]] std::vector<Map>& maps() { return maps_; }

    [[nodiscard]] std::uint64_t digest() const override {
        return combine(combine(bounds_.width, bounds_.height), static_cast<std::uint64_t>(bounds_.edges));
    }
    void save(Archive& archive) const override;
    /// Refuses another size. The edges may change.
    void load(const Archive& archive) override;

private:
    friend class Territory;

    Bounds bounds_;
    std::vector<Map> maps_;
    std::shared_ptr<Territory> territory_;
};

}  // namespace orrery
