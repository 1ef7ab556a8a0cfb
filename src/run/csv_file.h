#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <orrery/engine/archive.h>

#include "engine/open_file.h"

namespace orrery {

/// A user's text as one cell, which a spreadsheet will show as text.
[[nodiscard]] std::string csvText(std::string text);

/// How far a file had been written when a snapshot was taken.
struct RowMark {
    std::uint64_t bytes = 0;
    std::uint64_t tailHash = 0;  ///< Tells whether it is still the same file.

    [[nodiscard]] static RowMark load(const Archive& archive);
    void save(Archive& archive) const;
};

/// `files` has a RowMark under each file's name. Throws InputError for a file that has lost or changed those rows.
void checkRows(const std::filesystem::path& folder, const Archive& files);

/// A table of numbers under a header. Only whole rows reach the disk. Of several ranks only the leader has the file:
/// the others' rows get there through addById() alone.
class CsvFile {
public:
    /// Cuts the file back to its mark in `files`; with none, starts it afresh.
    CsvFile(const std::filesystem::path& path, std::span<const std::string> header, const Archive* files = nullptr,
            Peers peers = {});

    /// Numbers are written with the fewest digits that read back exactly.
    void add(const Number& value);
    void add(float value);
    /// Stays text in a spreadsheet.
    void addText(std::string_view text);
    void endRow();
    /// Adds a row for each of all the ranks' ids, in their order. This rank has `count`: `idOf(i)` gives them, rising,
    /// and `addCells(i)` their cells.
    void addById(std::size_t count, const std::function<Id(std::size_t)>& idOf,
                 const std::function<void(std::size_t)>& addCells);
    /// On a full disk the file is cut back to what it was.
    void flush();
    /// Brings the rows so far onto the disk, and adds their mark to `files`.
    void save(Archive& files);

private:
    void addInOrder(Parcels rows);

    Peers peers_;
    std::optional<OpenFile> file_;
    std::uint64_t size_ = 0;
    std::string pending_;
};

/// Lets `write` add the rows of a whole file. A reader sees the old file or the new one, never a part.
void replaceCsvFile(const std::filesystem::path& path, std::span<const std::string> header,
                    const std::function<void(CsvFile&)>& write, Peers peers = {});

}  // namespace orrery
