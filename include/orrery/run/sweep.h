#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <orrery/run/run.h>

namespace orrery {

struct SweepProgress {
    std::uint64_t runs = 0;     ///< In this shard.
    std::uint64_t earlier = 0;  ///< Of them, found done at the start.
    std::uint64_t done = 0;     ///< The earlier and the failed included.
    std::uint64_t failed = 0;
    std::uint64_t extinct = 0;
};

struct SweepRequest {
    static constexpr std::uint64_t kMaxRuns = 1'000'000;

    /// What all runs share. Its seed is where theirs come from, and its threads are shared among them.
    ModelRequest model{};
    /// For each run; `out` is the sweep's folder, and keepGoing is not used.
    RunOptions run{};
    /// Instead of a file: a run to fork, or a sweep whose every run is forked.
    std::filesystem::path from{};
    std::optional<Tick> at{};  ///< The tick of a kept snapshot to fork; by default, each run's last.

    std::vector<std::string> vary{};  ///< Each KEY=A,B,... or KEY=FROM:TO:STEP; every combination is run.
    std::filesystem::path design{};   ///< A CSV file with keys as its header, and a row for each condition.
    std::uint64_t replicates = 1;
    std::string shard{};  ///< I/N: only every Nth run, from the Ith.

    Peers peers{};  ///< The runs are dealt to them in turn. Until the end, progress is of this rank's.

    /// Called on the calling thread, about ten times a second; false interrupts the sweep.
    std::function<bool(const SweepProgress&)> keepGoing{};
};

struct SweepResult {
    SweepProgress progress;
    bool interrupted = false;
    std::string firstFailure;
};

/// Runs every condition on all cores, each in a folder of its own, and keeps runs.csv and report.html up to date.
/// The same request continues a sweep that was cut short. Throws InputError before it writes anything; a run that
/// fails keeps its row.
SweepResult sweep(const ModelLoader& loader, const SweepRequest& request);

}  // namespace orrery
