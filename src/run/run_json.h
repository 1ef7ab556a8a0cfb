#pragma once

#include <orrery/run/run.h>

namespace orrery {

/// Writes, or replaces, run.json in the result's folder.
void writeRunJson(const LoadedModel& model, const RunOptions& options, const RunResult& result);

/// What a model holds, as JSON: its resolved scenario, and how many there are of each kind.
[[nodiscard]] std::string contentsAsJson(const LoadedModel& model);

}  // namespace orrery
