#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <orrery/engine/buffer.h>
#include <orrery/engine/column.h>
#include <orrery/engine/vec2.h>
#include <orrery/space/field.h>
#include <orrery/space/grid.h>

namespace orrery {

/// The state of a CellField, as code that does not know the model sees it.
class CellValues final : public Field {
public:
    CellValues(std::string name, Bounds bounds, ValueType type);

    [[nodiscard]] ValueType type() const { return type_; }
    /// Cell by cell. They never move.
    [[nodiscard]] std::span<std::byte> bytes() const { return {values_.data(), size_}; }

    [[nodiscard]] Number total() const override;
    [[nodiscard]] double ceiling() const override;
    void read(Cell first, std::span<double> values) const override;
    [[nodiscard]] std::uint64_t digest() const override { return hashBytes(0, bytes()); }
    void save(Archive& archive) const override { archive.lendBytes("values", type_, bytes()); }
    void load(const Archive& archive) override { archive.fillBytes("values", type_, bytes()); }

    /// For floats and doubles: see CellField.
    void diffuse(double share, Neighbourhood around, const Workers& workers);
    void decay(double share, const Workers& workers);

private:
    template <class Visit>
    decltype(auto) withValues(const Visit& visit) const;
    void requireShare(double share) const;

    ValueType type_;
    std::size_t size_;
    Bytes values_;
    Bytes next_;
};

/// A number in every cell of a grid, or every unit square of a plane: grass, heat, scent. It starts at zero. A run
/// records its total and draws it.
template <class T>
    requires std::is_arithmetic_v<T>
class CellField {
public:
    CellField(const Extent& space, std::string name)
        : space_(&space),
          state_(&space.model().simulation().add<CellValues>(std::move(name), space.bounds(), valueTypeOf<T>())),
          values_(reinterpret_cast<T*>(state_->bytes().data()), space.bounds().cells()) {
        space.show(*state_);
        space.noteField(state_->bytes().data(), sizeof(T));
    }

    /// Reads a cell, also during a simultaneous update. Beyond a wall, a Coord throws std::out_of_range and a Vec2
    /// gives the cell at the wall.
    [[nodiscard]] T at(Coord cell) const { return values_[space_->number(cell)]; }
    [[nodiscard]] T at(Vec2 place) const { return values_[cellUnder(place)]; }

    /// For changing.
    T& operator[](Coord cell) { return cells()[space_->number(cell)]; }
    T& operator[](Vec2 place) { return cells()[cellUnder(place)]; }

    /// Every cell, by its number: `for (auto& value : field.cells())`.
    [[nodiscard]] std::span<T> cells() {
        space_->model().requireSequential();
        return values_;
    }
    [[nodiscard]] std::span<const T> values() const { return values_; }

    [[nodiscard]] double total() const {
        return std::visit([](auto sum) { return static_cast<double>(sum); }, state_->total());
    }

    /// Each cell gives this share of its value, from 0 to 1, evenly to its neighbours at radius 1. A wall reflects, so
    /// the total stays the same up to rounding.
    void diffuse(double share, Neighbourhood around = moore())
        requires std::floating_point<T>
    {
        state_->diffuse(share, around, workers());
    }

    /// Each cell loses this share of its value, from 0 to 1.
    void decay(double share)
        requires std::floating_point<T>
    {
        state_->decay(share, workers());
    }

private:
    [[nodiscard]] Cell cellUnder(Vec2 place) const {
        const Bounds& bounds = space_->bounds();
        return bounds.cellAt(bounds.confineX(place.x), bounds.confineY(place.y));
    }

    [[nodiscard]] const Workers& workers() const {
        space_->model().requireSequential();
        return space_->model().simulation().workers();
    }

    const Extent* space_;
    CellValues* state_;
    std::span<T> values_;
};

}  // namespace orrery
