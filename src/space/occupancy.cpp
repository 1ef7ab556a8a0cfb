#include <orrery/space/occupancy.h>

#include <algorithm>
#include <array>

#include <orrery/engine/simd.h>

#include "engine/machine.h"
#include "space/cell_blocks.h"
#include "space/row_cells.h"

namespace orrery {

void Occupancy::build(const Bounds& bounds, const Table* table, bool counting, const Workers& workers) {
    std::uint8_t* marks = marks_.reserve(bounds.cells() + 1);
    one_ += 2;
    if (one_ == 0) {
        // Writing to them all would make a rank hold the whole world's.
        zeroAndRelease(std::as_writable_bytes(std::span(marks, bounds.cells())));
        one_ = 2;
    }
    if (table == nullptr) return;
    const RowCells cells(bounds, *table);
    const std::uint8_t one = one_;
    workers.parallelFor(table->rows(), RowCells::kGrain, [&](std::size_t first, std::size_t last, int) {
        if (!counting) {
            cells.forEach(first, last, [=](Row, Cell cell) { __atomic_store_n(marks + cell, one, __ATOMIC_RELAXED); });
        } else if (last - first == table->rows()) {
            cells.forEach(first, last, [=](Row, Cell cell) { marks[cell] = one + (marks[cell] >= one ? 1 : 0); });
        } else {
            // Whoever comes last to a shared cell finds it marked, and so leaves it at "several".
            cells.forEach(first, last, [=](Row, Cell cell) {
                if (__atomic_exchange_n(marks + cell, one, __ATOMIC_RELAXED) >= one) {
                    __atomic_store_n(marks + cell, one + 1, __ATOMIC_RELAXED);
                }
            });
        }
    });
}

void Occupancy::prefetch(std::span<const Cell> cells) const { prefetchCells(marks_.data(), cells); }

void Occupancy::sense(std::span<const Cell> cells, std::span<const Cell> homes, std::span<float> found) const {
    alignas(64) std::array<int, 256> marks;
    for (std::size_t done = 0; done < cells.size(); done += marks.size()) {
        const auto piece = cells.subspan(done, std::min(marks.size(), cells.size() - done));
        const auto compare = [&](auto leastOf) {
            forEachLane(piece.size(), [=, mark = marks.data(), out = &found[done]](std::size_t i) {
                out[i] = mark[i] >= leastOf(i) ? 1.0F : 0.0F;
            });
        };
        fetchCells(marks_.data(), piece, marks.data());
        if (homes.empty()) {
            compare([one = int{one_}](std::size_t) { return one; });
        } else {
            compare([one = int{one_}, cell = piece.data(), home = &homes[done]](std::size_t i) {
                return one + (cell[i] == home[i] ? 1 : 0);
            });
        }
    }
}

}  // namespace orrery
