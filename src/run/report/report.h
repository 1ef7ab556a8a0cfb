#pragma once

#include <string>

#include <orrery/run/run.h>
#include <orrery/run/timeline.h>

#include "run/history.h"

namespace orrery {

/// One page of HTML that needs no other file and runs no script.
[[nodiscard]] std::string reportPage(const Timeline& timeline, const std::filesystem::path& forkedFrom,
                                     const RunResult& result, const History& history);

}  // namespace orrery
