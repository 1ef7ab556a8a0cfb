#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace orrery {

/// A file descriptor. Every call throws std::system_error with the path. Threads may read and write at once.
class OpenFile {
public:
    /// `flags` are those of open(2).
    OpenFile(std::filesystem::path path, int flags);
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint64_t size() const;

    void read(std::uint64_t offset, std::span<std::byte> bytes) const;
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
    void cut(std::uint64_t size) const;
    /// Returns once the contents are on the disk.
    void sync() const;

private:
    [[noreturn]] void fail(std::string_view action) const;

    std::filesystem::path path_;
    int descriptor_;
};

/// The next contents of a file, under the name FILE.part until commit(). A reader sees the old file or the new one.
class DraftFile : public OpenFile {
public:
    explicit DraftFile(const std::filesystem::path& file);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    /// Returns once the contents and the name are on the disk.
    void commit();

private:
    std::filesystem::path file_;
    bool committed_ = false;
};

}  // namespace orrery
