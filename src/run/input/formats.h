#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "run/input/document.h"

// TOML and JSON as one tree. Everything here throws InputError.

namespace orrery {

inline constexpr std::size_t kMaxScenarioBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxRunJsonBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxLineBytes = 10000;
inline constexpr std::size_t kMaxNesting = 32;
inline constexpr std::size_t kMaxEntries = 1000;  ///< In one table or list.

/// Keeps the order of the file, and notes each value's line in `origins`.
[[nodiscard]] Json parseToml(std::string_view text, const std::string& file, Origins& origins);

/// `file` is for refusals.
[[nodiscard]] Json parseJson(const std::string& text, const std::filesystem::path& file);

[[nodiscard]] bool namesRunJson(const std::filesystem::path& file);
/// A table that has a `scenario`.
[[nodiscard]] Json readRunJson(const std::filesystem::path& file);

/// Splits KEY=VALUE. A value that is not TOML is text, since a shell removes its quotes.
[[nodiscard]] Json parseSetting(const std::string& setting, KeyPath& key);

}  // namespace orrery
