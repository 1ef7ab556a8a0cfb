#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/csv_file.h"
#include "run/history.h"
#include "run/statistics.h"
#include "run/table_cells.h"

namespace orrery {

inline constexpr const char* kStatsFile = "stats.csv";

/// Writes a run's rows: stats.csv, and a record-KIND.csv for each kind that has recorded columns.
class Recorder {
public:
    /// `record` holds KIND.COLUMN, or a COLUMN of the kind before it. Throws InputError, and writes nothing.
    Recorder(const Simulation& simulation, std::span<const std::string> record);

    /// Goes on from where saveFiles() found the files; with no `files`, starts them afresh.
    void open(const std::filesystem::path& folder, const Archive* files = nullptr);
    /// Records the present tick, unless it has been.
    void record();
    void flush();

    /// What it remembers of the rows so far. A snapshot holds it, and so does a change, which makes a new recorder.
    void save(Archive& archive) const;
    void load(const Archive& archive);
    void saveFiles(Archive& files);

    [[nodiscard]] const Statistics& statistics() const { return statistics_; }
    [[nodiscard]] const History& history() const { return history_; }

private:
    struct ActorLog {
        const Table* table = nullptr;
        std::vector<TableCell> cells;
        std::optional<CsvFile> file;
    };

    /// `name` is a column's or a named value's.
    void choose(const Table& table, const std::string& name);

    const Simulation& simulation_;
    Statistics statistics_;
    History history_;
    std::optional<CsvFile> stats_;
    std::deque<ActorLog> logs_;
    std::optional<Tick> recorded_;
};

}  // namespace orrery
