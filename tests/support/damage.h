#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/engine/random.h>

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

/// 1, or more for a long hunt: ORRERY_FUZZ=1000.
inline int fuzzFactor() {
    const char* factor = std::getenv("ORRERY_FUZZ");
    return factor == nullptr ? 1 : std::stoi(factor);
}

}  // namespace orrery
