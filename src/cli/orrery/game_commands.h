#pragma once

#include "cli/app/program.h"

namespace orrery {

/// `serve` and `check` for a game's folder, `console`, and `new --game`.
[[nodiscard]] GameCommands gameCommands();

}  // namespace orrery
