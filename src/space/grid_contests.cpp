// With Capacity::One, which of the moves and births of a simultaneous update get the cell that they want.

#include <orrery/space/grid_agents.h>

#include <algorithm>

#include <orrery/space/territory.h>

namespace orrery {
namespace {

struct CellBid {
    static constexpr Row kMove = 0;

    std::uint64_t lot;
    Row nth;  ///< An agent's move comes first, and then its births from 1 on.
    Row row;  ///< kNoRow for another rank's.
    Cell cell;
};

}  // namespace

void GridAgents::contestSites(Row rows, std::vector<Birth>& births, const Draws& ranks) {
    if (grid_->capacity() == Capacity::Many) return;
    const auto lotOf = [&](Row row) { return ranks.rank(table().ids()[row]); };
    std::vector<CellBid> bids;
    for (Row row = 0; row < rows; ++row) {
        const Coord cell{x_.drafts()[row], y_.drafts()[row]};
        if (cell != placeOf(row)) bids.push_back({lotOf(row), CellBid::kMove, row, grid_->number(cell)});
    }
    for (Row nth = 0; const auto& [parent, cell] : births) bids.push_back({lotOf(parent), ++nth, parent, cell});
    if (const Territory* territory = grid_->territory()) {
        // Whoever wants a cell has looked at it, and so is among its watchers. All are packed before any arrives.
        territory->showToWatchers(
            bids, [&](const CellBid& bid) { return grid_->cell(bid.cell).y; },
            [](const CellBid& bid, Parcel& parcel) {
                parcel.put(bid.lot);
                parcel.put(bid.cell);
            },
            [&](Parcel& parcel) { bids.push_back({parcel.take<std::uint64_t>(), 0, kNoRow, parcel.take<Cell>()}); });
    }

    // Every one of these cells is free. Winners hold theirs until all have had their turn.
    FreeCells& free = grid_->free_;
    std::ranges::sort(bids, {}, [](const CellBid& bid) { return (Wide{bid.lot} << 32) | bid.nth; });
    std::vector<Cell> won;
    for (const auto& [lot, nth, row, cell] : bids) {
        if (free.isFree(cell)) {
            free.take(won.emplace_back(cell));
        } else if (row != kNoRow && nth == CellBid::kMove) {
            x_.drafts()[row] = x_.values()[row];
            y_.drafts()[row] = y_.values()[row];
        } else if (row != kNoRow) {
            births[nth - 1].parent = kNoRow;
        }
    }
    for (const Cell cell : won) free.release(cell);
    std::erase_if(births, [](const Birth& birth) { return birth.parent == kNoRow; });
}

}  // namespace orrery
