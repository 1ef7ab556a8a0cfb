#include "run/run_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include <orrery/run/run.h>

namespace orrery {

FolderLock::FolderLock(const std::filesystem::path& folder, bool isNew) {
    const std::string inUse = fmt::format("{} is being written by another run", folder.string());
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

}  // namespace orrery
