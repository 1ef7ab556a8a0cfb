#pragma once

#include <cstddef>

#include <orrery/space/bounds.h>

/// Turning, moving and looking for many bodies at once, with SIMD. Every array holds `size` values.
namespace orrery::motion {

/// The farthest that one call moves or looks, in cells.
inline constexpr float kMaxDistance = 1 << 20;

/// Adds to headings, which stay within ±180 degrees. A turn that is not finite, or over a million degrees, is none.
void turn(std::size_t size, float* headings, const float* degrees);

/// The unit vectors of headings within ±180 degrees.
void directions(std::size_t size, const float* headings, float* east, float* north);

/// How far to the left of each heading an offset lies, from -1 to 1 half turns; 0 for no offset.
void bearings(std::size_t size, const float* headings, const float* dx, const float* dy, float* halfTurns);

/// Moves positions and keeps them inside `bounds`. A step that is not finite, or over kMaxDistance, is none.
void displace(std::size_t size, const Bounds& bounds, float* x, float* y, const float* dx, const float* dy);

/// The cells of positions that are inside `bounds`.
void cellsAt(std::size_t size, const Bounds& bounds, const float* x, const float* y, Cell* cells);

/// A point fixed to a body, in cells.
struct Offset {
    float ahead = 0;
    float left = 0;

    bool operator==(const Offset&) const = default;
};

/// The cell at `offset` from each body; past a wall, the number `bounds.cells()`.
void cellsAt(std::size_t size, const Bounds& bounds, const float* x, const float* y, const float* east,
             const float* north, Offset offset, Cell* cells);

}  // namespace orrery::motion
