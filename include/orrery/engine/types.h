#pragma once

#include <cstdint>
#include <limits>
#include <variant>

namespace orrery {

/// Names one actor, agent or entity for good: never 0, never reused, and independent of thread and row order.
using Id = std::uint64_t;
inline constexpr Id kNoId = 0;

using Tick = std::uint64_t;
using Energy = std::uint64_t;

/// A place in a table. Rows move at a commit, so keep an Id rather than a Row across one.
using Row = std::uint32_t;
inline constexpr Row kNoRow = std::numeric_limits<Row>::max();

/// A recorded value. Counts and energies stay integers, so that they are written exactly.
using Number = std::variant<std::uint64_t, std::int64_t, double>;

}  // namespace orrery
