#include <orrery/engine/archive_file.h>

#include <fcntl.h>
#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>
#include <system_error>

#include "engine/archive_format.h"
#include "engine/open_file.h"

namespace orrery {
namespace {

/// The blocks of a file whose checksums are right.
class BlockReader {
public:
    // Without O_NONBLOCK, a pipe would be waited for.
    BlockReader(const std::filesystem::path& path, int threads, const Peers& peers)
        : file_(path, O_RDONLY | O_NONBLOCK), workers_(threads) {
        readHeader();
        readTable();
        const auto [first, last] = peers.shareOf(table_.size());
        forEachBlock(first, last - first, [&](std::size_t block, std::span<const std::byte> room, Unpacker&) {
            if (hashBytes(0, room) == table_[block].checksum) return;
            throw ArchiveError(fmt::format("is corrupt: the block at byte {} has a wrong checksum", offsets_[block]));
        });
        peers.meet();
    }

    [[nodiscard]] std::uint64_t directoryBytes() const { return header_.directoryBytes; }
    [[nodiscard]] bool allClaimed() const { return unclaimed_ == table_.size(); }

    /// Gives the next blocks to a value, and returns where it starts among all the unpacked bytes.
    std::uint64_t claim(std::uint64_t bytes) {
        const std::uint64_t start = starts_[unclaimed_];
        for (; bytes > 0; bytes -= table_[unclaimed_++].bytes) {
            if (allClaimed() || table_[unclaimed_].bytes > bytes) {
                throw ArchiveError("its blocks do not match its directory");
            }
        }
        return start;
    }

    void unpack(std::uint64_t start, std::span<std::byte> bytes) {
        if (bytes.empty()) return;
        const std::uint64_t end = start + bytes.size();
        const auto unpackOne = [&](std::size_t block, std::span<const std::byte> room, Unpacker& unpacker) {
            const ArchiveBlock& sizes = table_[block];
            if (!unpacker.context) unpacker.context.reset(ZSTD_createDCtx());
            if (!unpacker.context) throw std::bad_alloc();
            const std::uint64_t from = std::max(start, starts_[block]);
            const std::uint64_t size = std::min(end, starts_[block + 1]) - from;
            std::byte* whole = size == sizes.bytes ? &bytes[from - start] : unpacker.spare.reserve(sizes.bytes);
            if (ZSTD_decompressDCtx(unpacker.context.get(), whole, sizes.bytes, room.data(), sizes.packedBytes) !=
                sizes.bytes) {
                throw ArchiveError(fmt::format("the block at byte {} cannot be unpacked", offsets_[block]));
            }
            if (size < sizes.bytes) std::copy_n(whole + (from - starts_[block]), size, &bytes[from - start]);
        };
        const auto first = std::ranges::upper_bound(starts_, start) - 1;
        forEachBlock(first - starts_.begin(), std::ranges::lower_bound(starts_, end) - first, unpackOne);
    }

private:
    struct Unpacker {
        std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{nullptr, ZSTD_freeDCtx};
        Buffer<std::byte> room;
        Buffer<std::byte> spare;  ///< For a block of which only some is wanted.
    };

    void readHeader() {
        const std::uint64_t size = file_.size();
        file_.read(0, std::as_writable_bytes(std::span(&header_, 1)).first(std::min(size, sizeof header_)));
        if (header_.magic != kArchiveMagic) throw ArchiveError("is not a snapshot");
        if (size < sizeof header_) throw ArchiveError(fmt::format("is cut short: it has only {} bytes", size));
        if (header_.version > kArchiveVersion) {
            throw ArchiveError(fmt::format("has format version {}, and this Orrery reads up to {}: use a newer one",
                                           header_.version, kArchiveVersion));
        }
        if (size != header_.fileBytes) {
            throw ArchiveError(fmt::format("is {}: it has {} bytes, and should have {}",
                                           size < header_.fileBytes ? "cut short" : "corrupt", size,
                                           header_.fileBytes));
        }
    }

    void readTable() {
        const auto require = [](bool holds) {
            if (!holds) throw ArchiveError("is corrupt: its header or its table of blocks is damaged");
        };
        const std::uint64_t tableBytes = header_.blockCount * sizeof(ArchiveBlock);
        require(header_.version > 0 && tableBytes <= header_.fileBytes - sizeof header_);
        table_.resize(header_.blockCount);
        file_.read(header_.fileBytes - tableBytes, std::as_writable_bytes(std::span(table_)));
        require(checksumOf(header_, table_) == header_.checksum);
        std::uint64_t offset = sizeof header_;
        for (const ArchiveBlock& block : table_) {
            require(block.bytes > 0 && block.bytes <= kArchiveBlockBytes &&
                    block.packedBytes <= ZSTD_compressBound(block.bytes));
            offsets_.push_back(offset);
            offset += block.room();
            starts_.push_back(starts_.back() + block.bytes);
        }
        require(offset == header_.fileBytes - tableBytes);
    }

    template <class Visit>
    void forEachBlock(std::size_t first, std::size_t count, const Visit& visit) {
        unpackers_.fit(workers_);
        const std::size_t grain = header_.fileBytes < kArchiveBlockBytes ? table_.size() : 1;
        workers_.parallelFor(count, grain, [&](std::size_t begin, std::size_t end, int worker) {
            for (std::size_t block = first + begin; block < first + end; ++block) {
                const std::span room(unpackers_[worker].room.reserve(table_[block].room()), table_[block].room());
                file_.read(offsets_[block], room);
                visit(block, room, unpackers_[worker]);
            }
        });
    }

    OpenFile file_;
    Workers workers_;
    PerWorker<Unpacker> unpackers_;
    ArchiveHeader header_;
    std::vector<ArchiveBlock> table_;
    std::vector<std::uint64_t> offsets_;    ///< In the file.
    std::vector<std::uint64_t> starts_{0};  ///< Among the unpacked bytes, and then their end.
    std::size_t unclaimed_ = 0;
};

Archive readContents(const std::shared_ptr<BlockReader>& blocks) {
    const std::uint64_t directoryStart = blocks->claim(blocks->directoryBytes());
    std::vector<std::byte> directory(blocks->directoryBytes());
    blocks->unpack(directoryStart, directory);
    Archive archive = ArchiveDirectory::decode(directory, [&](std::uint64_t size) {
        return [blocks, start = blocks->claim(size)](std::size_t first, std::span<std::byte> bytes) {
            blocks->unpack(start + first, bytes);
        };
    });
    if (!blocks->allClaimed()) throw ArchiveError("it has blocks that belong to nothing");
    return archive;
}

}  // namespace

Archive readArchive(const std::filesystem::path& file, int threads, const Peers& peers) {
    std::shared_ptr<BlockReader> blocks;
    try {
        blocks = std::make_shared<BlockReader>(file, threads, peers);
        return readContents(blocks);
    } catch (const ArchiveError& error) {
        throw ArchiveError(fmt::format("{}: {}{}", file.string(), blocks ? "is corrupt: " : "", error.what()));
    } catch (const std::system_error& error) {
        throw ArchiveError(error.what());
    }
}

}  // namespace orrery
