#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/engine/property.h>
#include <orrery/space/grid_agents.h>

namespace orrery {

class ColumnTallies;

/// What is behind a Label. For each label in use it keeps, in a byte for every cell, how many neighbours there have it.
/// A count is then one load, and a change adds a vector to each line of a neighbourhood.
class LabelTallies {
public:
    /// Beyond it, and with Capacity::Many, ColumnTallies take over.
    static constexpr int kMaxRadius = 7;
    /// Neighbours with a higher label are counted one by one.
    static constexpr std::size_t kLabels = 16;

    /// `column` is the property that it follows.
    LabelTallies(GridAgents& kind, Property<std::uint8_t>& column, Neighbourhood around);
    LabelTallies(const LabelTallies&) = delete;
    LabelTallies& operator=(const LabelTallies&) = delete;
    ~LabelTallies();

    void set(Agent agent, std::uint8_t label);
    [[noreturn]] void refuse(double label, int lowest, int highest) const;

    /// Of the kind's agents around the one in `row`, how many have this label.
    [[nodiscard]] int countAround(Row row, std::uint8_t label) const {
        if (label >= readAtOnce_ || origins_[label] == nullptr) [[unlikely]]
            return countSlowly(row, label);
        return static_cast<int>(*tallyAt(label, kind_->placeOf(row)));
    }

private:
    friend class GridAgents;

    /// Not a plain byte, because writing one would make the compiler read everything else again.
    enum class Tally : std::uint8_t {};
    static constexpr int kLeastLines = 3;
    using Line [[gnu::vector_size(16)]] = std::uint8_t;

    [[nodiscard]] Tally* tallyAt(std::uint8_t label, Coord cell) const {
        return origins_[label] + (cell.y * stride_) + cell.x;
    }

    [[nodiscard]] bool fitsLines(Coord cell, std::uint8_t label) const {
        return label < kLabels && origins_[label] != nullptr && !(wraps_ && nearSeam(cell));
    }

    /// Counts one more (1) or one fewer (-1) of this label in the cell.
    template <int Change>
    void tally(Coord cell, std::uint8_t label) {
        if (!fitsLines(cell, label)) [[unlikely]] {
            tallyOneByOne(cell, label, Change);
            return;
        }
        const std::ptrdiff_t stride = stride_;
        Tally* next = tallyAt(label, cell) + corner_;
        const auto addLine = [&](const Line& shape) {
            Line line;
            std::memcpy(&line, next, sizeof line);
            line = Change > 0 ? line + shape : line - shape;
            std::memcpy(static_cast<void*>(next), &line, sizeof line);
            next += stride;
        };
        const int lines = (2 * around_.radius) + 1;
        for (int i = 0; i < kLeastLines; ++i) addLine(shape_[i]);
        for (int i = kLeastLines; i < lines; ++i) addLine(shape_[i]);
    }

    [[nodiscard]] bool nearSeam(Coord cell) const {
        const Coord reach{around_.radius, around_.radius};
        return cell.x < reach.x || cell.y < reach.y || !kind_->grid().bounds().contains(cell + reach);
    }

    void recount();
    void relabel(Row row, std::uint8_t label);
    [[gnu::noinline]] void tallyOneByOne(Coord cell, std::uint8_t label, int change);
    [[nodiscard]] int countSlowly(Row row, std::uint8_t label) const;

    GridAgents* kind_;
    Property<std::uint8_t>* column_;
    Neighbourhood around_;
    bool wraps_;
    std::unique_ptr<ColumnTallies> columns_;  ///< Null unless they take over.
    std::size_t readAtOnce_ = 0;             ///< kLabels; but 0 on several ranks, where the halo must be checked first.
    std::ptrdiff_t stride_;                  ///< One margin serves as the east of a line and the west of the next.
    std::ptrdiff_t corner_ = 0;              ///< From a cell to the start of its neighbourhood's first Line.
    std::array<Tally*, kLabels> origins_{};  ///< Cell (0, 0) of each label that has been used.
    std::array<Buffer<Tally>, kLabels> planes_;
    Line shape_[(2 * kMaxRadius) + 1]{};  ///< 1 in each cell of the neighbourhood.
};

/// A property of agents on a grid by which their neighbours can be counted at once: a group, a state of health, alive
/// or dead. T is a bool, or an enum or number of one byte. It is written through set(). A number that T cannot
/// hold is refused with std::out_of_range.
template <class T = std::uint8_t>
    requires(sizeof(T) == 1)
class Label {
public:
    /// `around` is the neighbourhood that is counted.
    Label(GridAgents& kind, std::string name, Neighbourhood around = moore(), Record record = Record::Nothing)
        : column_(kind, std::move(name), record), tallies_(kind, column_, around) {}
    /// With the names that pictures give to the values 0, 1, ...
    Label(GridAgents& kind, std::string name, Neighbourhood around, std::vector<std::string> labels)
        : column_(kind, std::move(name), std::move(labels)), tallies_(kind, column_, around) {}

    T operator[](ConstAgent agent) const { return static_cast<T>(column_[agent]); }
    T operator[](Turn& agent) { return static_cast<T>(column_[agent]); }

    template <std::convertible_to<T> Given>
    void set(Agent agent, Given label) {
        tallies_.set(agent, byte(label));
    }
    template <std::convertible_to<T> Given>
    void set(Turn& agent, Given label) {
        column_[agent] = byte(label);
    }

    /// How many of GridAgents::neighbours() have this label.
    template <std::convertible_to<T> Given>
    [[nodiscard]] int countAround(ConstAgent agent, Given label) const {
        return tallies_.countAround(column_.rowToRead(agent), byte(label));
    }
    /// How many have the agent's own.
    [[nodiscard]] int countAlike(ConstAgent agent) const { return countAround(agent, (*this)[agent]); }

private:
    template <class Given>
    [[nodiscard]] std::uint8_t byte(Given label) const {
        if constexpr (std::is_arithmetic_v<Given> && !std::same_as<Given, T> && !std::same_as<T, bool>) {
            using Limits = std::numeric_limits<T>;
            const auto number = static_cast<double>(label);
            const bool fits = number >= Limits::min() && number <= Limits::max() && static_cast<T>(label) == number;
            if (!fits) [[unlikely]]
                tallies_.refuse(number, Limits::min(), Limits::max());
        }
        return static_cast<std::uint8_t>(static_cast<T>(label));
    }

    Property<std::uint8_t> column_;
    LabelTallies tallies_;
};

}  // namespace orrery
