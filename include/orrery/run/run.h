#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <orrery/run/model.h>

namespace orrery {

/// Who is in lineage.csv.
enum class LineageScope : std::uint8_t {
    None,       ///< There is no such file.
    Ancestors,  ///< The living and their ancestors.
    All,        ///< Everyone who has lived, so memory grows with every birth.
};

class LiveRun;

struct RunOptions {
    std::filesystem::path out{};        ///< New or empty. If there is none, a new folder under `runs/`.
    std::optional<Tick> every{};        ///< Ticks between recorded rows.
    std::vector<std::string> record{};  ///< Each KIND.COLUMN, to be written for every actor.
    /// Asked before each tick, with the ticks done; false interrupts the run.
    std::function<bool(Tick)> keepGoing{};
    std::optional<Tick> keepEvery{};  ///< Keeps the snapshot of every such tick, besides the last one.
    std::chrono::milliseconds saveInterval = std::chrono::minutes(3);  ///< The most work that a crash can cost.
    /// Is shown the model before the first tick, and again whenever a change has built it afresh.
    std::function<void(const LoadedModel&)> onModel{};
    LineageScope lineage = LineageScope::None;  ///< Never changes the digest.
    /// Is given the run between any two ticks, for as long as it likes, and once more when the run is over.
    std::function<void(LiveRun&)> steer{};
    std::vector<Tick> keepAt{};          ///< Keeps the snapshots of these ticks too.
    std::filesystem::path forkedFrom{};  ///< The snapshot, for run.json and the report. forkRun() sets it.

    [[nodiscard]] bool keeps(Tick tick) const;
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
    std::uint64_t seed = 0;
    std::vector<std::pair<std::string, Number>> statistics;  ///< The last row of stats.csv, without its tick.
    std::vector<std::pair<std::string, Number>> sums;        ///< Of its columns of births and deaths, over all rows.
    std::string whyNotSaved;                                 ///< Empty if the run can be resumed.
};

/// Throws InputError if `out` is anything but new or an empty folder. Call it to find out before a long build.
void checkOutFolder(const std::filesystem::path& out);

/// Runs a model to its end, and leaves a folder with stats.csv, run.json, report.html and a snapshot.
/// Throws InputError before it writes anything. After any other exception the folder holds the rows up to then.
/// Runs in different folders may go on side by side on different threads; so may resumeRun() and forkRun().
RunResult run(LoadedModel model, const RunOptions& options);

struct ResumeRequest {
    std::filesystem::path folder;
    std::optional<Tick> ticks{};  ///< The tick to end at; by default, the planned one.
    int threads = 0;
    Peers peers{};  ///< Any number, whatever saved it.
};

/// Continues a run in place from its last snapshot, or from its start if it was killed before the first. A run that is
/// over stays as it is. Of `hooks`, only keepGoing, saveInterval, onModel and steer count.
/// Throws as run() does.
RunResult resumeRun(const ModelLoader& loader, const ResumeRequest& request, const RunOptions& hooks = {});

struct ForkRequest {
    std::filesystem::path from;
    std::optional<Tick> at{};  ///< The tick of a kept snapshot; by default, the last.
    std::vector<std::string> settings{};
    std::optional<std::uint64_t> seed{};
    /// The tick to end at. By default the planned one, or, if that has been reached, twice the present tick.
    std::optional<Tick> ticks{};
    int threads = 0;
    Peers peers{};
};

/// Starts a new run from another's snapshot, and with its statistics so far. What `options` leaves open is as in the
/// other run, which is only read. Throws as run() does.
RunResult forkRun(const ModelLoader& loader, const ForkRequest& request, RunOptions options);

/// The ticks of the snapshots in a run's folder, in order.
[[nodiscard]] std::vector<Tick> snapshotTicks(const std::filesystem::path& folder);

/// What an earlier run.json says.
struct EarlierRun {
    RunOptions options;                 ///< Its `every`, `keepEvery`, `keepAt`, `record`, `lineage` and `forkedFrom`.
    std::optional<Tick> interruptedAt;  ///< Where a repeat has to stop to reach the same digest.
    std::string digest;
    std::string scenario;  ///< JSON.
    Tick plannedTicks = 0;
    std::vector<std::filesystem::path> inputs;  ///< Within its folder.
    std::string whyNotSaved;
};

/// Nothing if `file` is not named as JSON. Throws InputError if it is, but is no run.json.
[[nodiscard]] std::optional<EarlierRun> readEarlierRun(const std::filesystem::path& file);

}  // namespace orrery
