#pragma once

#include <string>
#include <string_view>

#include "cli/app/program.h"

namespace orrery {

/// What ends the `--help` of a command; that of the whole program for an empty name.
[[nodiscard]] std::string exampleOf(const Program& program, std::string_view command);

}  // namespace orrery
