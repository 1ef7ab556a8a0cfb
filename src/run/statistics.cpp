#include "run/statistics.h"

#include <fmt/core.h>

#include <algorithm>

#include <orrery/run/model.h>
#include <orrery/space/field.h>

namespace orrery {
namespace {

/// Reads how much a counter has grown since the last reading.
template <class Counter>
std::function<Number()> growthOf(Counter counter) {
    return [counter, last = counter()]() mutable {
        const std::uint64_t now = counter();
        return Number(now - std::exchange(last, now));
    };
}

bool hasAccounts(const Table* table) {
    return std::ranges::any_of(table->columns(), [](const auto& column) { return column->options().account; });
}

}  // namespace

double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

Statistics::Statistics(const Simulation& simulation) : simulation_(simulation) {
    const Ledger& ledger = simulation.ledger();
    if (ledger.total() > 0 || std::ranges::any_of(simulation.all<Table>(), hasAccounts)) {
        series_.push_back({Role::FreeEnergy, nullptr, "energy.free", [&ledger] { return ledger.free(); }});
        series_.push_back({Role::BoundEnergy, nullptr, "energy.bound", [&ledger] { return ledger.bound(); }});
        for (const Part* part : simulation.all()) {
            series_.push_back({Role::EnergyHeld, part, "energy", [part] { return part->energyHeld(); }});
        }
    }
    for (const Field* field : simulation.all<Field>()) {
        series_.push_back({Role::FieldTotal, field, "total", [field] { return field->total(); }});
    }
    for (const Table* table : simulation.all<Table>()) addTable(*table);
    for (const Measure& measure : simulation.measures()) {
        series_.push_back({Role::Measure, nullptr, measure.name, measure.read});
    }

    std::vector<std::string> names = header();
    std::ranges::sort(names);
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
        throw InputError(fmt::format("two columns of stats.csv would be called '{}'; rename one", *twice));
    }
}

void Statistics::addTable(const Table& table) {
    series_.push_back({Role::Count, &table, "count", [&table] { return std::uint64_t{table.count()}; }});
    for (const auto& column : table.columns()) {
        if (!column->options().averaged) continue;
        series_.push_back(
            {Role::Mean, &table, column->name(), [&table, of = column.get()] { return table.mean(*of); }});
    }
    series_.push_back({Role::Births, &table, "births", growthOf([&table] { return table.added(); })});
    series_.push_back({Role::Deaths, &table, "deaths", growthOf([&table] { return table.removed(); })});
}

std::vector<std::string> Statistics::header() const {
    std::vector<std::string> names{"tick"};
    for (const Series& series : series_) {
        if (series.inStatsCsv()) names.push_back(series.name());
    }
    return names;
}

std::span<const Number> Statistics::sample() {
    values_.clear();
    Energy held = 0;
    for (const Series& series : series_) {
        values_.push_back(series.read());
        if (series.role == Role::EnergyHeld) held += std::get<Energy>(values_.back());
    }
    // Every part has just been counted, so the audit has to count again only to name a fault.
    if (held != simulation_.ledger().bound()) simulation_.audit();
    return values_;
}

}  // namespace orrery
