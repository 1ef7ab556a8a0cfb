#include <orrery/space/free_cells.h>

#include <bit>
#include <ranges>
#include <utility>

namespace orrery {

CellRanking::CellRanking(std::vector<std::uint64_t> bits) : bits_(std::move(bits)) {
    std::vector<int> counts;
    counts.reserve(bits_.size());
    for (const std::uint64_t word : bits_) counts.push_back(std::popcount(word));
    while (counts.size() > 1) {
        std::vector<Branch>& level = levels_.emplace_back((counts.size() + kFanOut - 1) / kFanOut);
        counts.resize(level.size() * kFanOut);
        std::vector<int> totals(level.size());
        for (std::size_t child = 0; child < counts.size(); ++child) {
            int& total = totals[child / kFanOut];
            level[child / kFanOut][child % kFanOut] = std::exchange(total, total + counts[child]);
        }
        counts = std::move(totals);
    }
}

void CellRanking::change(Cell cell, int change) {
    bits_[cell / 64] ^= std::uint64_t{1} << (cell % 64);
    Cell place = cell / 64;
    for (std::vector<Branch>& level : levels_) {
        const auto child = static_cast<int>(place % kFanOut);
        place /= kFanOut;
        Branch& before = level[place];
        // Unrolled, it would not be made into vectors.
#pragma GCC unroll 4
        for (int i = 0; i < int{kFanOut}; ++i) before[i] += i > child ? change : 0;
    }
}

Cell CellRanking::nth(Cell rank) const {
    auto left = static_cast<int>(rank);
    Cell place = 0;
    for (const auto& level : levels_ | std::views::reverse) {
        const Branch& before = level[place];
        Cell child = kFanOut - 1;
#pragma GCC unroll 4
        for (const int count : before) child -= count > left ? 1 : 0;
        left -= before[child];
        place = (place * kFanOut) + child;
    }
    std::uint64_t word = bits_[place];
    for (; left > 0; --left) word &= word - 1;
    return (place * 64) + std::countr_zero(word);
}

FreeCells::FreeCells(Cell cells) : cells_(cells), free_(cells) { states_.reserve(cells); }

void FreeCells::rankCells() {
    std::vector<std::uint64_t> bits((cells_ + 63) / 64);
    for (Cell cell = 0; cell < cells_; ++cell) bits[cell / 64] |= std::uint64_t{isFree(cell)} << (cell % 64);
    ranking_ = CellRanking(std::move(bits));
}

}  // namespace orrery
