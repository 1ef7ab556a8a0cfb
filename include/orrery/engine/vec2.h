#pragma once

#include <cmath>
#include <limits>

namespace orrery {

/// Two doubles in one register.
using DoublePair [[gnu::vector_size(16)]] = double;

/// A place, offset or velocity in the plane.
struct Vec2 {
    double x = 0;
    double y = 0;

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    friend constexpr Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Vec2 operator*(double factor, Vec2 a) { return a * factor; }
    friend constexpr Vec2 operator/(Vec2 a, double divisor) { return {a.x / divisor, a.y / divisor}; }
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    constexpr Vec2& operator*=(double factor) { return *this = *this * factor; }
    bool operator==(const Vec2&) const = default;

    [[nodiscard]] constexpr double dot(Vec2 other) const { return (x * other.x) + (y * other.y); }
    [[nodiscard]] constexpr double lengthSquared() const { return dot(*this); }
    [[nodiscard]] double length() const { return std::sqrt(lengthSquared()); }

    /// The same direction at length 1. Zero stays zero.
    [[nodiscard]] Vec2 unit() const {
        const DoublePair both{x, y};
        const DoublePair squares = both * both;
        const DoublePair square = squares + DoublePair{squares[1], squares[0]};
        if (square[0] < std::numeric_limits<double>::min()) [[unlikely]]
            return {};
#if __has_builtin(__builtin_ia32_sqrtpd)
        const DoublePair root = __builtin_ia32_sqrtpd(square);  // std::sqrt would also check for errors.
#else
        const double root = std::sqrt(square[0]);
#endif
        // So written, the division and the root run side by side.
        const DoublePair scaled = both / square * root;
        return {scaled[0], scaled[1]};
    }
};

}  // namespace orrery
