#pragma once

#include <orrery/engine/table.h>

namespace orrery {

/// Totals of a column over the living among the first `rows` of each rank's table.
struct ColumnTotals {
    [[nodiscard]] Number sum(std::uint32_t index) const;
    /// `living` is of all ranks.
    [[nodiscard]] double mean(std::uint64_t living) const;
    /// The greatest or the least, NaN apart; 0 if there is none.
    [[nodiscard]] Number extreme(bool greatest) const;

    const Table* table;
    const AnyColumn* column;
    Row rows;
};

}  // namespace orrery
