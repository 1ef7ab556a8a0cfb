#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <orrery/engine/table.h>
#include <orrery/space/motion.h>

namespace orrery {

/// The cells of a table's rows, by its float columns "x" and "y".
class RowCells {
public:
    /// Rows that are worth handing to another thread.
    static constexpr std::size_t kGrain = 8192;

    RowCells(const Bounds& bounds, const Table& table)
        : bounds_(bounds), table_(&table), x_(table.column<float>("x").data()), y_(table.column<float>("y").data()) {}

    /// Calls `visit(row, cell)` for the living from `first` up to `last`.
    template <class Visit>
    void forEach(std::size_t first, std::size_t last, Visit visit) const {
        alignas(64) std::array<Cell, 512> cells;
        for (; first < last; first += cells.size()) {
            const auto size = static_cast<Row>(std::min(cells.size(), last - first));
            const auto start = static_cast<Row>(first);
            motion::cellsAt(size, bounds_, x_ + first, y_ + first, cells.data());
            if (table_->count() == table_->rows()) {
#pragma GCC unroll 4
                for (Row i = 0; i < size; ++i) visit(start + i, cells[i]);
            } else {
                for (Row i = 0; i < size; ++i) {
                    if (table_->alive(start + i)) visit(start + i, cells[i]);
                }
            }
        }
    }

private:
    Bounds bounds_;
    const Table* table_;
    const float* x_;
    const float* y_;
};

}  // namespace orrery
