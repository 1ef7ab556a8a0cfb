#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <orrery/engine/table.h>

#include "run/csv_file.h"

namespace orrery {

/// One value of a table's rows, as a column of a CSV file.
struct TableCell {
    std::string name;
    const AnyColumn* column = nullptr;
    std::uint32_t index = 0;
    const NamedValue* named = nullptr;

    void write(CsvRows& csv, Row row) const;
};

/// All of them, in order. In a wide column, the values that have no name of their own are COLUMN.0, COLUMN.1 and so on.
[[nodiscard]] std::vector<TableCell> cellsOf(const Table& table);

/// A row for each of the living, oldest first: the tick, if one is given, and then these cells.
void addActors(CsvFile& file, const Table& table, std::span<const TableCell> cells, const Workers& workers,
               std::optional<Tick> tick = {});

}  // namespace orrery
