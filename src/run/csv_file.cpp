#include "run/csv_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include <orrery/engine/hash.h>
#include <orrery/run/model.h>

#include "run/files.h"

namespace orrery {
namespace {

std::uint64_t hashOfTail(const OpenFile& file, std::uint64_t end) {
    std::array<std::byte, 4096> room;
    const std::span tail = std::span(room).first(std::min<std::uint64_t>(end, room.size()));
    file.read(end - tail.size(), tail);
    return hashBytes(0, tail);
}

}  // namespace

RowMark RowMark::load(const Archive& archive) {
    return {archive.get<std::uint64_t>("bytes"), archive.get<std::uint64_t>("tail_hash")};
}

void RowMark::save(Archive& archive) const {
    archive.put("bytes", bytes);
    archive.put("tail_hash", tailHash);
}

void checkRows(const std::filesystem::path& folder, const Archive& files) {
    for (const std::string& name : files.groupNames()) {
        if (name.find('/') != std::string::npos) files.refuse("a file is not within the run's folder");
        const RowMark mark = RowMark::load(files.group(name));
        try {
            const OpenFile file(folder / name, O_RDONLY);
            if (file.size() >= mark.bytes && hashOfTail(file, mark.bytes) == mark.tailHash) continue;
        } catch (const std::system_error& error) {
            throw InputError(error.what());
        }
        throw InputError(
            fmt::format("{}: has been cut or edited since the run wrote it, so it cannot be continued; "
                        "running {} again gives it back",
                        (folder / name).string(), (folder / "run.json").string()));
    }
}

CsvFile::CsvFile(const std::filesystem::path& path, std::span<const std::string> header, const Archive* files,
                 Peers peers)
    : peers_(peers) {
    if (!peers.leads()) return;
    file_.emplace(path, O_RDWR | O_CREAT);
    const std::string fileName = path.filename().string();
    if (files != nullptr && files->hasGroup(fileName)) size_ = RowMark::load(files->group(fileName)).bytes;
    if (file_->size() != size_) file_->cut(size_);
    if (size_ > 0) return;
    for (const std::string& name : header) pending_.addText(name);
    pending_.endRow();
}

void CsvFile::addRow(const std::function<void(CsvRows&)>& addCells) {
    addCells(pending_);
    pending_.endRow();
    flushIfFull();
}

void CsvFile::flushIfFull() {
    constexpr std::size_t kMostPending = 1 << 18;
    if (pending_.text().size() > kMostPending) flush();
}

void CsvFile::addById(const RowsById& rows, const Workers& workers) {
    if (peers_.several()) {
        gatherById(rows);
        return;
    }
    constexpr std::size_t kCellsAPiece = 8192;
    const std::size_t rowsAPiece = 1 + (kCellsAPiece / rows.cells);
    pieces_.resize(8 * static_cast<std::size_t>(workers.count()));
    for (std::size_t done = 0; done < rows.count; done += pieces_.size() * rowsAPiece) {
        const std::size_t round = std::min(rows.count - done, pieces_.size() * rowsAPiece);
        workers.parallelFor(round, rowsAPiece, [&](std::size_t first, std::size_t last, int) {
            CsvRows piece = std::move(pieces_[first / rowsAPiece]);  // Out of its neighbours' cache line.
            for (std::size_t row = first; row < last; ++row, piece.endRow()) rows.addCells(piece, done + row);
            pieces_[first / rowsAPiece] = std::move(piece);
        });
        for (CsvRows& piece : pieces_) {
            pending_.append(piece.text());
            piece.clear();
            flushIfFull();
        }
    }
}

void CsvFile::gatherById(const RowsById& rows) {
    // In rounds, so that the leader never holds more than a few rows of each rank.
    constexpr std::size_t kRowsARound = 1024;
    CsvRows row;
    for (std::size_t next = 0; peers_.any(next < rows.count);) {
        const Id own = next + kRowsARound < rows.count ? rows.idOf(next + kRowsARound) : ~kNoId;
        const Id limit = peers_.fold(own, std::ranges::min);
        Parcels parcels = peers_.parcels();
        for (; next < rows.count && rows.idOf(next) < limit; ++next, row.clear()) {
            rows.addCells(row, next);
            row.endRow();
            parcels.front().put(rows.idOf(next));
            parcels.front().put(row.text().size());
            parcels.front().putBytes(std::as_bytes(std::span(row.text())));
        }
        addInOrder(peers_.exchange(std::move(parcels)));
    }
}

void CsvFile::addInOrder(Parcels rows) {
    std::vector<std::pair<Id, std::string_view>> texts;
    for (Parcel& parcel : rows) {
        while (parcel.hasMore()) {
            const auto id = parcel.take<Id>();
            const std::span<const std::byte> text = parcel.takeBytes(parcel.take<std::size_t>());
            texts.emplace_back(id, std::string_view(reinterpret_cast<const char*>(text.data()), text.size()));
        }
    }
    std::ranges::sort(texts);
    for (const auto& [id, text] : texts) pending_.append(text);
    flushIfFull();
}

void CsvFile::flush() {
    if (!file_) {
        pending_.clear();
        return;
    }
    try {
        file_->write(size_, std::as_bytes(std::span(pending_.text())));
    } catch (const std::system_error&) {
        file_->cut(size_);
        throw;
    }
    size_ += pending_.text().size();
    pending_.clear();
}

void CsvFile::save(Archive& files) {
    flush();
    if (!file_) return;
    file_->sync();
    RowMark{size_, hashOfTail(*file_, size_)}.save(files.addGroup(file_->path().filename().string()));
}

void replaceCsvFile(const std::filesystem::path& path, std::span<const std::string> header,
                    const std::function<void(CsvFile&)>& write, Peers peers) {
    std::optional<DraftFile> draft;
    if (peers.leads()) draft.emplace(path);
    CsvFile file(draft ? draft->path() : path, header, nullptr, peers);
    write(file);
    file.flush();
    if (draft) draft->commit();
}

}  // namespace orrery
