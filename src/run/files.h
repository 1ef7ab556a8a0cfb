#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include <orrery/engine/peers.h>

namespace orrery {

/// A letter, digit, '-' or '_' of ASCII: safe in a file name, and in a key without quotes.
[[nodiscard]] bool isPlainLetter(char letter);

/// A user's name as part of a file name. Different names stay different.
[[nodiscard]] std::string safeFileName(std::string_view name);

[[nodiscard]] std::string recordFileName(std::string_view kind);

/// Throws InputError.
[[nodiscard]] std::string readFile(const std::filesystem::path& file, std::size_t maxBytes);

/// Makes `out`, or with none a new folder under runs/. Throws InputError.
/// Of several ranks, the leader makes it and tells the others.
[[nodiscard]] std::filesystem::path makeOutFolder(const std::filesystem::path& out, std::string_view name,
                                                  const Peers& peers = {});

/// A reader sees the old file or the new one, never a part. Throws std::system_error.
void replaceFile(const std::filesystem::path& file, std::string_view contents);

}  // namespace orrery
