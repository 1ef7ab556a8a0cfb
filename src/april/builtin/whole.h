#pragma once

#include <cstdint>

namespace april::builtin {

/// The whole number nearest to a gene's value, which is from 0 to 1e18.
[[nodiscard]] inline std::uint64_t wholeOf(float value) {
    const auto below = static_cast<std::int64_t>(value);
    return static_cast<std::uint64_t>(below + (value - static_cast<float>(below) >= 0.5F ? 1 : 0));
}

}  // namespace april::builtin
