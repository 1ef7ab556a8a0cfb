#include "engine/machine.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>

namespace orrery {
namespace {

/// A line such as "MemAvailable: 123 kB" of a file in /proc, in bytes.
std::optional<std::uint64_t> procBytes(const char* file, const std::string& key) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(key)) return std::stoull(line.substr(key.size())) * 1024;
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::string> cgroupFolders() {
    std::string group;
    std::ifstream membership("/proc/self/cgroup");
    for (std::string line; std::getline(membership, line);) {
        if (line.starts_with("0::/")) group = line.substr(3);
    }
    std::vector<std::string> folders{"/sys/fs/cgroup"};
    for (; group.size() > 1; group.resize(group.rfind('/'))) folders.push_back("/sys/fs/cgroup" + group);
    return folders;
}

std::uint64_t availableMemory() {
    std::uint64_t available =
        procBytes("/proc/meminfo", "MemAvailable:").value_or(std::numeric_limits<std::uint64_t>::max());
    const auto holdTo = [&](std::uint64_t limit, const std::string& usage) {
        const std::uint64_t used = procBytes("/proc/self/status", usage).value_or(0);
        available = std::min(available, limit - std::min(limit, used));
    };
    for (const std::string& folder : cgroupFolders()) {
        for (const char* file : {"/memory.max", "/memory/memory.limit_in_bytes"}) {
            if (std::uint64_t limit = 0; std::ifstream(folder + file) >> limit) holdTo(limit, "VmRSS:");
        }
    }
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) == 0) holdTo(limit.rlim_cur, "VmSize:");
    if (getrlimit(RLIMIT_DATA, &limit) == 0) holdTo(limit.rlim_cur, "VmData:");
    return available;
}

void zeroAndRelease(std::span<std::byte> bytes) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t lead = std::min(bytes.size(), -reinterpret_cast<std::uintptr_t>(bytes.data()) % page);
    const std::span<std::byte> pages = bytes.subspan(lead, (bytes.size() - lead) / page * page);
    const bool released = madvise(pages.data(), pages.size(), MADV_DONTNEED) == 0;
    std::ranges::fill(bytes.first(lead), std::byte{0});
    std::ranges::fill(bytes.subspan(lead + (released ? pages.size() : 0)), std::byte{0});
}

}  // namespace orrery
