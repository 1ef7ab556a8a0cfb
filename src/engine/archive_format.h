#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/engine/hash.h>

// A file is a header, blocks, and a table of the blocks. docs/snapshots.md gives the layout.

namespace orrery {

static_assert(std::endian::native == std::endian::little, "numbers are written as they lie in memory");

inline constexpr std::array<char, 8> kArchiveMagic{'\x89', 'O', 'R', 'R', 'E', 'R', 'Y', '\n'};
inline constexpr std::size_t kArchiveBlockBytes = std::size_t{1} << 20;
/// A block is padded so that it unpacks to at most this many times its room, which bounds a reader's memory.
inline constexpr std::size_t kArchiveMaxRatio = 256;

struct ArchiveHeader {
    std::array<char, 8> magic = kArchiveMagic;
    std::uint32_t version = 0;
    std::uint32_t blockCount = 0;
    std::uint64_t fileBytes = 0;
    std::uint64_t directoryBytes = 0;  ///< Unpacked. It fills the first blocks.
    std::uint64_t checksum = 0;        ///< Of the bytes before it, and then of the table.
};

struct ArchiveBlock {
    std::uint32_t packedBytes = 0;
    std::uint32_t bytes = 0;
    std::uint64_t checksum = 0;  ///< Of its room.

    [[nodiscard]] std::size_t room() const {
        return std::max<std::size_t>(packedBytes, (bytes + kArchiveMaxRatio - 1) / kArchiveMaxRatio);
    }
};

[[nodiscard]] inline std::uint64_t checksumOf(const ArchiveHeader& header, std::span<const ArchiveBlock> table) {
    const auto fields = std::as_bytes(std::span(&header, 1)).first(offsetof(ArchiveHeader, checksum));
    return hashBytes(hashBytes(0, fields), std::as_bytes(table));
}

/// An archive's names, types and small values as bytes. Each large value has blocks of its own, in the same order.
class ArchiveDirectory {
public:
    using Fetch = std::function<void(std::size_t first, std::span<std::byte>)>;
    /// Is told the size of the next large value, and says how to get it.
    using NextLarge = std::function<Fetch(std::uint64_t)>;

    explicit ArchiveDirectory(const Archive& archive, const Peers& peers = {}) : leads_(peers.leads()) {
        encode(archive, 0);
    }

    /// This rank's share of the directory, and then of each large value. The leader has all of what is not shared.
    [[nodiscard]] std::vector<std::span<const std::byte>> pieces() const;

    /// Throws ArchiveError.
    [[nodiscard]] static Archive decode(std::span<const std::byte> bytes, const NextLarge& nextLarge);

private:
    class Cursor;

    void encode(const Archive& archive, int depth);
    static void decode(Cursor& cursor, const NextLarge& nextLarge, Archive& archive, int depth);

    bool leads_;
    std::string bytes_;
    std::vector<std::span<const std::byte>> large_;
    std::vector<std::vector<std::byte>> unpacked_;  ///< Values that came from another file.
};

}  // namespace orrery
