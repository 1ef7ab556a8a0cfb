#include <orrery/engine/random.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include <orrery/engine/math.h>

namespace orrery {
namespace {

/// Marsaglia and Tsang's method: a falling density is covered by boxes of one area, and 99 draws in 100 land in the
/// part of a box that lies wholly under the curve, which takes no logarithm to see.
template <class Shape>
class Ziggurat {
public:
    Ziggurat() {
        widths_[0] = Shape::kBoxArea / Shape::density(Shape::kTailStart);
        widths_[1] = Shape::kTailStart;
        for (std::size_t box = 1; box + 1 < kBoxes; ++box) {
            widths_[box + 1] = Shape::whereDensityIs(Shape::density(widths_[box]) + (Shape::kBoxArea / widths_[box]));
        }
        std::ranges::transform(widths_, floors_.begin(), Shape::density);
    }

    /// Uses the lowest 8 and highest 53 of `bits`, and more from `random` if it must.
    double draw(std::uint64_t bits, Random& random) const {
        for (;; bits = random.bits()) {
            const std::size_t box = bits % kBoxes;
            const double x = static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53 * widths_[box];
            if (x < widths_[box + 1]) [[likely]]
                return x;
            if (box == 0) return Shape::kTailStart + Shape::intoTail(random);
            if (random.uniform(floors_[box], floors_[box + 1]) < Shape::density(x)) return x;
        }
    }

private:
    static constexpr std::size_t kBoxes = 256;

    std::array<double, kBoxes + 1> widths_{};
    std::array<double, kBoxes + 1> floors_{};
};

struct Exponential {
    static constexpr double kTailStart = 7.69711747013105;
    static constexpr double kBoxArea = 0.003949659822581557;

    static double density(double x) { return math::exp(-x); }
    static double whereDensityIs(double y) { return -math::log(y); }
    static double intoTail(Random& random) { return random.exponential(1); }
};

struct HalfNormal {
    static constexpr double kTailStart = 3.654152885361009;
    static constexpr double kBoxArea = 0.004928673233974655;

    static double density(double x) { return math::exp(-x * x / 2); }
    static double whereDensityIs(double y) { return std::sqrt(-2 * math::log(y)); }
    static double intoTail(Random& random) {
        while (true) {
            const double x = random.exponential(kTailStart);
            if (2 * random.exponential(1) > x * x) return x;
        }
    }
};

double standardExponential(Random& random) {
    static const Ziggurat<Exponential> kZiggurat;
    return kZiggurat.draw(random.bits(), random);
}

}  // namespace

void Random::refuseRange(int low, int high) {
    throw std::invalid_argument(fmt::format("between({}, {}) has no number to draw: give the lower first", low, high));
}

double Random::normal() {
    static const Ziggurat<HalfNormal> kZiggurat;
    const std::uint64_t drawn = bits();
    return kZiggurat.draw(drawn, *this) * static_cast<double>(static_cast<int>((drawn >> 7) & 2) - 1);
}

double Random::exponential(double rate) { return standardExponential(*this) / rate; }

Gaps::Gaps(double probability) : scale_(probability > 1e-16 ? -1 / math::log(1 - std::min(probability, 1.0)) : -1) {}

std::uint64_t Gaps::next(Random& random) const {
    constexpr double kNever = 0x1p62;
    return static_cast<std::int64_t>(scale_ < 0 ? kNever : std::min(standardExponential(random) * scale_, kNever));
}

}  // namespace orrery
