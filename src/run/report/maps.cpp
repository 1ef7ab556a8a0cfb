#include "run/report/maps.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "run/report/palette.h"
#include "run/statistics.h"

namespace orrery {
namespace {

void addToMap(WorldMap& map, const Part* part) {
    const auto* table = dynamic_cast<const Table*>(part);
    if (table != nullptr && table->findColumn("x") && table->findColumn("y")) map.tables.push_back(table);
    if (const auto* field = dynamic_cast<const Field*>(part)) map.fields.push_back(field);
}

}  // namespace

std::vector<WorldMap> mapsOf(const Simulation& simulation) {
    std::vector<WorldMap> maps;
    if (const std::vector<Area*> areas = simulation.all<Area>(); areas.empty()) {
        const std::vector<Field*> fields = simulation.all<Field>();
        if (!fields.empty()) maps.push_back({fields[0]->bounds(), {fields.begin(), fields.end()}});
    } else if (areas[0]->maps().empty()) {
        maps.push_back({areas[0]->bounds()});
        for (const Part* part : simulation.all()) addToMap(maps[0], part);
    } else {
        for (const Area::Map& space : areas[0]->maps()) {
            maps.push_back({space.bounds});
            for (const Part* part : space.parts) addToMap(maps.back(), part);
        }
    }
    std::erase_if(maps, [](const WorldMap& map) { return map.fields.empty() && map.tables.empty(); });
    return maps;
}

bool mayHoldGroups(const AnyColumn& column) {
    // These tell who, where or how old a row is, and have few values only by chance.
    constexpr std::array<std::string_view, 8> kNoGroups{"id", "x", "y", "node", "age", "span", "birth", "cost"};
    const ColumnOptions& options = column.options();
    const bool whole = column.type() != ValueType::F32 && column.type() != ValueType::F64;
    return whole && options.width == 1 && !options.averaged && !options.account &&
           std::ranges::count(kNoGroups, column.name()) == 0;
}

Grouping groupingOf(const Table& table) {
    for (const auto& column : table.columns()) {
        if (!mayHoldGroups(*column)) continue;
        std::set<double> values;
        for (Row row = 0; row < table.rows() && values.size() <= kKindColours.size(); ++row) {
            if (table.alive(row)) values.insert(toDouble(column->number(row)));
        }
        const std::vector<double> own(values.begin(), values.end());
        for (const double value : table.peers().gatherAll<double>(own)) values.insert(value);
        if (values.size() >= 2 && values.size() <= kKindColours.size()) {
            return {column.get(), {values.begin(), values.end()}};
        }
    }
    return {};
}

}  // namespace orrery
