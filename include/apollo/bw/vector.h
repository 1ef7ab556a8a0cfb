#pragma once

#include <cmath>

namespace apollo::bw {

struct Vector2 {
    float x = 0;
    float y = 0;

    bool operator==(const Vector2&) const = default;
};

/// A position is in metres, with y up. A direction is (roll, pitch, yaw) in radians; yaw 0 faces +z, and π/2 faces +x.
struct Vector3 {
    float x = 0;
    float y = 0;
    float z = 0;

    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator*(Vector3 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
    bool operator==(const Vector3&) const = default;

    /// In doubles, in which no finite vector overflows.
    [[nodiscard]] double length() const { return std::sqrt((double{x} * x) + (double{y} * y) + (double{z} * z)); }
    [[nodiscard]] bool isFinite() const { return std::isfinite(x) && std::isfinite(y) && std::isfinite(z); }
};

struct Vector4 {
    float x = 0;
    float y = 0;
    float z = 0;
    float w = 0;

    bool operator==(const Vector4&) const = default;
};

}  // namespace apollo::bw
