#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <orrery/engine/short_list.h>
#include <orrery/engine/types.h>
#include <orrery/engine/vec2.h>

namespace orrery {

/// Who a search of the plane found, as three columns. Each can be read a block past the last hit, where the rows are 0.
class Hits {
public:
    /// Sums are taken in so many lanes on every instruction set, so that all give the same bits.
    static constexpr std::size_t kBlock = 8;

    struct Sums {
        Vec2 offset;
        std::size_t count;
    };

    Hits() { columns_.keep(3 * kInline); }

    [[nodiscard]] std::size_t room() const { return room_; }
    [[nodiscard]] double* dx() { return columns_.begin(); }
    [[nodiscard]] double* dy() { return columns_.begin() + room_; }
    [[nodiscard]] double* rowBits() { return columns_.begin() + (2 * room_); }
    [[nodiscard]] const double* dx() const { return columns_.begin(); }
    [[nodiscard]] const double* dy() const { return columns_.begin() + room_; }
    [[nodiscard]] const double* rowBits() const { return columns_.begin() + (2 * room_); }
    [[nodiscard]] static std::uint64_t rowIn(double bits) { return std::bit_cast<std::uint64_t>(bits); }

    /// At least doubles the room, and keeps the first `count` hits.
    void grow(std::size_t count, std::size_t needed);

    Sums all;
    double leastSquare;  ///< Of the distance to the nearest.
    /// Sums over those within a radius, in the instruction set that found them.
    void (*sumWithin)(const Hits&, double radius, Sums&);

private:
    static constexpr std::size_t kInline = 216;  ///< No power of two, or the columns would contend for the cache.

    std::size_t room_ = kInline;
    ShortList<double, 3 * kInline, 64> columns_;
};

}  // namespace orrery
