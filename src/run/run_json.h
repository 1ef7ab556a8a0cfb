#pragma once

#include <orrery/run/run.h>
#include <orrery/run/timeline.h>

namespace orrery {

/// Writes, or replaces, run.json in the result's folder.
void writeRunJson(const Timeline& timeline, const RunOptions& options, const RunResult& result);

/// What a model holds, as JSON: its resolved scenario, and how many there are of each kind.
[[nodiscard]] std::string contentsAsJson(const LoadedModel& model);

/// If the request's file is a run.json, takes from it what is left open. Returns the digest that is then due, if any.
std::string adoptEarlierRun(ModelRequest& request, RunOptions& options);

/// Whether two scenarios in JSON differ in nothing but their last tick.
[[nodiscard]] bool isSameHistory(const std::string& scenario, const std::string& other);

/// Gives `result` the wall times of the run in `folder`, in proportion to the ticks that it takes over. They are in no
/// snapshot, so that equal runs have equal snapshots.
void takeUpTimes(const std::filesystem::path& folder, RunResult& result);

}  // namespace orrery
