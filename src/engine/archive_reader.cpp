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
    BlockReader(const std::filesystem::path& path, int threads)
        : file_(path, O_RDONLY | O_NONBLOCK), workers_(threads) {
        readHeader();
        readTable();
        forEachBlock(0, table_.size(), [&](std::size_t block, std::span<const std::byte> room, Unpacker&) {
            if (hashBytes(0, room) == table_[block].checksum) return;
            throw ArchiveError(fmt::format("is corrupt: the block at byte {} has a wrong checksum", offsets_[block]));
        });
    }

    [[nodiscard]] std::uint64_t directoryBytes() const { return header_.directoryBytes; }
    [[nodiscard]] bool allClaimed() const { return unclaimed_ == table_.size(); }

    /// Gives the next blocks to a value, and returns the first.
    std::size_t claim(std::uint64_t bytes) {
        const std::size_t first = unclaimed_;
        for (; bytes > 0; bytes -= table_[unclaimed_++].bytes) {
            if (allClaimed() || table_[unclaimed_].bytes != std::min<std::uint64_t>(bytes, kArchiveBlockBytes)) {
                throw ArchiveError("its blocks do not match its directory");
            }
        }
        return first;
    }

    void unpack(std::size_t first, std::span<std::byte> bytes) {
        const auto unpackOne = [&](std::size_t block, std::span<const std::byte> room, Unpacker& unpacker) {
            const ArchiveBlock& sizes = table_[block];
            if (!unpacker.context) unpacker.context.reset(ZSTD_createDCtx());
            if (!unpacker.context) throw std::bad_alloc();
            if (ZSTD_decompressDCtx(unpacker.context.get(), &bytes[(block - first) * kArchiveBlockBytes], sizes.bytes,
                                    room.data(), sizes.packedBytes) != sizes.bytes) {
                throw ArchiveError(fmt::format("the block at byte {} cannot be unpacked", offsets_[block]));
            }
        };
        forEachBlock(first, (bytes.size() + kArchiveBlockBytes - 1) / kArchiveBlockBytes, unpackOne);
    }

private:
    struct Unpacker {
        std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{nullptr, ZSTD_freeDCtx};
        Buffer<std::byte> room;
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
    std::vector<std::uint64_t> offsets_;
    std::size_t unclaimed_ = 0;
};

Archive readContents(const std::shared_ptr<BlockReader>& blocks) {
    const std::size_t first = blocks->claim(blocks->directoryBytes());
    std::vector<std::byte> directory(blocks->directoryBytes());
    blocks->unpack(first, directory);
    Archive archive = ArchiveDirectory::decode(directory, [&](std::uint64_t size) {
        return [blocks, start = blocks->claim(size)](std::span<std::byte> bytes) { blocks->unpack(start, bytes); };
    });
    if (!blocks->allClaimed()) throw ArchiveError("it has blocks that belong to nothing");
    return archive;
}

}  // namespace

Archive readArchive(const std::filesystem::path& file, int threads) {
    std::shared_ptr<BlockReader> blocks;
    try {
        blocks = std::make_shared<BlockReader>(file, threads);
        return readContents(blocks);
    } catch (const ArchiveError& error) {
        throw ArchiveError(fmt::format("{}: {}{}", file.string(), blocks ? "is corrupt: " : "", error.what()));
    } catch (const std::system_error& error) {
        throw ArchiveError(error.what());
    }
}

}  // namespace orrery
