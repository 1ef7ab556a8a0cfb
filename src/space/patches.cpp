#include "space/patches.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace orrery {
namespace {

/// Where a cell lies between two posts of the landscape, along one axis.
struct Between {
    std::uint64_t before;
    std::uint64_t after;
    double share;  ///< Of `after`, eased so that slopes meet smoothly.
};

/// Posts stand about `spacing` apart, from a random start and all the way round, so a torus shows no seam.
std::vector<Between> betweenPosts(std::uint32_t cells, double spacing, double start) {
    const double posts = std::clamp(std::round(cells / spacing), 2.0, std::max<double>(cells, 2));
    std::vector<Between> axis(cells);
    for (std::uint32_t cell = 0; cell < cells; ++cell) {
        const double place = (cell * posts / cells) + start;
        const double share = place - std::floor(place);
        const auto post = static_cast<std::uint64_t>(place);
        axis[cell] = {.before = post % static_cast<std::uint64_t>(posts),
                      .after = (post + 1) % static_cast<std::uint64_t>(posts),
                      .share = share * share * (3 - (2 * share))};
    }
    return axis;
}

/// Adds random heights of up to `weight`, blended between posts, to the upper half of each key.
void addHills(std::span<std::uint64_t> keys, const Bounds& bounds, double spacing, double weight, Random random) {
    const std::vector<Between> columns = betweenPosts(bounds.width, spacing, random.unit());
    const std::vector<Between> rows = betweenPosts(bounds.height, spacing, random.unit());
    const std::uint64_t seed = random.bits();
    const auto blend = [](const Between& at, const auto& heightOf) {
        return (heightOf(at.before) * (1 - at.share)) + (heightOf(at.after) * at.share);
    };
    std::vector<double> ridge(std::ranges::max(columns, {}, &Between::before).before + 2);
    auto key = keys.begin();
    for (const Between& row : rows) {
        for (std::uint64_t post = 0; post < ridge.size(); ++post) {
            ridge[post] = blend(row, [&](std::uint64_t y) { return Random(combine(combine(seed, y), post)).unit(); });
        }
        for (const Between& column : columns) {
            const double height = blend(column, [&](std::uint64_t post) { return ridge[post]; });
            *key++ += static_cast<std::uint64_t>(height * weight * 0x1p31) << 32;
        }
    }
}

}  // namespace

std::uint64_t FertileCells::count(const Bounds& bounds, const Patches& patches) {
    return std::max<std::uint64_t>(1, std::llround(patches.cover * static_cast<double>(bounds.cells())));
}

FertileCells::FertileCells(const Bounds& bounds, const Patches& patches, const Draws& draws) : cells_(bounds.cells()) {
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) cells_[cell] = cell;
    // The second, finer layer hides the square lattice of the first.
    addHills(cells_, bounds, patches.size, 1, draws.of(1));
    addHills(cells_, bounds, patches.size * 0.6, 0.5, draws.of(2));
    bringHighestForward(count(bounds, patches));
    cells_.resize(count(bounds, patches));
}

void FertileCells::bringHighestForward(std::uint64_t count) {
    if (count == 0) return;
    std::ranges::nth_element(cells_, cells_.begin() + static_cast<std::ptrdiff_t>(count), std::greater{});
}

}  // namespace orrery
