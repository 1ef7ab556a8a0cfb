#pragma once

#include <span>
#include <vector>

#include <orrery/engine/table.h>

namespace orrery {

/// What a Model that is spread over ranks needs of its space. Every rank makes the calls that talk, together.
class Borderland {
public:
    virtual ~Borderland() = default;

    /// Whether the table's rows have a place in it.
    [[nodiscard]] virtual bool holds(const Table& table) const = 0;
    /// The living rows that lie in another rank's part, in order.
    [[nodiscard]] virtual std::vector<Row> foreignRows(const Table& table) const = 0;

    /// Adds copies of the others' rows that are in sight, and fetches the fields there.
    virtual void openHalo(std::span<Table* const> tables) = 0;
    /// Whether a rule on any rank has looked beyond the halo. If so, the next one is wide enough for that.
    [[nodiscard]] virtual bool wasTooNarrow() = 0;

    /// Sends each row to the rank in whose part it lies; first it may move the borders.
    virtual void sendHome(std::span<Table* const> tables, bool mayBalance) = 0;
    /// Keeps only this rank's lines of the fields.
    virtual void splitFields() = 0;
};

}  // namespace orrery
