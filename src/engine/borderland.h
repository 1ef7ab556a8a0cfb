#pragma once

#include <span>
#include <vector>

#include <orrery/engine/table.h>

namespace orrery {

/// How a space deals the agents in it to the ranks. Every rank makes the calls that talk, together.
class Borderland {
public:
    virtual ~Borderland() = default;

    /// Whether the table's rows have a place in it.
    [[nodiscard]] virtual bool holds(const Table& table) const = 0;
    [[nodiscard]] virtual Table::Homes homesOf(const Table& table) const = 0;
    /// The living rows that belong to another rank, in order.
    [[nodiscard]] virtual std::vector<Row> foreignRows(const Table& table) const;

    /// Rules are about to run.
    virtual void openHalo() {}
    /// Appends copies of the others' rows that are in sight.
    virtual void addGhosts(Table& /*table*/) const {}
    /// Whether a rule on any rank has looked beyond the halo. If so, the next one is wide enough for that.
    [[nodiscard]] virtual bool wasTooNarrow() { return false; }

    /// A tick has ended, or the tables are `fresh` from set-up or a snapshot. Returns whether it has moved the borders.
    virtual bool rebalance(std::span<Table* const> /*tables*/, bool /*fresh*/) { return false; }
};

}  // namespace orrery
