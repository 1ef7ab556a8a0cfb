#include "run/csv_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>
#include <utility>

#include <orrery/engine/hash.h>
#include <orrery/run/model.h>

#include "run/files.h"

namespace orrery {
namespace {

template <class T>
void appendCell(std::string& row, T value) {
    std::array<char, 32> digits;
    row.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    row += ',';
}

std::uint64_t hashOfTail(const OpenFile& file, std::uint64_t end) {
    std::array<std::byte, 4096> room;
    const std::span tail = std::span(room).first(std::min<std::uint64_t>(end, room.size()));
    file.read(end - tail.size(), tail);
    return hashBytes(0, tail);
}

}  // namespace

std::string csvText(std::string text) {
    // A spreadsheet would take these for the start of a formula.
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
    for (std::size_t at = 0; (at = text.find('"', at)) != std::string::npos; at += 2) text.insert(at, 1, '"');
    return '"' + text + '"';
}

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
        throw InputError(fmt::format("{}: has been cut or edited since the run wrote it, so it cannot be continued",
                                     (folder / name).string()));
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
    for (const std::string& name : header) addText(name);
    endRow();
}

void CsvFile::add(const Number& value) {
    std::visit([&](auto held) { appendCell(pending_, held); }, value);
}

void CsvFile::add(float value) { appendCell(pending_, value); }

void CsvFile::addText(std::string_view text) {
    const auto isHarmless = [](char letter) { return isPlainLetter(letter) || letter == '[' || letter == ']'; };
    if (!text.starts_with('-') && std::ranges::all_of(text, isHarmless)) {
        pending_ += text;
    } else {
        pending_ += csvText(std::string(text));
    }
    pending_ += ',';
}

void CsvFile::endRow() {
    constexpr std::size_t kMostPending = 1 << 18;
    pending_.back() = '\n';
    if (pending_.size() > kMostPending) flush();
}

void CsvFile::addById(std::size_t count, const std::function<Id(std::size_t)>& idOf,
                      const std::function<void(std::size_t)>& addCells) {
    std::size_t next = 0;
    for (; !peers_.several() && next < count; endRow()) addCells(next++);
    // In rounds, so that the leader never holds more than a few rows of each rank.
    constexpr std::size_t kRowsARound = 1024;
    while (peers_.any(next < count)) {
        const Id limit = peers_.fold(next + kRowsARound < count ? idOf(next + kRowsARound) : ~kNoId, std::ranges::min);
        Parcels parcels = peers_.parcels();
        for (const std::size_t kept = pending_.size(); next < count && idOf(next) < limit; pending_.resize(kept)) {
            parcels.front().put(idOf(next));
            addCells(next++);
            parcels.front().put(pending_.size() - kept);
            parcels.front().putBytes(std::as_bytes(std::span(pending_).subspan(kept)));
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
    for (const auto& [id, text] : texts) {
        pending_ += text;
        endRow();
    }
}

void CsvFile::flush() {
    if (!file_) {
        pending_.clear();
        return;
    }
    try {
        file_->write(size_, std::as_bytes(std::span(pending_)));
    } catch (const std::system_error&) {
        file_->cut(size_);
        throw;
    }
    size_ += std::exchange(pending_, {}).size();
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
