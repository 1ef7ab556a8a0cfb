#pragma once

#include <cstdint>

namespace apollo::bw {

/// The engine's ids: within a runtime, or the simulation that it is attached to, they are never reused.
using EntityId = std::uint64_t;
using TimerId = std::uint64_t;
using CallbackId = TimerId;

/// A type's place among the definitions.
using TypeId = std::uint16_t;
/// These four are never 0 and never reused. A database id lasts across restarts; the host chooses a client's.
using SpaceId = std::uint32_t;
using ControllerId = TimerId;
using DatabaseId = std::int64_t;
using ClientId = std::uint64_t;

// NOLINTBEGIN(readability-identifier-naming): BigWorld's own names.
inline constexpr EntityId INVALID_ENTITY_ID = 0;
inline constexpr TimerId INVALID_TIMER_ID = 0;
// NOLINTEND(readability-identifier-naming)

}  // namespace apollo::bw
