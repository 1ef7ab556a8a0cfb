#include "run/table_cells.h"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

void TableCell::write(CsvFile& file, Row row) const {
    if (column->type() == ValueType::F32) {
        file.add(Column<float>(*column).values(row)[index]);
    } else {
        file.add(column->number(row, index));
    }
}

void addActors(CsvFile& file, const Table& table, std::span<const TableCell> cells, std::optional<Tick> tick) {
    const std::vector<Row> rows = table.rowsById();
    file.addById(
        rows.size(), [&](std::size_t i) { return table.ids()[rows[i]]; },
        [&](std::size_t i) {
            if (tick) file.add(Number(*tick));
            for (const TableCell& cell : cells) cell.write(file, rows[i]);
        });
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
