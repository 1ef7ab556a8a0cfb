#pragma once

#include <vector>

#include "run/report/chart.h"

namespace orrery {

/// The charts that have something to say about this run.
[[nodiscard]] std::vector<Chart> chooseCharts(const Simulation& simulation, const History& history);

}  // namespace orrery
