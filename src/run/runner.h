#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include <orrery/run/live_run.h>

#include "run/lineage.h"
#include "run/recorder.h"
#include "run/run_folder.h"

namespace orrery {

/// One run, from its first row or a snapshot to its report. Call one of the three ways to run, once.
class Runner final : private LiveRun {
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

    [[nodiscard]] const Timeline& timeline() const override { return timeline_; }
    [[nodiscard]] const RunResult& result() const override { return result_; }
    [[nodiscard]] const History& history() const override { return recorder_->history(); }
    void change(std::vector<std::string> settings) override;
    void setTicks(Tick ticks) override;
    void keepSnapshot() override;
    void relayBirths(TableObserver* observer) override;

    /// Only their leader touches the folder, except that all write to a snapshot.
    [[nodiscard]] const Peers& peers() const { return simulation().peers(); }

    void makeFolder();
    void takeUp(const Archive& saved);
    RunResult runToEnd();
    void advanceToEnd();
    void makeDueChanges();
    void record(Clock::time_point start);
    std::uint64_t takeCensus();
    [[nodiscard]] Ending ending(std::uint64_t living) const;
    [[nodiscard]] Ending steerOrEnd(std::uint64_t living);
    void saveSnapshot();
    void replaceSnapshot();
    void describe() const;
    void writeReport() const;

    Timeline timeline_;
    RunOptions options_;
    std::optional<FolderLock> lock_;
    std::shared_ptr<Simulation> replaced_;  ///< During a change, and for the report if that fails.
    std::vector<Table*> tables_;
    std::unique_ptr<Recorder> recorder_;
    std::optional<Lineage> lineage_;
    RunResult result_;
    std::optional<Tick> savedAt_;
};

}  // namespace orrery
