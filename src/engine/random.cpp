#include <orrery/engine/random.h>

#include <algorithm>
#include <cmath>

#include <orrery/engine/math.h>

namespace orrery {

double Random::normal() {
    while (true) {  // Marsaglia's polar method.
        const double x = uniform(-1, 1);
        const double y = uniform(-1, 1);
        const double square = (x * x) + (y * y);
        if (square < 1 && square > 0) return x * std::sqrt(-2 * math::log(square) / square);
    }
}

double Random::exponential(double rate) { return -math::log(1 - unit()) / rate; }

Gaps::Gaps(double probability) : rate_(-math::log(1 - std::clamp(probability, 0.0, 1.0))) {}

std::uint64_t Gaps::next(Random& random) const {
    constexpr double kNever = 0x1p62;
    return static_cast<std::uint64_t>(rate_ > 0 ? std::min(random.exponential(rate_), kNever) : kNever);
}

}  // namespace orrery
