#include "run/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include <orrery/run/model.h>
#include <orrery/space/field.h>

namespace orrery {
namespace {

bool hasAccounts(const Table* table) {
    return std::ranges::any_of(table->columns(), [](const auto& column) { return column->options().account; });
}

/// A statistic of the living, which has no value when there are none.
std::function<Number()> overTheLiving(const Table& table, std::function<double()> read) {
    return [&table, read = std::move(read)] {
        return table.countAll() == 0 ? std::numeric_limits<double>::quiet_NaN() : read();
    };
}

}  // namespace

double toDouble(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

bool isMissing(const Number& number) { return std::isnan(toDouble(number)); }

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
    series_.push_back({Role::Count, &table, "count", [&table] { return table.countAll(); }});
    for (const auto& column : table.columns()) {
        if (!column->options().averaged) continue;
        series_.push_back({Role::Mean, &table, column->name(),
                           overTheLiving(table, [&table, of = column.get()] { return table.mean(*of); })});
    }
    for (const NamedValue& value : table.namedValues()) {
        const auto last = std::make_shared<Table::Moments>();
        series_.push_back({Role::NamedMean, &table, value.name + ".mean", overTheLiving(table, [&table, value, last] {
                               return (*last = table.moments(value)).mean;
                           })});
        series_.push_back({Role::NamedDeviation, &table, value.name + ".sd",
                           overTheLiving(table, [last] { return last->deviation; })});
    }
    const auto arrivals = std::ranges::find(simulation_.measures(), &table, &Measure::countsArrivalsIn);
    addCounter(Role::Births, &table, "births",
               [&table, arrived = arrivals != simulation_.measures().end() ? arrivals->read : nullptr] {
                   // A measure is of the whole world, and the ranks' counts are summed.
                   return table.added() - (arrived && table.peers().leads() ? std::get<std::uint64_t>(arrived()) : 0);
               });
    addCounter(Role::Deaths, &table, "deaths", [&table] { return table.removed(); });
    for (const Toll& toll : table.tolls()) {
        addCounter(Role::DeathsByCause, &table, "deaths." + toll.cause,
                   [&table, n = &toll - table.tolls().data()] { return table.tolls()[n].count; });
    }
}

void Statistics::addCounter(Role role, const Part* part, std::string quantity,
                            const std::function<std::uint64_t()>& read) {
    const auto readAll = [part, read] { return part->peers().sum(read()); };
    series_.push_back({role, part, std::move(quantity), readAll, readAll()});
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
    for (Series& series : series_) {
        values_.push_back(series.read());
        // The sign of 0.0 / 0.0 means nothing, and depends on the processor.
        if (auto* real = std::get_if<double>(&values_.back()); real != nullptr && std::isnan(*real))
            *real = std::abs(*real);
        if (series.counted) {
            auto& count = std::get<std::uint64_t>(values_.back());
            count -= std::exchange(*series.counted, count);
            series.sum += count;
        }
        if (series.role == Role::EnergyHeld) held += std::get<Energy>(values_.back());
    }
    // Every part has just been counted, so the audit has to count again only to name a fault.
    if (held != simulation_.ledger().bound()) simulation_.audit();
    return values_;
}

void Statistics::resample() {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        Series& series = series_[i];
        if (!series.counted) continue;
        *series.counted -= std::get<std::uint64_t>(values_[i]);
        series.sum -= std::get<std::uint64_t>(values_[i]);
    }
    sample();
}

std::vector<std::pair<std::string, Number>> Statistics::lastRow() const {
    std::vector<std::pair<std::string, Number>> row;
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (series_[i].inStatsCsv()) row.emplace_back(series_[i].name(), values_[i]);
    }
    return row;
}

std::vector<std::pair<std::string, Number>> Statistics::sums() const {
    std::vector<std::pair<std::string, Number>> sums;
    for (const Series& series : series_) {
        if (series.counted) sums.emplace_back(series.name(), series.sum);
    }
    return sums;
}

std::string Statistics::allNames() const {
    std::string names;
    for (const Series& series : series_) names += series.name() + '\n';
    return names;
}

void Statistics::save(Archive& archive) const {
    archive.put("names", allNames());
    Archive& counted = archive.addGroup("counted");
    Archive& summed = archive.addGroup("summed");
    for (const Series& series : series_) {
        if (series.counted) counted.put(series.name(), *series.counted);
        if (series.sum > 0) summed.put(series.name(), series.sum);
    }
    Archive& last = archive.addGroup("last");
    for (std::size_t i = 0; i < values_.size(); ++i) {
        std::visit([&](auto value) { last.put(std::to_string(i), value); }, values_[i]);
    }
}

void Statistics::load(const Archive& archive) {
    // A table that a model adds in the course of a run has no columns, but is there from the start once it is loaded.
    const std::string names = '\n' + archive.get<std::string>("names");
    std::erase_if(series_, [&](const Series& series) {
        const auto* table = dynamic_cast<const Table*>(series.part);
        return table != nullptr && names.find('\n' + table->name() + ".count\n") == std::string::npos;
    });
    if (names != '\n' + allNames()) {
        const auto isNew = [&](const Series& series) {
            return names.find('\n' + series.name() + '\n') == std::string::npos;
        };
        const auto added = std::ranges::find_if(series_, isNew);
        throw ArchiveError(
            fmt::format("the model's statistics are not the columns that stats.csv has so far: {}",
                        added != series_.end() ? fmt::format("'{}' is new", added->name()) : "one has gone or moved"));
    }
    values_.clear();
    const Archive& last = archive.group("last");
    for (Series& series : series_) {
        if (series.counted) archive.group("counted").get(series.name(), *series.counted);
        if (archive.hasGroup("summed") && archive.group("summed").has(series.name())) {
            archive.group("summed").get(series.name(), series.sum);
        }
        const std::string name = std::to_string(values_.size());
        switch (last.type(name)) {
            case ValueType::U64: values_.emplace_back(last.get<std::uint64_t>(name)); break;
            case ValueType::I64: values_.emplace_back(last.get<std::int64_t>(name)); break;
            default: values_.emplace_back(last.get<double>(name));
        }
    }
}

}  // namespace orrery
