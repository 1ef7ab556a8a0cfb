#include "space/cell_bands.h"

#include <numeric>

#include "space/row_cells.h"

namespace orrery {

void CellBands::Bin::grow() {
    const std::size_t size = storage_.size();
    storage_.reserve(size + (size / 2) + 16);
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
        cells.forEach(first, last, [bins = bins_[worker].data()](Row row, Cell cell) {
            bins[cell / kCellsPerBand].push({.row = row, .cell = cell % kCellsPerBand});
        });
    });
}

void sortByPlace(const Bounds& bounds, Table& table, const Workers& workers) {
    // Actors soon stray farther than this, so a finer order would buy nothing.
    constexpr Cell kCellsPerKey = 1024;
    const RowCells cells(bounds, table);
    std::vector<Row> starts((bounds.cells() / kCellsPerKey) + 1);
    cells.forEach(0, table.rows(), [&](Row, Cell cell) { ++starts[cell / kCellsPerKey]; });
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Row{0});
    std::vector<Row> order(table.rows());
    cells.forEach(0, table.rows(), [&](Row row, Cell cell) { order[starts[cell / kCellsPerKey]++] = row; });
    table.reorder(order, workers);
}

}  // namespace orrery
