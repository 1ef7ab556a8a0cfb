#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace orrery {

/// 0xRRGGBB
using Colour = std::uint32_t;

// Okabe and Ito's colours, which stay apart under the common forms of colour blindness, and two more for fields.
inline constexpr std::array<Colour, 6> kKindColours{0x0072b2, 0xd55e00, 0xcc79a7, 0x2b2b2b, 0xe69f00, 0x56b4e9};
inline constexpr std::array<Colour, 3> kFieldColours{0x009e73, 0xd9c514, 0x8a7bc8};
inline constexpr Colour kNeutralColour = 0xc4c8cc;

[[nodiscard]] constexpr Colour kindColour(std::size_t index) { return kKindColours[index % kKindColours.size()]; }
[[nodiscard]] constexpr Colour fieldColour(std::size_t index) { return kFieldColours[index % kFieldColours.size()]; }

}  // namespace orrery
