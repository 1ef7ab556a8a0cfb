#include <orrery/space/free_cells.h>

#include <algorithm>

namespace orrery {

FreeCells::FreeCells(Cell cells)
    : cells_(cells),
      free_(cells),
      states_(std::size_t{(cells / kBlock) + 1} * kBlock),
      takenInBlock_((cells / kBlock) + 1),
      takenInRegion_((cells / kRegion) + 1) {}

/// The cells past the last count as free here, but come too late to be reached.
Cell FreeCells::nth(Cell rank) const {
    constexpr Cell kLine = 64;
    Cell cell = 0;
    const auto skip = [&](Cell length, const auto& takenFromHere) {
        for (; rank >= length - takenFromHere(); cell += length) rank -= length - takenFromHere();
    };
    skip(kRegion, [&] { return takenInRegion_[cell / kRegion]; });
    skip(kBlock, [&] { return takenInBlock_[cell / kBlock]; });
    for (const Cell length : {kLine, Cell{1}}) {
        skip(length,
             [&] { return static_cast<Cell>(std::count(&states_[cell], &states_[cell] + length, State::Taken)); });
    }
    return cell;
}

}  // namespace orrery
