#pragma once

#include <cstdint>
#include <string>

#include <orrery/run/run.h>

// Numbers and results as people read them, in the terminal and in the report.

namespace orrery {

/// 1,234,567
[[nodiscard]] std::string grouped(std::uint64_t count);
/// 1.23M, 45.6k, 0.25
[[nodiscard]] std::string compact(double value, int digits = 3);
/// 40 ms, 2.5 s, 3 min 20 s, 2 h 05 min
[[nodiscard]] std::string timeSpan(double seconds);
/// "Completed 3,000 ticks"
[[nodiscard]] std::string howItEnded(const RunResult& result);
/// Its message, in plain words if memory ran out.
[[nodiscard]] std::string causeOf(const std::exception& failure);
/// "from 4,096" or "extinct at tick 812"
[[nodiscard]] std::string fateOf(const Population& population);
/// "256 × 256 cells", or nothing for a simulation without an area.
[[nodiscard]] std::string sizeOf(const Simulation& simulation);

}  // namespace orrery
