#include "run/run_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include <orrery/run/run.h>

namespace orrery {

FolderLock::FolderLock(const std::filesystem::path& folder, bool isNew, std::string_view whyNot) {
    const std::string inUse = fmt::format("{} {}", folder.string(), whyNot);
    try {
        file_.emplace(folder / ".lock", O_RDWR | O_CREAT | (isNew ? O_EXCL : 0));
    } catch (const std::system_error& error) {
        throw InputError(error.code() == std::errc::file_exists ? inUse : error.what());
    }
    if (flock(file_->descriptor(), LOCK_EX | LOCK_NB) == 0) return;
    if (errno == EWOULDBLOCK) throw InputError(inUse);
    throw std::system_error(errno, std::generic_category(), "cannot lock " + folder.string());
}

std::filesystem::path snapshotFile(const std::filesystem::path& folder, Tick tick) {
    return folder / "snapshots" / fmt::format("{:09}.snap", tick);
}

std::vector<Tick> snapshotTicks(const std::filesystem::path& folder) {
    std::vector<Tick> ticks;
    std::error_code none;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "snapshots", none)) {
        const std::string name = entry.path().filename().string();
        Tick tick = 0;
        std::from_chars(name.data(), name.data() + name.size(), tick);
        if (snapshotFile(folder, tick).filename() == name) ticks.push_back(tick);
    }
    std::ranges::sort(ticks);
    return ticks;
}

EarlierRun readRunIn(const std::filesystem::path& folder) {
    std::error_code none;
    if (std::filesystem::exists(folder / "run.json", none)) return *readEarlierRun(folder / "run.json");
    if (!std::filesystem::exists(folder / kSweepFile, none)) {
        throw InputError(fmt::format("{} is not a run's folder: it has no run.json", folder.string()));
    }
    throw InputError(
        fmt::format("{} is a sweep's folder: name one of its runs, such as {}. To continue the sweep, "
                    "repeat its command; to take all its runs further, use sweep --from",
                    folder.string(), (folder / "run-0001").string()));
}

void refuseUnsaved(const std::filesystem::path& folder, const EarlierRun& earlier, std::string_view verb) {
    if (earlier.whyNotSaved.empty()) return;
    throw InputError(fmt::format("{} cannot be {}: {}", folder.string(), verb, earlier.whyNotSaved));
}

Tick chooseSnapshot(const std::filesystem::path& folder, std::optional<Tick> at, std::string_view verb) {
    const EarlierRun earlier = readRunIn(folder);
    const std::vector<Tick> ticks = snapshotTicks(folder);
    if (at && std::ranges::binary_search(ticks, *at)) return *at;
    if (!at || ticks.empty()) refuseUnsaved(folder, earlier, verb);
    if (ticks.empty()) {
        throw InputError(fmt::format(
            "{} has no snapshot yet; resume it first or, if it failed, run its run.json with other settings",
            folder.string()));
    }
    if (!at) return ticks.back();
    constexpr std::size_t kMostShown = 12;
    const std::span<const Tick> shown = std::span(ticks).last(std::min(ticks.size(), kMostShown));
    throw InputError(fmt::format("--at: {} has no snapshot of tick {}, only of {}{}; --keep-every keeps more",
                                 folder.string(), *at, shown.size() < ticks.size() ? "..., " : "",
                                 fmt::join(shown, ", ")));
}

Tick endOfFork(const EarlierRun& earlier, Tick at, std::optional<Tick> asked) {
    return asked.value_or(earlier.plannedTicks > at ? earlier.plannedTicks : 2 * at);
}

}  // namespace orrery
