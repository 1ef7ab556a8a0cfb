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

CsvFile::CsvFile(const std::filesystem::path& path, std::span<const std::string> header, const Archive* files)
    : file_(path, O_RDWR | O_CREAT) {
    const std::string fileName = path.filename().string();
    if (files != nullptr && files->hasGroup(fileName)) size_ = RowMark::load(files->group(fileName)).bytes;
    if (file_.size() != size_) file_.cut(size_);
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

void CsvFile::flush() {
    try {
        file_.write(size_, std::as_bytes(std::span(pending_)));
    } catch (const std::system_error&) {
        file_.cut(size_);
        throw;
    }
    size_ += std::exchange(pending_, {}).size();
}

void CsvFile::save(Archive& files) {
    flush();
    file_.sync();
    RowMark{size_, hashOfTail(file_, size_)}.save(files.addGroup(file_.path().filename().string()));
}

void replaceCsvFile(const std::filesystem::path& path, std::span<const std::string> header,
                    const std::function<void(CsvFile&)>& write) {
    DraftFile draft(path);
    CsvFile file(draft.path(), header);
    write(file);
    file.flush();
    draft.commit();
}

}  // namespace orrery
