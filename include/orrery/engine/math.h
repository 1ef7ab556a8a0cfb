#pragma once

/// Functions whose results have the same bits on every machine and standard library, which libm's do not.
/// Use them for anything that changes a model's state. `std::sqrt` and `std::floor` are exact, and so safe.
namespace orrery::math {

/// The natural logarithm, to about 1e-15 relative.
[[nodiscard]] double log(double value);

/// To about 1e-15 relative.
[[nodiscard]] double exp(double value);

struct Direction {
    double x = 1;
    double y = 0;
};

/// The cosine and sine of an angle in degrees, anticlockwise from the x axis. Exact at right angles.
[[nodiscard]] Direction direction(double degrees);

/// The angle of (x, y) in degrees, from -180 to 180; 0 for the origin.
[[nodiscard]] double bearing(double x, double y);

}  // namespace orrery::math
