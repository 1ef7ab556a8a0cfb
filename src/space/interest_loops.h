#pragma once

#include <cstdint>
#include <span>

#include <orrery/space/interest.h>

/// The loops of a review. The two that always run store to no address that depends on what they have found.
namespace orrery::interest {

/// Two sets with the same count, of which one includes the other, are the same. If one has a single slot more, that
/// is the difference of their sums.
struct Tally {
    std::uint32_t count = 0;
    std::uint32_t sum = 0;
};

/// A sight in floats. On a plane with no end the extents are infinite.
struct Frame {
    float x;
    float y;
    float width;
    float height;
    float inner;
    float outer;
};

/// Its arrays have room for kMostLanes more than the view has.
struct Measures {
    float* copies;  ///< This and `slots` are working space. It has four floats for each member.
    Interest::Slot* slots;
    float* squares;
    std::uint32_t* leavers;
    std::size_t leaving = 0;
    Tally inside{};  ///< The members that would also enter now.
};

inline constexpr std::size_t kMostLanes = 16;

/// Measures as `displacement` does. `points` has four floats for each slot, of which the first are x, y and appeal.
void measure(const float* points, const Frame& frame, std::span<const Interest::Slot> view, Measures& measures);

/// Adds the rows in a square of a freshly built index, but for `except`.
void tallySquare(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, Tally& tally);
/// Writes those rows, and returns their count. `rows` has room for kMostLanes more.
std::size_t listSquare(const StripIndex::Layout& layout, Vec2 centre, double radius, Row except, std::uint64_t* rows);

}  // namespace orrery::interest
