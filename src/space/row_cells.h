#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <orrery/engine/table.h>
#include <orrery/space/motion.h>

#include "engine/prefetch.h"

namespace orrery {

/// The cells of a table's rows, by its float columns "x" and "y".
class RowCells {
public:
    /// Rows that are worth handing to another thread.
    static constexpr std::size_t kGrain = 8192;

    RowCells(const Bounds& bounds, const Table& table)
        : bounds_(bounds), table_(&table), x_(table.column<float>("x").data()), y_(table.column<float>("y").data()) {}

    /// Calls `visit(first row, cells)` for pieces of the rows from `first` up to `last`, gaps included.
    template <class Visit>
    void forEachPiece(std::size_t first, std::size_t last, const Visit& visit) const {
        alignas(64) std::array<Cell, 512> cells;
        for (; first < last; first += cells.size()) {
            const std::size_t size = std::min(cells.size(), last - first);
            orrery::prefetch(x_ + first + size, size);
            orrery::prefetch(y_ + first + size, size);
            motion::cellsAt(size, bounds_, x_ + first, y_ + first, cells.data());
            visit(static_cast<Row>(first), std::span<const Cell>(cells.data(), size));
        }
    }

    /// Calls `visit(row, cell)` for the living from `first` up to `last`.
    template <class Visit>
    void forEach(std::size_t first, std::size_t last, Visit visit) const {
        forEachPiece(first, last, [&](Row row, std::span<const Cell> cells) {
            if (table_->count() == table_->rows()) {
#pragma GCC unroll 4
                for (const Cell cell : cells) visit(row++, cell);
            } else {
                for (const Cell cell : cells) {
                    if (table_->alive(row)) visit(row, cell);
                    ++row;
                }
            }
        });
    }

private:
    Bounds bounds_;
    const Table* table_;
    const float* x_;
    const float* y_;
};

}  // namespace orrery
