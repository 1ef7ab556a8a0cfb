#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace orrery {

/// A letter, digit, '-' or '_' of ASCII: safe in a file name, and in a key without quotes.
[[nodiscard]] bool isPlainLetter(char letter);

/// A user's name as part of a file name. Different names stay different.
[[nodiscard]] std::string safeFileName(std::string_view name);

/// Throws InputError.
[[nodiscard]] std::string readFile(const std::filesystem::path& file, std::size_t maxBytes);

/// Makes `out`, or with none a new folder under runs/. Throws InputError.
[[nodiscard]] std::filesystem::path makeOutFolder(const std::filesystem::path& out, std::string_view name);

/// A reader sees the old file or the new one, never a part. Throws std::system_error.
void replaceFile(const std::filesystem::path& file, std::string_view contents);

/// A new file that only grows, by whole pieces. Throws std::system_error, also if the file exists.
class GrowingFile {
public:
    explicit GrowingFile(std::filesystem::path path);
    GrowingFile(const GrowingFile&) = delete;
    GrowingFile& operator=(const GrowingFile&) = delete;
    ~GrowingFile();

    /// On a full disk the file is cut back to what it was.
    void append(std::string_view piece);

private:
    std::filesystem::path path_;
    int descriptor_;
    std::uint64_t size_ = 0;
};

}  // namespace orrery
