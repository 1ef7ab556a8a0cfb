#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include <orrery/run/run.h>
#include <orrery/run/timeline.h>

#include "run/lineage.h"
#include "run/recorder.h"
#include "run/run_folder.h"

namespace orrery {

/// One run, from its first row or a snapshot to its report. Call one of the three ways to run, once.
class Runner {
public:
    /// Throws InputError, and writes nothing.
    Runner(Timeline timeline, RunOptions options);

    /// In a new folder.
    RunResult start();
    /// In a folder that the caller has locked: from what a snapshot holds of the runner, or with none from the start.
    RunResult resume(const std::filesystem::path& folder, std::optional<Archive> snapshot);
    /// In a new folder, with the statistics that the run in `from` had at its snapshot.
    RunResult fork(const std::filesystem::path& from, Archive snapshot);

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] Simulation& simulation() const { return timeline_.simulation(); }

    void makeFolder();
    void takeUp(const Archive& saved);
    RunResult runToEnd();
    void advanceToEnd();
    void makeDueChanges();
    void record(Clock::time_point start);
    std::uint64_t takeCensus();
    [[nodiscard]] Ending ending(std::uint64_t living) const;
    [[nodiscard]] bool isKept(Tick tick) const { return options_.keepEvery && tick % *options_.keepEvery == 0; }
    void saveSnapshot();
    void describe() const;

    Timeline timeline_;
    RunOptions options_;
    std::optional<FolderLock> lock_;
    std::vector<Table*> tables_;
    std::unique_ptr<Recorder> recorder_;
    std::optional<Lineage> lineage_;
    RunResult result_;
    std::optional<Tick> savedAt_;
};

}  // namespace orrery
