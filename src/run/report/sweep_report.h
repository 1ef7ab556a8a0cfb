#pragma once

#include <cstdint>
#include <string>

#include "run/sweep/folder.h"

namespace orrery {

/// A page with each last statistic's mean and 95% confidence interval, by condition. `rows` may be fewer than `runs`.
[[nodiscard]] std::string sweepPage(const std::string& name, const SweepRows& rows, std::uint64_t runs);

}  // namespace orrery
