#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/engine/simulation.h>

namespace orrery {

/// What a series tells, which decides how it is plotted.
enum class Role : std::uint8_t {
    FreeEnergy,
    BoundEnergy,
    FieldTotal,
    Count,
    Mean,
    NamedMean,
    NamedDeviation,  ///< Follows its mean.
    Births,
    Deaths,
    DeathsByCause,
    Measure,
    EnergyHeld
};

/// One number of each recorded row.
struct Series {
    Role role;
    const Part* part;      ///< The table or field that it is about, if any.
    std::string quantity;  ///< "count" in "grazer.count".
    std::function<Number()> read;
    /// For a counter, of which a row has the growth since the row before: what it read then.
    std::optional<std::uint64_t> counted{};
    std::uint64_t sum = 0;  ///< Of a counter's rows.

    [[nodiscard]] std::string name() const { return part ? part->name() + '.' + quantity : quantity; }
    /// What each part holds is for the audit and the report.
    [[nodiscard]] bool inStatsCsv() const { return role != Role::EnergyHeld; }
};

[[nodiscard]] double toDouble(const Number& number);
/// A statistic with no value, such as the mean of nobody, is NaN, and an empty cell in a file.
[[nodiscard]] bool isMissing(const Number& number);

/// All that is recorded about a simulation as a whole, found from its parts.
class Statistics {
public:
    /// Throws InputError if two columns would have one name.
    explicit Statistics(const Simulation& simulation);

    [[nodiscard]] std::span<const Series> series() const { return series_; }
    /// Of stats.csv.
    [[nodiscard]] std::vector<std::string> header() const;

    /// A value for each series, valid until the next call. Throws std::logic_error if energy is not conserved.
    std::span<const Number> sample();
    /// Takes the last sample again: its counters go on from the one before it.
    void resample();
    /// The last sample's columns of stats.csv.
    [[nodiscard]] std::vector<std::pair<std::string, Number>> lastRow() const;
    /// The counters, summed over all samples.
    [[nodiscard]] std::vector<std::pair<std::string, Number>> sums() const;

    void save(Archive& archive) const;
    /// Throws ArchiveError unless the series are the saved ones.
    void load(const Archive& archive);

private:
    void addTable(const Table& table);
    void addCounter(Role role, const Part* part, std::string quantity, const std::function<std::uint64_t()>& read);
    [[nodiscard]] std::string allNames() const;

    const Simulation& simulation_;
    std::vector<Series> series_;
    std::vector<Number> values_;
};

}  // namespace orrery
