#pragma once

#include <cstdint>
#include <vector>

#include <orrery/engine/random.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// Which cells of a grid are taken. A draw depends only on that, never on the order in which they were taken, so there
/// is nothing here to save.
class FreeCells {
public:
    explicit FreeCells(Cell cells = 0);

    [[nodiscard]] Cell count() const { return free_; }
    [[nodiscard]] bool isFree(Cell cell) const { return states_[cell] == State::Free; }

    /// The cell must be free.
    void take(Cell cell) {
        mark(cell, State::Taken, 1);
        --free_;
    }
    /// The cell must be taken.
    void release(Cell cell) {
        mark(cell, State::Free, ~Cell{0});
        ++free_;
    }

    /// Both at once.
    void move(Cell from, Cell to) {
        mark(from, State::Free, ~Cell{0});
        mark(to, State::Taken, 1);
    }

    /// Each free cell with equal chance. There must be one.
    [[nodiscard]] Cell draw(Random& random) const { return draw(random, random.bits()); }
    /// The same, starting from random `bits` that the caller has at hand.
    [[nodiscard]] Cell draw(Random& random, std::uint64_t bits) const {
        constexpr Cell kCrowded = 32;
        constexpr Cell kFourFromOneDraw = 1U << 14;
        if (free_ < cells_ / kCrowded) [[unlikely]]
            return nth(static_cast<Cell>(random.below(free_)));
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

    static constexpr Cell kBlock = 1U << 11;
    static constexpr Cell kRegion = 1U << 20;

    [[nodiscard]] std::uint64_t unlessTaken(std::uint64_t cell, std::uint64_t other) const {
        return cell ^ ((cell ^ other) & static_cast<std::uint64_t>(static_cast<std::int64_t>(states_[cell])));
    }

    [[nodiscard]] std::uint64_t guessTwice(std::uint64_t& bits) const {
        const std::uint64_t first = takeBelow(bits, cells_);
        return unlessTaken(first, takeBelow(bits, cells_));
    }

    void mark(Cell cell, State state, Cell change) {
        states_[cell] = state;
        if (cells_ <= kBlock) return;
        takenInBlock_[cell / kBlock] += change;
        if (cells_ > kRegion) takenInRegion_[cell / kRegion] += change;
    }

    [[nodiscard]] Cell nth(Cell rank) const;

    std::uint64_t cells_;
    Cell free_;
    std::vector<State> states_;
    std::vector<Cell> takenInBlock_;  ///< These two are kept only if there is more than one.
    std::vector<Cell> takenInRegion_;
};

}  // namespace orrery
