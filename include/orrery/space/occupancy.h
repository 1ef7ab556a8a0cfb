#pragma once

#include <cstdint>
#include <span>

#include <orrery/engine/buffer.h>
#include <orrery/engine/table.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// Which cells held a row of a table when it was last built, in one byte a cell. Workers may read it.
class Occupancy {
public:
    /// Of the table's float columns "x" and "y". `counting` also tells one row from several, which sense() needs to
    /// leave the asker out, and costs more.
    void build(const Bounds& bounds, const Table* table, bool counting, const Workers& workers);

    /// One more, after build(): a row of another rank.
    void add(Cell cell) { marks_[cell] = one_ + (marks_[cell] >= one_ ? 1 : 0); }

    /// 1 for each cell that holds a row, else 0; also 0 for the number `bounds.cells()`. If the askers are themselves
    /// rows of the table, `homes` are their own cells, where it takes another row to give 1.
    void sense(std::span<const Cell> cells, std::span<const Cell> homes, std::span<float> found) const;

    /// Starts to bring these cells into the cache.
    void prefetch(std::span<const Cell> cells) const;

private:
    Buffer<std::uint8_t> marks_;
    /// A cell with one row is marked so, and with several one higher. It rises with each build, which saves clearing.
    std::uint8_t one_ = 0;
};

}  // namespace orrery
