#include "run/table_cells.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/prefetch.h"

namespace orrery {

void TableCell::write(CsvRows& csv, Row row) const {
    if (column->type() == ValueType::F32) {
        csv.add(Column<float>(*column).values(row)[index]);
    } else {
        csv.add(column->number(row, index));
    }
}

void addActors(CsvFile& file, const Table& table, std::span<const TableCell> cells, const Workers& workers,
               std::optional<Tick> tick) {
    const std::vector<Row> rows = table.rowsById();
    const auto addCells = [&](CsvRows& csv, std::size_t i) {
        // In order of id, each row lies far from the last.
        constexpr std::size_t kFetchAhead = 8;
        const Row later = rows[std::min(i + kFetchAhead, rows.size() - 1)];
        if (tick) csv.add(Number(*tick));
        for (const TableCell& cell : cells) {
            if (cell.index == 0) prefetch(cell.column->bytes(later), cell.column->rowBytes());
            cell.write(csv, rows[i]);
        }
    };
    file.addById({rows.size(), cells.size(), [&](std::size_t i) { return table.ids()[rows[i]]; }, addCells}, workers);
}

std::vector<TableCell> cellsOf(const Table& table) {
    std::vector<TableCell> cells;
    for (const auto& column : table.columns()) {
        const std::uint32_t width = column->options().width;
        for (std::uint32_t index = 0, unnamed = 0; index < width; ++index) {
            const auto named = std::ranges::find_if(table.namedValues(), [&](const NamedValue& value) {
                return &value.column.any() == column.get() && value.index == index;
            });
            if (named != table.namedValues().end()) {
                cells.push_back({named->name, column.get(), index, &*named});
            } else {
                const std::string& name = column->name();
                cells.push_back({width == 1 ? name : fmt::format("{}.{}", name, unnamed++), column.get(), index});
            }
        }
    }
    return cells;
}

}  // namespace orrery
