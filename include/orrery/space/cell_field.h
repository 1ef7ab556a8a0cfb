#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include <orrery/engine/buffer.h>
#include <orrery/engine/column.h>
#include <orrery/engine/property.h>
#include <orrery/engine/vec2.h>
#include <orrery/space/field.h>
#include <orrery/space/grid.h>

namespace orrery {

/// The state of a CellField, as code that does not know the model sees it.
class CellValues final : public Field {
public:
    /// `territory` is null unless the model is spread over ranks.
    CellValues(std::string name, Bounds bounds, ValueType type, Territory* territory = nullptr);

    [[nodiscard]] ValueType type() const { return type_; }
    /// Cell by cell. They never move.
    [[nodiscard]] std::span<std::byte> bytes() const { return {values_.data(), size_}; }

    [[nodiscard]] Number total() const override;
    [[nodiscard]] double ceiling() const override;
    void read(Cell first, std::span<double> values) const override;
    [[nodiscard]] std::vector<std::span<std::byte>> planes() override { return {bytes()}; }
    [[nodiscard]] std::uint64_t digest() const override;
    void save(Archive& archive) const override;
    void load(const Archive& archive) override;

    /// In a model that is spread, a rank has all the cells at first, and its own lines only after this.
    void split();
    /// Sequential code runs on all ranks alike, so each first fetches what it reads: one cell, or all.
    [[nodiscard]] std::byte* fetch(Cell cell, const Extent& space);
    void fetchAll(const Extent& space);

    /// Runs `change`, in which each rank changes only its own lines.
    void changeOwnLines(const std::function<void()>& change);
    /// Calls `draftLine(y, draws, values)` for each line, as a simultaneous update, and then takes the values over.
    void update(Model& model, const std::function<void(std::uint32_t, const Draws&, std::byte*)>& draftLine);

    /// For floats and doubles: see CellField.
    void diffuse(double share, Neighbourhood around, const Workers& workers);
    void decay(double share, const Workers& workers);

private:
    template <class Visit>
    decltype(auto) withValues(const Visit& visit) const;
    void requireShare(double share) const;
    void forEachLine(const Workers& workers, const std::function<void(std::uint32_t)>& visit) const;
    [[nodiscard]] std::span<std::byte> draftOf(std::uint32_t line) const;
    void takeOverDrafts(const Workers& workers) const;
    [[nodiscard, gnu::noinline]] std::byte* fetchOutsideRules(Cell cell, const Extent& space);
    void borrow(const std::vector<Cell>& cells);

    bool isSplit_ = false;
    bool wasFetched_ = false;  ///< Whether code may hold a span of all the cells.
    /// The cells that all ranks have fetched, with the bits of those that another owns.
    std::unordered_map<Cell, std::uint64_t> loans_;
    std::uint64_t round_ = 0;  ///< Of claims or events, that the loans are for.
    ValueType type_;
    std::size_t cellBytes_;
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
          state_(&space.model().simulation().add<CellValues>(std::move(name), space.bounds(), valueTypeOf<T>(),
                                                             space.territory())),
          values_(reinterpret_cast<T*>(state_->bytes().data()), space.bounds().cells()) {
        space.show(*state_);
        space.noteField(state_->bytes().data(), sizeof(T));
    }

    /// Reads a cell, also during a simultaneous update. Beyond a wall, a Coord throws std::out_of_range and a Vec2
    /// gives the cell at the wall.
    [[nodiscard]] T at(Coord cell) const { return valueOf(cellUnder(cell)); }
    [[nodiscard]] T at(Vec2 place) const { return valueOf(cellUnder(place)); }

    /// For changing.
    T& operator[](Coord cell) { return toChange(cellUnder(cell)); }
    T& operator[](Vec2 place) { return toChange(cellUnder(place)); }

    /// Every cell, by its number: `for (auto& value : field.cells())`.
    [[nodiscard]] std::span<T> cells() {
        space_->model().requireSequential();
        state_->fetchAll(*space_);
        return values_;
    }
    [[nodiscard]] std::span<const T> values() const {
        state_->fetchAll(*space_);
        return values_;
    }

    /// Gives every cell the value `rule(Coord, Random&)`, all at once and on every core. The rule reads the model as it
    /// was, and changes nothing.
    template <class Rule>
    void update(const Rule& rule) {
        state_->update(
            space_->model(), [&rule, width = space_->width()](std::uint32_t y, const Draws& draws, std::byte* line) {
                for (int x = 0; x < width; ++x) {
                    Random random = draws.of((Id{y} << 32) + x);
                    reinterpret_cast<T*>(line)[x] = static_cast<T>(rule(Coord{x, static_cast<int>(y)}, random));
                }
            });
    }

    /// Each agent of a kind, oldest first, adds to the cell under it: a number, or its value of a property.
    template <class Kind>
    void deposit(const Kind& kind, T amount) {
        depositEach(kind, [amount](ConstAgent) { return amount; });
    }
    template <class Kind, class Amount>
    void deposit(const Kind& kind, const Property<Amount>& amount) {
        depositEach(kind, [&amount](ConstAgent agent) { return static_cast<T>(amount[agent]); });
    }

    [[nodiscard]] double total() const {
        space_->model().requireTogether("a field's total");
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
    [[nodiscard]] T& valueOf(Cell cell) const {
        if (space_->territory() != nullptr) [[unlikely]] {
            if (!space_->isAtHand(cell)) return *reinterpret_cast<T*>(state_->fetch(cell, *space_));
        }
        return values_[cell];
    }

    [[nodiscard]] T& toChange(Cell cell) {
        space_->model().requireSequential();
        return valueOf(cell);
    }

    template <class Kind, class AmountOf>
    void depositEach(const Kind& kind, const AmountOf& amountOf) {
        space_->model().requireSequential();
        space_->model().requireTogether("deposit()");
        state_->changeOwnLines([&] {
            if (space_->territory() == nullptr) {
                for (const Agent agent : kind) values_[cellUnder(kind.position(agent))] += amountOf(agent);
                return;
            }
            const Lines own = state_->ownLines();
            for (const Row row : kind.table().rowsById()) {
                const Cell cell = cellUnder(kind.position(kind.at(row)));
                if (own.contains(space_->cell(cell).y)) values_[cell] += amountOf(kind.at(row));
            }
        });
    }

    [[nodiscard]] Cell cellUnder(Coord cell) const { return space_->number(cell); }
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
