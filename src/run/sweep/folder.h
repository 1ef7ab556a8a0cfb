#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

/// Named cells, in order.
using Cells = std::vector<std::pair<std::string, std::string>>;

/// One line of runs.csv.
struct SweepRow {
    Cells labels;   ///< Which condition it belongs to: the varied keys, after those of the sweep it was forked from.
    Cells outcome;  ///< Its replicate, seed, digest and ending.
    Cells statistics;

    /// Empty if there is no such cell.
    [[nodiscard]] std::string outcomeOf(const std::string& name) const;
    [[nodiscard]] std::string ending() const { return outcomeOf("ending"); }
};

/// By number, from 1.
using SweepRows = std::map<std::uint64_t, SweepRow>;

/// The names in one part of the rows, in the order first seen.
[[nodiscard]] std::vector<std::string> namesIn(const SweepRows& rows, Cells SweepRow::* part);

/// A sweep on disk. Each run's row is a file of its own, so any number of processes can share the folder, and folders
/// of shards can be copied together.
class SweepFolder {
public:
    /// Makes the folder, unless it holds a sweep with just this plan. Throws InputError if it holds anything else.
    SweepFolder(std::filesystem::path path, const Cells& plan, std::uint64_t runs);
    SweepFolder(const SweepFolder&) = delete;
    SweepFolder& operator=(const SweepFolder&) = delete;
    ~SweepFolder();

    /// Throws InputError unless it is new, empty or a sweep's.
    static void check(const std::filesystem::path& path);

    /// The folders and rows of a whole sweep; nothing if `path` is no sweep's. Throws InputError if it is unfinished.
    [[nodiscard]] static std::optional<std::vector<std::pair<std::filesystem::path, SweepRow>>> readFinished(
        const std::filesystem::path& path);

    [[nodiscard]] std::filesystem::path folderOf(std::uint64_t run) const { return folderOf(path_, run, runs_); }

    /// False if another process is at this run. It stays ours until release().
    [[nodiscard]] bool claim(std::uint64_t run) const;
    void release(std::uint64_t run) const;

    [[nodiscard]] std::optional<SweepRow> read(std::uint64_t run) const { return readRow(folderOf(run)); }
    void write(std::uint64_t run, const SweepRow& row) const;

    /// Writes runs.csv and report.html from all the rows on disk.
    void summarise(const std::string& name) const;

private:
    [[nodiscard]] static std::filesystem::path folderOf(const std::filesystem::path& path, std::uint64_t run,
                                                        std::uint64_t runs);
    [[nodiscard]] static std::optional<SweepRow> readRow(const std::filesystem::path& folder);
    bool lock(std::uint64_t byte, int command, int type) const;

    std::filesystem::path path_;
    std::uint64_t runs_;
    int locks_ = -1;  ///< A file whose Nth byte is locked while run N goes on, and byte 0 during a summary.
};

}  // namespace orrery
