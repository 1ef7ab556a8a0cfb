#pragma once

#include <cstdint>
#include <filesystem>

#include <orrery/engine/archive.h>
#include <orrery/engine/workers.h>

namespace orrery {

/// The version of the format that is written; docs/snapshots.md describes it.
inline constexpr std::uint32_t kArchiveVersion = 1;

/// Compresses on all workers, and returns once the file is on the disk. Whatever happens, `file` is the old one or
/// the whole new one. Throws std::system_error, or ArchiveError for groups that are nested over 64 deep.
/// Several ranks write the one file together, each its own shares.
void writeArchive(const Archive& archive, const std::filesystem::path& file, const Workers& workers,
                  const Peers& peers = {});

/// Checks the whole file, and throws ArchiveError with the reason if it is missing, cut, corrupt or too new. The
/// archive keeps it open, and unpacks a large value only when asked for it: use it from one thread at a time.
/// `threads` is as for Workers. Several ranks divide the checking among them.
[[nodiscard]] Archive readArchive(const std::filesystem::path& file, int threads = 0, const Peers& peers = {});

}  // namespace orrery
