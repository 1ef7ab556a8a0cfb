// The files that a scenario names or a model opens: where each is found, and what its copy in a run's folder is called.

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <orrery/engine/hash.h>

#include "run/files.h"
#include "run/input/document.h"
#include "run/input/formats.h"

namespace orrery {
namespace {

/// It follows from the path as it was typed, so the copy is found with no change to the scenario or its schedule.
std::filesystem::path nameOfCopy(const std::filesystem::path& typed) {
    const std::filesystem::path path = typed.lexically_normal();
    if (path.is_relative() && *path.begin() != "..") return "inputs" / path;
    return std::filesystem::path("inputs") / fmt::format("{:016x}", hashName(path.string())) / path.filename();
}

bool isFile(const std::filesystem::path& path) {
    std::error_code none;
    return std::filesystem::is_regular_file(path, none);
}

/// Where the run.json would be, if `file` were a run's own or one of its snapshots.
std::filesystem::path runFolderOf(const std::filesystem::path& file) {
    return file.extension() == ".snap" ? file.parent_path() / ".." : file.parent_path();
}

}  // namespace

std::string_view Document::readDataFile(const KeyPath& key) {
    const std::filesystem::path typed = find(key)->get<std::string>();
    if (typed.empty()) refuse(key, "an empty path names no file");
    // A path in a scenario starts at its folder, and one on the command line at the working folder. A scheduled change
    // looks like the second, but is the first.
    const std::filesystem::path folder = request_.file.parent_path();
    const bool scheduled = !request_.scenario.empty() && !namesRunJson(request_.file) && isFile(folder / typed);
    const bool fromHere = placeOf(key).starts_with("--set: ") && !scheduled;
    return readCopyOr(typed, fromHere ? typed : folder / typed, fromHere, placeOf(key) + ": ");
}

std::string_view Document::readOpenedFile(const std::filesystem::path& typed) {
    const auto namesIt = [&](const std::string& key) {
        return wasSet(settingsRoot_ / key) && *find(settingsRoot_ / key) == typed.string();
    };
    return readCopyOr(typed, typed, std::ranges::any_of(keys(settingsRoot_), namesIt), "");
}

std::string_view Document::readCopyOr(const std::filesystem::path& typed, const std::filesystem::path& original,
                                      bool namedAnew, const std::string& place) {
    constexpr std::size_t kMaxDataBytes = std::size_t{4} << 30;
    const auto contentsOf = [&](const std::filesystem::path& file) -> FileText {
        if (!isFile(file)) throw InputError(fmt::format("{}there is no file {}", place, file.string()));
        const std::uintmax_t size = std::filesystem::file_size(file);
        if (request_.peers.several() && size > 0 && size <= kMaxDataBytes) return FileText::mapped(file);
        return readFile(file, kMaxDataBytes);
    };
    const std::filesystem::path folder = runFolderOf(request_.file);
    const std::filesystem::path name = nameOfCopy(typed);

    auto& files = request_.dataFiles;
    auto known = std::ranges::find(files, name, &InputFile::name);
    const bool copied =
        known != files.end() || (!request_.file.empty() && isFile(folder / "run.json") && isFile(folder / name));
    if (known == files.end()) {
        known = files.insert(
            known, std::make_shared<InputFile>(InputFile{name, contentsOf(copied ? folder / name : original)}));
    }
    if (copied && namedAnew && !request_.repeatsSettings && isFile(original) &&
        contentsOf(original).view() != (*known)->contents.view()) {
        throw InputError(
            fmt::format("{}the run already has another file called '{}'; rename this one", place, typed.string()));
    }
    if (std::ranges::count(inputs_, name, &InputFile::name) == 0) inputs_.push_back(**known);
    return (*known)->contents.view();
}

}  // namespace orrery
