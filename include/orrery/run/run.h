#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/run/model.h>

namespace orrery {

struct RunOptions {
    std::filesystem::path out{};        ///< New or empty. If there is none, a new folder under `runs/`.
    std::optional<Tick> every{};        ///< Ticks between recorded rows.
    std::vector<std::string> record{};  ///< Each KIND.COLUMN, to be written for every actor.
    /// Asked before each tick, with the ticks done; false interrupts the run.
    std::function<bool(Tick)> keepGoing{};
};

enum class Ending : std::uint8_t {
    Unfinished,   ///< Still running, or killed.
    Completed,    ///< It reached its planned tick.
    Finished,     ///< The model called Simulation::finish().
    Extinct,      ///< Everyone has died.
    Interrupted,  ///< By RunOptions::keepGoing.
    Failed,       ///< A tick threw, the audit failed or a file could not be written.
};

/// As run.json spells it.
[[nodiscard]] std::string_view toString(Ending ending);

struct Population {
    std::string kind;
    Row founders = 0;
    Row count = 0;
    std::optional<Tick> extinctAt;
};

struct RunResult {
    std::filesystem::path folder;
    Ending ending = Ending::Unfinished;
    std::string reason;  ///< Why it finished or failed.
    Tick ticks = 0;
    std::uint64_t actorTicks = 0;  ///< The living at the start of each tick, summed.
    double seconds = 0;            ///< Wall time inside ticks.
    double recordingSeconds = 0;   ///< Wall time spent on the recorded rows.
    std::string digest;            ///< Of the final state, in hex.
    std::vector<Population> populations;
};

/// Throws InputError if `out` is anything but new or an empty folder. Call it to find out before a long build.
void checkOutFolder(const std::filesystem::path& out);

/// Runs a model to its end, and leaves a folder with stats.csv, run.json and report.html.
/// Throws InputError before it writes anything. After any other exception the folder holds the rows up to then.
RunResult run(const LoadedModel& model, const RunOptions& options);

/// What an earlier run.json says besides its scenario.
struct EarlierRun {
    RunOptions options;                 ///< Its `every` and `record`.
    std::optional<Tick> interruptedAt;  ///< Where a repeat has to stop to reach the same digest.
    std::string digest;
};

/// Nothing if `file` is not named as JSON. Throws InputError if it is, but is no run.json.
[[nodiscard]] std::optional<EarlierRun> readEarlierRun(const std::filesystem::path& file);

}  // namespace orrery
