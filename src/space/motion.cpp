#include <orrery/space/motion.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include <orrery/engine/simd.h>

#include "engine/arc_tangent.h"

namespace orrery::motion {
namespace {

/// For |value| < 2^22. Unlike a rounding instruction, every SIMD level has this.
float nearestWhole(float value) {
    constexpr float kNoFraction = 0x1.8p23F;
    return (value + kNoFraction) - kNoFraction;
}

float atMostOrZero(float value, float limit) { return std::abs(value) <= limit ? value : 0; }

/// One axis of the world: confine() without a branch, for a position inside and a step of at most kMaxDistance.
class Axis {
public:
    explicit Axis(std::uint32_t cells) : extent_(static_cast<float>(cells)), last_(justBelow(extent_)) {}

    [[nodiscard]] bool holds(float value) const { return static_cast<bool>(int{value >= 0} & int{value < extent_}); }

    [[nodiscard]] float clamp(float value) const {
        value = value > 0 ? value : 0;
        return value < last_ ? value : last_;
    }

    /// For a value less than one lap outside.
    [[nodiscard]] float wrap(float value) const {
        value += value < 0 ? extent_ : 0;
        return value - (value >= extent_ ? extent_ : 0);
    }

    [[nodiscard]] float withoutLaps(float step) const { return step - (nearestWhole(step * inverse_) * extent_); }

private:
    float extent_;
    float last_;
    float inverse_ = 1 / extent_;
};

Cell cellNumber(float x, float y, std::uint32_t width) {
    return (static_cast<Cell>(static_cast<int>(y)) * width) + static_cast<Cell>(static_cast<int>(x));
}

}  // namespace

void turn(std::size_t size, float* headings, const float* degrees) {
    forEachLane(size, [=](std::size_t i) {
        const float heading = headings[i] + atMostOrZero(degrees[i], 1e6F);
        headings[i] = heading - (nearestWhole(heading * (1.0F / 360)) * 360);
    });
}

void directions(std::size_t size, const float* headings, float* east, float* north) {
    forEachLane(size, [=](std::size_t i) {
        const float quarters = nearestWhole(headings[i] * (1.0F / 90));
        const float rest = (headings[i] - (quarters * 90)) * (std::numbers::pi_v<float> / 180);
        // Taylor series, good to 4e-7 within ±45 degrees.
        const float s = rest * rest;
        const float sine = rest + (rest * s * ((-1.0F / 6) + (s * ((1.0F / 120) + (s * (-1.0F / 5040))))));
        const float cosine = 1 + (s * (-0.5F + (s * ((1.0F / 24) + (s * ((-1.0F / 720) + (s * (1.0F / 40320))))))));
        // The cosine and sine of -2 to 2 quarter turns.
        const float along = 1 - std::abs(quarters);
        const float across = quarters * (1 + along);
        east[i] = (cosine * along) - (sine * across);
        north[i] = (sine * along) + (cosine * across);
    });
}

void bearings(std::size_t size, const float* headings, const float* dx, const float* dy, float* halfTurns) {
    forEachLane(size, [=](std::size_t i) {
        const double turn = math::bearingOf(dx[i], dy[i]) - headings[i];
        const auto shorter = static_cast<float>((turn - (turn > 180 ? 360 : 0) + (turn < -180 ? 360 : 0)) / 180);
        halfTurns[i] = (dx[i] * dx[i]) + (dy[i] * dy[i]) > 0 ? shorter : 0;
    });
}

void displace(std::size_t size, const Bounds& bounds, float* x, float* y, const float* dx, const float* dy) {
    const auto along = [&](Axis axis, float* positions, const float* steps) {
        if (bounds.edges == Edges::Wall) {
            forEachLane(size, [=](std::size_t i) {
                positions[i] = axis.clamp(positions[i] + atMostOrZero(steps[i], kMaxDistance));
            });
        } else {
            forEachLane(size, [=](std::size_t i) {
                positions[i] = axis.wrap(positions[i] + axis.withoutLaps(atMostOrZero(steps[i], kMaxDistance)));
            });
        }
    };
    along(Axis(bounds.width), x, dx);
    along(Axis(bounds.height), y, dy);
}

void cellsAt(std::size_t size, const Bounds& bounds, const float* x, const float* y, Cell* cells) {
    forEachLane(size, [=, width = bounds.width](std::size_t i) { cells[i] = cellNumber(x[i], y[i], width); });
}

void cellsAt(std::size_t size, const Bounds& bounds, const float* x, const float* y, const float* east,
             const float* north, Offset offset, Cell* cells) {
    const Axis across(bounds.width);
    const Axis up(bounds.height);
    const std::uint32_t width = bounds.width;
    const float ahead = atMostOrZero(offset.ahead, kMaxDistance);
    const float left = atMostOrZero(offset.left, kMaxDistance);
    const auto look = [&](auto cellOf) {
        forEachLane(size, [=](std::size_t i) {
            cells[i] = cellOf(x[i], y[i], (east[i] * ahead) - (north[i] * left), (north[i] * ahead) + (east[i] * left));
        });
    };
    if (bounds.edges == Edges::Wall) {
        look([=, outside = static_cast<Cell>(bounds.cells())](float fromX, float fromY, float dx, float dy) {
            const Cell cell = cellNumber(fromX + dx, fromY + dy, width);
            return (int{across.holds(fromX + dx)} & int{up.holds(fromY + dy)}) != 0 ? cell : outside;
        });
    } else if (2 * (std::abs(ahead) + std::abs(left)) < static_cast<float>(std::min(bounds.width, bounds.height))) {
        look([=](float fromX, float fromY, float dx, float dy) {
            return cellNumber(across.wrap(fromX + dx), up.wrap(fromY + dy), width);
        });
    } else {
        look([=](float fromX, float fromY, float dx, float dy) {
            return cellNumber(across.wrap(fromX + across.withoutLaps(dx)), up.wrap(fromY + up.withoutLaps(dy)), width);
        });
    }
}

}  // namespace orrery::motion
