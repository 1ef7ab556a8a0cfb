#pragma once

#include <cstdint>

namespace apollo::bw {

/// The engine's ids: within a runtime, or the simulation that it is attached to, they are never reused.
using EntityId = std::uint64_t;
using TimerId = std::uint64_t;
using CallbackId = TimerId;

// NOLINTBEGIN(readability-identifier-naming): BigWorld's own names.
inline constexpr EntityId INVALID_ENTITY_ID = 0;
inline constexpr TimerId INVALID_TIMER_ID = 0;
// NOLINTEND(readability-identifier-naming)

}  // namespace apollo::bw
