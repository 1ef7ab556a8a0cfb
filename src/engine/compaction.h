#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <orrery/engine/types.h>

namespace orrery {

/// A byte of marks covers this many rows. Both calls work on whole bytes, so they may touch as many rows past the last.
inline constexpr std::size_t kMarkedRows = 8;

/// Sets bit `i` of `marks` if `ids[i]` is not kNoId, and clears it otherwise.
void markLiving(std::span<const Id> ids, std::uint8_t* marks);

/// Moves the marked rows to the front, in order. What lies behind them is left undefined.
void keepMarked(std::byte* values, std::size_t rowBytes, std::size_t rows, const std::uint8_t* marks);

}  // namespace orrery
