#include "serve/viewer/scan.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <orrery/engine/simd.h>

namespace orrery::viewer {

Tiling::Tiling(const Box& box, std::size_t maxTiles) {
    const double least = std::sqrt(box.width() * box.height() / static_cast<double>(maxTiles));
    // A thin world must fit a texture too.
    constexpr std::uint32_t kLongest = 2048;
    for (side = std::max(static_cast<std::uint32_t>(least), 1U);; ++side) {
        west = static_cast<std::uint32_t>(box.west) / side * side;
        south = static_cast<std::uint32_t>(box.south) / side * side;
        columns = static_cast<std::uint32_t>(std::ceil((box.east - west) / side));
        lines = static_cast<std::uint32_t>(std::ceil((box.north - south) / side));
        if (size() <= maxTiles && std::max(columns, lines) <= kLongest) return;
    }
}

Box Tiling::box() const {
    return {static_cast<double>(west), static_cast<double>(south), static_cast<double>(west + (columns * side)),
            static_cast<double>(south + (lines * side))};
}

Census takeCensus(const Table& table, const Placement& placement, const Tiling& tiling, std::size_t maxRows) {
    constexpr Row kBatch = 512;
    Census census{.tiles = std::vector<Census::Tile>(tiling.size())};
    std::array<float, kBatch> xs;
    std::array<float, kBatch> ys;
    std::array<std::int32_t, kBatch> tiles;
    const bool hasGaps = table.count() != table.rows();
    for (Row first = 0; first < table.rows(); first += kBatch) {
        const Row count = std::min(kBatch, table.rows() - first);
        placement.read(first, count, xs.data(), ys.data());
        const int inside =
            forEachLane(count, [xs = xs.data(), ys = ys.data(), tiles = tiles.data(),
                                west = static_cast<float>(tiling.west), south = static_cast<float>(tiling.south),
                                side = static_cast<float>(tiling.side), columns = static_cast<int>(tiling.columns),
                                lines = static_cast<float>(tiling.lines)](std::size_t i) {
                const float x = (xs[i] - west) / side;
                const float y = (ys[i] - south) / side;
                const int isInside = static_cast<int>(x >= 0) & static_cast<int>(x < static_cast<float>(columns)) &
                                     static_cast<int>(y >= 0) & static_cast<int>(y < lines);
                tiles[i] =
                    (static_cast<int>(isInside != 0 ? y : 0) * columns) + static_cast<int>(isInside != 0 ? x : -1);
                return isInside;
            });
        if (inside == 0) continue;
        const bool keepsRows = census.rows.size() <= maxRows;
        for (Row i = 0; i < count; ++i) {
            if (tiles[i] < 0 || (hasGaps && !table.alive(first + i))) continue;
            Census::Tile& tile = census.tiles[tiles[i]];
            tile = {tile.count + 1, first + i};
            if (keepsRows) census.rows.push_back(first + i);
        }
    }
    for (const Census::Tile& tile : census.tiles) census.total += tile.count;
    return census;
}

std::vector<std::uint8_t> strengthsOf(const Field& field, const Tiling& tiling) {
    const Bounds& bounds = field.bounds();
    std::vector<std::uint8_t> strengths(tiling.size());
    if (tiling.west >= bounds.width) return strengths;
    const std::uint32_t width = std::min(tiling.columns * tiling.side, bounds.width - tiling.west);
    const double scale = 255 / field.ceiling() / 2;
    std::vector<double> lower(width);
    std::vector<double> upper(width);
    for (std::uint32_t line = 0; line < tiling.lines; ++line) {
        const std::uint32_t south = tiling.south + (line * tiling.side);
        if (south >= bounds.height) break;
        const std::uint32_t height = std::min(tiling.side, bounds.height - south);
        field.read(((south + (height / 4)) * bounds.width) + tiling.west, lower);
        field.read(((south + (3 * height / 4)) * bounds.width) + tiling.west, upper);
        std::uint8_t* strength = &strengths[std::size_t{line} * tiling.columns];
        for (std::uint32_t west = 0; west < width; west += tiling.side) {
            const std::uint32_t cells = std::min(tiling.side, width - west);
            double sum = 0;
            for (std::uint32_t x = west; x < west + cells; ++x) sum += lower[x] + upper[x];
            const double mean = sum * scale / cells;
            *strength++ = mean > 0 ? static_cast<std::uint8_t>(std::min(mean, 255.0)) : 0;
        }
    }
    return strengths;
}

}  // namespace orrery::viewer
