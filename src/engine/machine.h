#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace orrery {

/// The folders of this process's control group and of those above it. The limits in all of them hold.
[[nodiscard]] std::vector<std::string> cgroupFolders();

/// The bytes that this process can still take: the least of what the machine, its control groups and ulimit leave.
[[nodiscard]] std::uint64_t availableMemory();

/// Zeroes bytes of a Buffer, and gives their whole pages back to the system.
void zeroAndRelease(std::span<std::byte> bytes);

}  // namespace orrery
