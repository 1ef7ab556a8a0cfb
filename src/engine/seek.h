#pragma once

#include <algorithm>

#include <orrery/engine/table.h>

namespace orrery {

/// The row of one id that is looked for again and again, or kNoRow. Rows seldom move, so `lastSeen` usually has it;
/// Table::find() would slow every birth and death from then on.
[[nodiscard]] inline Row seekRow(const Table& table, Id id, Row lastSeen = 0) {
    const std::span<const Id> ids = table.ids();
    if (lastSeen < ids.size() && ids[lastSeen] == id) return lastSeen;
    const auto found = std::ranges::find(ids, id);
    return found == ids.end() ? kNoRow : static_cast<Row>(found - ids.begin());
}

}  // namespace orrery
