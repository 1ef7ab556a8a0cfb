#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "serve/viewer/atlas.h"
#include "serve/viewer/orders.h"

// The loops that go over a whole table or field.

namespace orrery::viewer {

/// Square tiles of whole cells that cover a box. They keep their places as the box moves, so a picture does not
/// shimmer.
struct Tiling {
    /// The finest with at most that many tiles. The box lies within a map, and is not empty.
    Tiling(const Box& box, std::size_t maxTiles);

    [[nodiscard]] std::size_t size() const { return std::size_t{columns} * lines; }
    [[nodiscard]] Box box() const;

    std::uint32_t side = 1;  ///< Of a tile, in cells.
    std::uint32_t west = 0;  ///< In cells.
    std::uint32_t south = 0;
    std::uint32_t columns = 0;
    std::uint32_t lines = 0;
};

/// Who of one kind is on some tiles.
struct Census {
    struct Tile {
        std::uint32_t count = 0;
        Row someone = 0;
    };

    std::size_t total = 0;
    std::vector<Row> rows{};  ///< All of them, unless they are over the limit.
    std::vector<Tile> tiles{};
};

[[nodiscard]] Census takeCensus(const Table& table, const Placement& placement, const Tiling& tiling,
                                std::size_t maxRows);

/// For each tile from the south-west, 255 times its share of the field's ceiling. Of large tiles it reads two lines.
[[nodiscard]] std::vector<std::uint8_t> strengthsOf(const Field& field, const Tiling& tiling);

}  // namespace orrery::viewer
