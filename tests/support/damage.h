#pragma once

#include <cstring>
#include <string>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/engine/random.h>

#include "engine/archive_format.h"

namespace orrery {

/// Copies an archive with one value in about `odds` changed, cut or left out: damage that no checksum would catch.
inline void copyDamaged(const Archive& from, Archive& to, Random& random, std::uint64_t odds) {
    for (const std::string& name : from.names()) {
        ValueType type = from.type(name);
        std::vector<std::byte> bytes(from.count(name, type) * sizeOf(type));
        from.fillBytes(name, type, bytes);
        const std::uint64_t damage = bytes.empty() || random.below(odds) != 0 ? 0 : 1 + random.below(8);
        if (damage == 1) continue;
        if (damage == 2) type = ValueType::U8;
        if (damage == 3) bytes.resize(bytes.size() - sizeOf(type));
        if (damage > 3) bytes[random.below(bytes.size())] = static_cast<std::byte>(random.bits());
        to.putBytes(name, type, bytes);
    }
    for (const std::string& name : from.groupNames()) {
        if (random.below(8 * odds) != 0) copyDamaged(from.group(name), to.addGroup(name), random, odds);
    }
}

/// Makes a file's checksums right again, so that damage reaches the code behind them.
inline void mendChecksums(std::string& bytes) {
    const std::span<std::byte> all = std::as_writable_bytes(std::span(bytes));
    ArchiveHeader header;
    if (all.size() < sizeof header) return;
    std::memcpy(&header, all.data(), sizeof header);
    if (header.blockCount > (all.size() - sizeof header) / sizeof(ArchiveBlock)) return;

    std::vector<ArchiveBlock> table(header.blockCount);
    const std::span<std::byte> tableBytes = std::as_writable_bytes(std::span(table));
    std::ranges::copy(all.last(tableBytes.size()), tableBytes.begin());
    std::size_t offset = sizeof header;
    for (ArchiveBlock& block : table) {
        if (offset + block.room() <= all.size()) block.checksum = hashBytes(0, all.subspan(offset, block.room()));
        offset += block.room();
    }
    header.checksum = checksumOf(header, table);
    std::ranges::copy(tableBytes, all.last(tableBytes.size()).begin());
    std::memcpy(all.data(), &header, sizeof header);
}

}  // namespace orrery
