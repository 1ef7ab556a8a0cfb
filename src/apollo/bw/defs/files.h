#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// A game's definition files, whether or not a listed type uses them. `folder` is as for Definitions::load().
namespace apollo::bw {

/// In order of path.
[[nodiscard]] std::vector<std::filesystem::path> definitionFiles(const std::filesystem::path& folder);

/// A warning, with file and line, for each tag that is ignored but is nearly one that is not.
[[nodiscard]] std::vector<std::string> misspeltTags(const std::filesystem::path& folder);

}  // namespace apollo::bw
