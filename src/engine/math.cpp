#include <orrery/engine/math.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "engine/arc_tangent.h"

namespace orrery::math {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// ln 2 in two pieces; the first has few enough bits that its multiples are exact.
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

/// The sum of x^k / (first + k × step)! for k below kTerms.
template <int kFirst, int kStep, int kTerms>
double factorialSeries(double x) {
    static constexpr auto kCoefficients = [] {
        std::array<double, kTerms> coefficients{};
        for (int term = 0; term < kTerms; ++term) {
            double factorial = 1;
            for (int factor = 2; factor <= kFirst + (term * kStep); ++factor) factorial *= factor;
            coefficients[kTerms - 1 - term] = 1 / factorial;
        }
        return coefficients;
    }();
    double sum = 0;
    for (const double coefficient : kCoefficients) sum = (sum * x) + coefficient;
    return sum;
}

}  // namespace

double log(double value) {
    if (value == 0) return -kInfinity;
    if (!(value > 0)) return kNan;
    if (value == kInfinity) return value;
    const bool subnormal = value < std::numeric_limits<double>::min();
    const auto bits = std::bit_cast<std::int64_t>(subnormal ? value * 0x1p64 : value);
    // Splits off the power of two that leaves a factor between √½ and √2.
    const std::int64_t power = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
    const auto factor = std::bit_cast<double>(bits - (power << 52));
    const auto exponent = static_cast<double>(subnormal ? power - 64 : power);
    const double ratio = (factor - 1) / (factor + 1);
    return (exponent * kLn2High) + ((2 * ratio * oddSeries(ratio * ratio)) + (exponent * kLn2Low));
}

double exp(double value) {
    if (std::isnan(value)) return value;
    if (std::abs(value) > 750) return value > 0 ? kInfinity : 0;
    const double power = std::floor((value * std::numbers::log2e) + 0.5);
    const double rest = (value - (power * kLn2High)) - (power * kLn2Low);
    return std::ldexp(factorialSeries<0, 1, 14>(rest), static_cast<int>(power));
}

Direction direction(double degrees) {
    if (!std::isfinite(degrees)) return {.x = kNan, .y = kNan};
    if (std::abs(degrees) > 720) degrees = std::fmod(degrees, 360);
    const double quarters = std::floor((degrees / 90) + 0.5);
    const double rest = (degrees - (quarters * 90)) * kRadiansPerDegree;
    const double cosine = factorialSeries<0, 2, 9>(-rest * rest);
    const double sine = rest * factorialSeries<1, 2, 9>(-rest * rest);
    const std::array<Direction, 4> turned{{{cosine, sine}, {-sine, cosine}, {-cosine, -sine}, {sine, -cosine}}};
    return turned[static_cast<std::size_t>(static_cast<int>(quarters) & 3)];
}

double bearing(double x, double y) { return bearingOf(x, y); }

}  // namespace orrery::math
