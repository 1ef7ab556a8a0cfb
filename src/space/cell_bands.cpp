#include "space/cell_bands.h"

#include <algorithm>

#include <orrery/engine/simd.h>

#include "engine/bucket_sort.h"
#include "space/row_cells.h"

namespace orrery {

void CellBands::Bin::grow() {
    const std::size_t size = entries().size();
    storage_.reserve(storage_.size() + (storage_.size() / 2) + 16);
    storage_.resize(storage_.capacity());
    end_ = storage_.data() + size;
    limit_ = storage_.data() + storage_.size();
}

void CellBands::build(const Bounds& bounds, const Table& table, const Workers& workers) {
    bins_.fit(workers);
    bins_.forEach([&](std::vector<Bin>& bins) {
        bins.resize(count(bounds));
        for (Bin& bin : bins) bin.clear();
    });
    const RowCells cells(bounds, table);
    workers.parallelFor(table.rows(), RowCells::kGrain, [&](std::size_t first, std::size_t last, int worker) {
        if (count(bounds) == 1 && table.count() == table.rows()) {
            cells.forEachPiece(first, last, [&](Row start, std::span<const Cell> piece) {
                forEachLane(piece.size(), [start, cell = piece.data(),
                                           entries = bins_[worker][0].extend(piece.size())](std::size_t i) {
                    entries[i].row = start + static_cast<Row>(i);
                    entries[i].cell = cell[i];
                });
            });
            return;
        }
        cells.forEach(first, last, [bins = bins_[worker].data()](Row row, Cell cell) {
            bins[cell / kCellsPerBand].push({.row = row, .cell = cell % kCellsPerBand});
        });
    });
}

void CellBands::unmark(std::size_t band, std::span<std::uint8_t> marks) const {
    constexpr std::size_t kCellsAStore = 32;
    if (rowsIn(band) > marks.size() / kCellsAStore) {
        std::ranges::fill(marks, 0);
        return;
    }
    forEachPiece(band, [marks](std::span<const Entry> entries) {
        for (const Entry entry : entries) marks[entry.cell] = 0;
    });
}

void sortByPlace(const Bounds& bounds, Table& table, const Workers& workers) {
    // Tile by tile, so that rows which run together look at the same few cache lines of a field. Actors soon stray
    // farther than a tile, so a finer order would buy nothing.
    constexpr std::uint32_t kTileWidth = 16;
    constexpr std::uint32_t kTileHeight = 32;
    const std::uint32_t tilesAcross = (bounds.width / kTileWidth) + 1;
    const auto tileOf = [=, x = table.column<float>("x").data(), y = table.column<float>("y").data()](Row row) {
        return (static_cast<std::uint32_t>(y[row]) / kTileHeight * tilesAcross) +
               (static_cast<std::uint32_t>(x[row]) / kTileWidth);
    };
    std::vector<Row> starts((std::size_t{tilesAcross} * ((bounds.height / kTileHeight) + 1)) + 2);
    std::vector<Row> order(table.rows());
    sortIntoBuckets(table.rows(), starts, tileOf, [&](Row row, Row place) { order[place] = row; });
    table.reorder(order, workers);
}

}  // namespace orrery
