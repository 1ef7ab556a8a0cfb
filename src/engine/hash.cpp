#include <orrery/engine/hash.h>

#include <xxhash.h>

namespace orrery {

std::uint64_t hashBytes(std::uint64_t hash, std::span<const std::byte> bytes) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
}

}  // namespace orrery
