#include "space/patches.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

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
void addHills(std::span<std::uint64_t> keys, const Bounds& bounds, Lines lines, double spacing, double weight,
              Random random) {
    const std::vector<Between> columns = betweenPosts(bounds.width, spacing, random.unit());
    const std::vector<Between> rows = betweenPosts(bounds.height, spacing, random.unit());
    const std::uint64_t seed = random.bits();
    const auto blend = [](const Between& at, const auto& heightOf) {
        return (heightOf(at.before) * (1 - at.share)) + (heightOf(at.after) * at.share);
    };
    std::vector<double> ridge(std::ranges::max(columns, {}, &Between::before).before + 2);
    auto key = keys.begin();
    for (const Between& row : std::span(rows).subspan(lines.first, lines.size())) {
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

FertileCells::FertileCells(const Bounds& bounds, Lines lines, const Patches& patches, const Draws& draws, Peers peers)
    : cells_(std::size_t{lines.size()} * bounds.width), count_(count(bounds, patches)), peers_(peers) {
    std::iota(cells_.begin(), cells_.end(), std::uint64_t{lines.first} * bounds.width);
    // The second, finer layer hides the square lattice of the first.
    addHills(cells_, bounds, lines, patches.size, 1, draws.of(1));
    addHills(cells_, bounds, lines, patches.size * 0.6, 0.5, draws.of(2));
    cells_.resize(bringHighestForward(count_));
}

/// A byte of the key at a time, since that needs only counts from the other ranks.
std::size_t FertileCells::bringHighestForward(std::uint64_t count) {
    std::span<std::uint64_t> open = cells_;
    for (int shift = 56; shift >= 0 && count > 0; shift -= 8) {
        const auto digitOf = [shift](std::uint64_t key) { return (key >> shift) & 0xffU; };
        std::array<std::uint64_t, 256> counts{};
        for (const std::uint64_t key : open) ++counts[digitOf(key)];
        peers_.sumEach(counts);
        std::uint64_t digit = counts.size() - 1;
        for (; counts[digit] < count; --digit) count -= counts[digit];
        const auto rest = std::ranges::partition(open, [&](std::uint64_t key) { return digitOf(key) > digit; });
        const auto lower = std::ranges::partition(rest, [&](std::uint64_t key) { return digitOf(key) == digit; });
        open = {rest.begin(), lower.begin()};
        if (counts[digit] == count) return open.data() + open.size() - cells_.data();
    }
    return 0;
}

}  // namespace orrery
