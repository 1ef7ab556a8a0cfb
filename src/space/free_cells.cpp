#include <orrery/space/free_cells.h>

#include <cstring>
#include <numeric>

namespace orrery {
namespace {

constexpr Cell kBlocksAtOnce = 16;

}  // namespace

FreeCells::FreeCells(Cell cells)
    : cells_(cells),
      free_(cells),
      states_(std::size_t{(cells / kBlock) + 1} * kBlock),
      takenInBlock_((cells / kBlock) + kBlocksAtOnce),
      takenInRegion_((cells / kRegion) + 1) {}

/// The cells past the last count as free here, but come too late to be reached.
Cell FreeCells::nth(Cell rank) const {
    constexpr Cell kWord = sizeof(std::uint64_t);
    Cell cell = 0;
    const auto skip = [&](Cell length, const auto& takenFromHere) {
        for (Cell free = 0; rank >= (free = length - takenFromHere()); cell += length) rank -= free;
    };
    const auto takenIn = [&](Cell words) {
        constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;
        std::uint64_t counts = 0;  // A byte each.
        for (Cell i = 0; i < words; ++i) {
            std::uint64_t word = 0;
            std::memcpy(&word, &states_[cell + (i * kWord)], kWord);
            counts += word & kOnes;
        }
        return static_cast<Cell>((counts * kOnes) >> 56);
    };
    skip(kRegion, [&] { return takenInRegion_[cell / kRegion]; });
    skip(kBlocksAtOnce * kBlock, [&] {
        const Cell* counts = &takenInBlock_[cell / kBlock];
        return std::reduce(counts, counts + kBlocksAtOnce);
    });
    skip(kBlock, [&] { return takenInBlock_[cell / kBlock]; });
    skip(16 * kWord, [&] { return takenIn(16); });
    skip(kWord, [&] { return takenIn(1); });
    skip(1, [&] { return states_[cell] == State::Taken ? 1U : 0U; });
    return cell;
}

}  // namespace orrery
