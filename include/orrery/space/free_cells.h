#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/engine/random.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// A set of cells in which the nth is found, and one is put in or taken out, with no branch to mispredict.
class CellRanking {
public:
    CellRanking() = default;
    /// Of those whose bit is set.
    explicit CellRanking(std::vector<std::uint64_t> bits);

    [[nodiscard]] bool built() const { return !bits_.empty(); }
    /// Puts a cell in (1) or takes it out (-1).
    void change(Cell cell, int change);
    [[nodiscard]] Cell nth(Cell rank) const;

private:
    static constexpr Cell kFanOut = 16;
    /// For each of its children, how many cells those before it have.
    using Branch = std::array<int, kFanOut>;

    std::vector<std::uint64_t> bits_;
    std::vector<std::vector<Branch>> levels_;  ///< From the words of bits_ up to one root.
};

/// Which cells of a grid are taken. A draw depends only on that, never on the order in which they were taken, so there
/// is nothing here to save.
class FreeCells {
public:
    explicit FreeCells(Cell cells = 0);

    [[nodiscard]] Cell count() const { return free_; }
    [[nodiscard]] bool isFree(Cell cell) const { return states_[cell] == State::Free; }

    /// The cell must be free.
    void take(Cell cell) {
        mark(cell, State::Taken);
        if (--free_ < cells_ / kCrowded && !ranking_.built()) [[unlikely]]
            rankCells();
    }
    /// The cell must be taken.
    void release(Cell cell) {
        mark(cell, State::Free);
        if (++free_ > 2 * cells_ / kCrowded && ranking_.built()) [[unlikely]]
            ranking_ = {};
    }

    /// Both at once.
    void move(Cell from, Cell to) {
        mark(from, State::Free);
        mark(to, State::Taken);
    }

    /// Each free cell with equal chance. There must be one.
    [[nodiscard]] Cell draw(Random& random) const { return draw(random, random.bits()); }
    /// The same, starting from random `bits` that the caller has at hand.
    [[nodiscard]] Cell draw(Random& random, std::uint64_t bits) const {
        constexpr Cell kFourFromOneDraw = 1U << 14;
        if (free_ < cells_ / kCrowded) [[unlikely]]
            return ranking_.nth(static_cast<Cell>(random.below(free_)));
        // Four guesses a round, so that the one branch usually goes the same way.
        for (;; bits = random.bits()) {
            const std::uint64_t first = guessTwice(bits);
            if (cells_ > kFourFromOneDraw) bits = random.bits();
            const std::uint64_t cell = unlessTaken(first, guessTwice(bits));
            if (states_[cell] == State::Free) [[likely]]
                return static_cast<Cell>(cell);
        }
    }

private:
    /// A mask of all ones where taken.
    enum class State : std::int8_t { Free = 0, Taken = -1 };

    /// With fewer free cells than one in so many, they are counted and not guessed.
    static constexpr Cell kCrowded = 32;

    [[nodiscard]] std::uint64_t unlessTaken(std::uint64_t cell, std::uint64_t other) const {
        return cell ^ ((cell ^ other) & static_cast<std::uint64_t>(static_cast<std::int64_t>(states_[cell])));
    }

    [[nodiscard]] std::uint64_t guessTwice(std::uint64_t& bits) const {
        const std::uint64_t first = takeBelow(bits, cells_);
        return unlessTaken(first, takeBelow(bits, cells_));
    }

    void mark(Cell cell, State state) {
        states_[cell] = state;
        if (ranking_.built()) [[unlikely]]
            ranking_.change(cell, state == State::Free ? 1 : -1);
    }
    void rankCells();

    std::uint64_t cells_;
    Cell free_;
    Buffer<State> states_;
    CellRanking ranking_;  ///< Of the free cells, while they are few.
};

}  // namespace orrery
