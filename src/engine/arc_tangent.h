#pragma once

#include <cmath>
#include <numbers>

// Inline and without branches, so that a loop of them becomes SIMD.
namespace orrery::math {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// 1 + s/3 + s²/5 + ..., which is atanh(x)/x for s = x², and atan(x)/x for s = -x². For |s| < 0.04.
inline double oddSeries(double s) {
    const double s2 = s * s;
    const double s4 = s2 * s2;
    const double low = (1 + (s * (1.0 / 3))) + (s2 * ((1.0 / 5) + (s * (1.0 / 7))));
    const double middle = ((1.0 / 9) + (s * (1.0 / 11))) + (s2 * ((1.0 / 13) + (s * (1.0 / 15))));
    const double high = ((1.0 / 17) + (s * (1.0 / 19))) + (s2 * (1.0 / 21));
    return low + (s4 * (middle + (s4 * high)));
}

/// In degrees, for 0 ≤ slope ≤ 1: the nearest of three known angles, plus the small rest.
inline double arcTangent(double slope) {
    const double lowSlope = slope > 0.1989 ? std::numbers::sqrt2 - 1 : 0;
    const double knownSlope = slope > 0.6682 ? 1 : lowSlope;
    const double knownAngle = (slope > 0.1989 ? 22.5 : 0) + (slope > 0.6682 ? 22.5 : 0);
    const double rest = (slope - knownSlope) / (1 + (slope * knownSlope));
    return knownAngle + (rest * oddSeries(-rest * rest) * (1 / kRadiansPerDegree));
}

/// math::bearing().
inline double bearingOf(double x, double y) {
    const bool steep = std::abs(y) > std::abs(x);
    const double longer = steep ? y : x;
    const double fromAxis = arcTangent(std::abs((steep ? x : y) / (longer == 0 ? 1 : longer)));
    const double acute = steep ? 90 - fromAxis : fromAxis;
    const double angle = x < 0 ? 180 - acute : acute;
    return y < 0 ? -angle : angle;
}

}  // namespace orrery::math
