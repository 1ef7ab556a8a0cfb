#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/engine/workers.h>

#include "engine/open_file.h"
#include "run/csv_rows.h"

namespace orrery {

/// How far a file had been written when a snapshot was taken.
struct RowMark {
    std::uint64_t bytes = 0;
    std::uint64_t tailHash = 0;  ///< Tells whether it is still the same file.

    [[nodiscard]] static RowMark load(const Archive& archive);
    void save(Archive& archive) const;
};

/// `files` has a RowMark under each file's name. Throws InputError for a file that has lost or changed those rows.
void checkRows(const std::filesystem::path& folder, const Archive& files);

/// This rank's rows of a file that is in order of id.
struct RowsById {
    std::size_t count;
    std::size_t cells;                    ///< In a row.
    std::function<Id(std::size_t)> idOf;  ///< Rising.
    /// Several threads may call it at once.
    std::function<void(CsvRows&, std::size_t)> addCells;
};

/// A table of numbers under a header. Only whole rows reach the disk. Of several ranks only the leader has the file:
/// the others' rows get there through addById() alone.
class CsvFile {
public:
    /// Cuts the file back to its mark in `files`; with none, starts it afresh.
    CsvFile(const std::filesystem::path& path, std::span<const std::string> header, const Archive* files = nullptr,
            Peers peers = {});

    void addRow(const std::function<void(CsvRows&)>& addCells);
    /// Adds all the ranks' rows, in order.
    void addById(const RowsById& rows, const Workers& workers);
    /// On a full disk the file is cut back to what it was.
    void flush();
    /// Brings the rows so far onto the disk, and adds their mark to `files`.
    void save(Archive& files);

private:
    void flushIfFull();
    void gatherById(const RowsById& rows);
    void addInOrder(Parcels rows);

    Peers peers_;
    std::optional<OpenFile> file_;
    std::uint64_t size_ = 0;
    CsvRows pending_;
    std::vector<CsvRows> pieces_;  ///< What workers have made of a round of addById().
};

/// Lets `write` add the rows of a whole file. A reader sees the old file or the new one, never a part.
void replaceCsvFile(const std::filesystem::path& path, std::span<const std::string> header,
                    const std::function<void(CsvFile&)>& write, Peers peers = {});

}  // namespace orrery
