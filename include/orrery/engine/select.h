#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace orrery {

/// `condition ? ifTrue : ifFalse`, but never a branch. A branch on a toss-up is mispredicted half the time, which can
/// cost more than all the rest of an agent's turn.
template <class T>
    requires std::is_arithmetic_v<T>
[[nodiscard]] constexpr T select(bool condition, T ifTrue, std::type_identity_t<T> ifFalse) {
    if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<sizeof(T) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;
        return std::bit_cast<T>(select(condition, std::bit_cast<Bits>(ifTrue), std::bit_cast<Bits>(ifFalse)));
    } else {
        using Bits = decltype(+ifTrue);
        const auto differences = static_cast<Bits>(ifTrue) ^ static_cast<Bits>(ifFalse);
        return static_cast<T>(static_cast<Bits>(ifFalse) ^ (differences & -static_cast<Bits>(condition)));
    }
}

}  // namespace orrery
