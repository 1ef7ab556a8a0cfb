#include <orrery/engine/archive_file.h>

#include <fcntl.h>
#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <new>
#include <utility>

#include "engine/archive_format.h"
#include "engine/open_file.h"

namespace orrery {
namespace {

/// Most of a large world is genes: noise, apart from what relatives share. Negative levels find those repeats, and
/// skip the entropy coding that would gain little.
constexpr int kCompressionLevel = -1;

/// Packs one block at a time.
class BlockPacker {
public:
    ArchiveBlock pack(std::span<const std::byte> bytes) {
        const std::size_t most = ZSTD_compressBound(bytes.size());
        std::byte* room = room_.reserve(most);
        const std::size_t packed =
            context_ ? ZSTD_compressCCtx(context_.get(), room, most, bytes.data(), bytes.size(), kCompressionLevel) : 0;
        if (packed == 0 || ZSTD_isError(packed) != 0) throw std::bad_alloc();
        ArchiveBlock block{static_cast<std::uint32_t>(packed), static_cast<std::uint32_t>(bytes.size())};
        size_ = block.room();
        std::fill(room + packed, room + size_, std::byte{0});
        block.checksum = hashBytes(0, packedBytes());
        return block;
    }

    [[nodiscard]] std::span<const std::byte> packedBytes() const { return {room_.data(), size_}; }

private:
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    Buffer<std::byte> room_;
    std::size_t size_ = 0;
};

/// Lets blocks that are packed side by side take their places in order, so that a file does not depend on threads.
class BlockQueue {
public:
    /// Waits for the blocks before it, and returns its offset.
    std::uint64_t place(std::size_t block, std::size_t room) {
        for (std::size_t turn = turn_; turn != block; turn = turn_) turn_.wait(turn);
        const std::uint64_t offset = std::exchange(end_, end_ + room);
        ++turn_;
        turn_.notify_all();
        return offset;
    }

    [[nodiscard]] std::uint64_t end() const { return end_; }

private:
    std::atomic<std::size_t> turn_ = 0;
    std::uint64_t end_ = sizeof(ArchiveHeader);
};

/// Returns where the blocks end.
std::uint64_t writeBlocks(const OpenFile& file, std::span<const std::span<const std::byte>> blocks,
                          std::span<ArchiveBlock> table, const Workers& workers) {
    BlockQueue queue;
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t, std::size_t, int) {
        BlockPacker packer;
        for (std::size_t block = next++; block < blocks.size(); block = next++) {
            try {
                table[block] = packer.pack(blocks[block]);
            } catch (...) {
                queue.place(block, 0);
                throw;
            }
            const std::size_t room = table[block].room();
            const std::uint64_t offset = queue.place(block, room);
            file.write(offset, packer.packedBytes());
            // Only a hint: the disk works while the next blocks are packed.
            if (room > kArchiveBlockBytes / 8) {
                sync_file_range(file.descriptor(), static_cast<off_t>(offset), static_cast<off_t>(room),
                                SYNC_FILE_RANGE_WRITE);
            }
        }
    };
    std::size_t bytes = 0;
    for (const auto& block : blocks) bytes += block.size();
    workers.parallelFor(std::min<std::size_t>(workers.count(), 1 + (bytes / kArchiveBlockBytes)), 1, work);
    return queue.end();
}

/// This rank's blocks, and their places among those of all ranks.
struct OwnBlocks {
    OwnBlocks(std::span<const std::span<const std::byte>> pieces, const Peers& peers) {
        for (const std::span<const std::byte> piece : pieces) {
            Peers::Place place = peers.lineUp((piece.size() + kArchiveBlockBytes - 1) / kArchiveBlockBytes);
            for (std::size_t at = 0; at < piece.size(); at += kArchiveBlockBytes) {
                bytes.push_back(piece.subspan(at, std::min(kArchiveBlockBytes, piece.size() - at)));
                numbers.push_back(total + place.before++);
            }
            total += place.total;
        }
    }

    std::vector<std::span<const std::byte>> bytes;
    std::vector<std::size_t> numbers;
    std::size_t total = 0;
};

/// The same for several ranks. Each packs its blocks twice, first to learn where they go, and so holds one at a time.
std::uint64_t writeBlocksTogether(const OpenFile& file, const OwnBlocks& blocks, std::span<ArchiveBlock> table,
                                  const Workers& workers, const Peers& peers) {
    const auto packEach = [&](const auto& use) {
        workers.parallelFor(blocks.bytes.size(), 1, [&](std::size_t next, std::size_t last, int) {
            BlockPacker packer;
            for (; next < last; ++next) use(blocks.numbers[next], packer.pack(blocks.bytes[next]), packer);
        });
    };
    packEach([&](std::size_t number, const ArchiveBlock& block, const BlockPacker&) { table[number] = block; });
    std::vector<std::uint64_t> words(table.size_bytes() / sizeof(std::uint64_t));
    std::ranges::copy(std::as_bytes(table), std::as_writable_bytes(std::span(words)).begin());
    peers.sumEach(words);
    std::ranges::copy(std::as_bytes(std::span(words)), std::as_writable_bytes(table).begin());

    std::vector<std::uint64_t> offsets{sizeof(ArchiveHeader)};
    for (const ArchiveBlock& block : table) offsets.push_back(offsets.back() + block.room());
    packEach([&](std::size_t number, const ArchiveBlock&, const BlockPacker& packer) {
        file.write(offsets[number], packer.packedBytes());
    });
    file.sync();
    peers.meet();
    return offsets.back();
}

}  // namespace

void writeArchive(const Archive& archive, const std::filesystem::path& file, const Workers& workers,
                  const Peers& peers) {
    const ArchiveDirectory directory(archive, peers);
    const std::vector<std::span<const std::byte>> pieces = directory.pieces();
    const OwnBlocks blocks(pieces, peers);
    std::vector<ArchiveBlock> table(blocks.total);
    if (!peers.leads()) {
        writeBlocksTogether(OpenFile(peers.firstText(""), O_WRONLY), blocks, table, workers, peers);
        return;
    }
    DraftFile draft(file);
    static_cast<void>(peers.firstText(draft.path()));
    const std::uint64_t end = peers.several() ? writeBlocksTogether(draft, blocks, table, workers, peers)
                                              : writeBlocks(draft, blocks.bytes, table, workers);
    ArchiveHeader header{.version = kArchiveVersion,
                         .blockCount = static_cast<std::uint32_t>(table.size()),
                         .fileBytes = end + std::span(table).size_bytes(),
                         .directoryBytes = pieces.front().size()};
    header.checksum = checksumOf(header, table);
    draft.write(end, std::as_bytes(std::span(table)));
    draft.write(0, std::as_bytes(std::span(&header, 1)));
    draft.commit();
}

}  // namespace orrery
