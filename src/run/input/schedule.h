#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "run/input/document.h"

// A scenario's [[schedule]]. Everything here throws InputError.

namespace orrery {

/// In order of tick, and then of the file.
[[nodiscard]] std::vector<Change> readSchedule(const Document& document);
[[nodiscard]] Json scheduleAsJson(std::span<const Change> schedule);

/// Refuses keys that are about a run as a whole, and what run.json could not hold.
void checkChange(const Change& change);
[[noreturn]] void refuseChange(const Change& change, std::string_view problem);

}  // namespace orrery
