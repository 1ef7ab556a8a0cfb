#pragma once

#include <filesystem>

namespace orrery {

/// Prints what a game's definitions hold. False, with nothing printed, if `folder` is not a game's. Throws InputError.
bool checkGame(const std::filesystem::path& folder, bool asJson);

}  // namespace orrery
