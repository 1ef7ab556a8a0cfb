#pragma once

#include <filesystem>

namespace orrery {

/// Loads a shared library for good, and returns the address of its `entry`; null unless it has that and `version`, a
/// function that names the Orrery it was built for. Throws std::runtime_error if it cannot be loaded, or that is
/// another.
[[nodiscard]] void* findInPlugin(const std::filesystem::path& file, const char* version, const char* entry);

}  // namespace orrery
