#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace orrery {

inline constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

/// SplitMix64's finaliser. It is one-to-one, so different values never tie.
[[nodiscard]] constexpr std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

/// Folds `value` into `hash`. Order matters; for one `hash`, different values never tie.
[[nodiscard]] constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
    return mix(hash + ((value + 1) * kGoldenGamma));
}

[[nodiscard]] constexpr std::uint64_t hashName(std::string_view name) {
    std::uint64_t hash = 0;
    for (const char letter : name) hash = combine(hash, static_cast<unsigned char>(letter));
    return hash;
}

/// For bulk state; the same on every little-endian machine.
[[nodiscard]] std::uint64_t hashBytes(std::uint64_t hash, std::span<const std::byte> bytes);

}  // namespace orrery
