#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/engine/simulation.h>
#include <orrery/space/bounds.h>

#include "run/report/palette.h"

namespace orrery {

/// A world from above, north up: fields as tints, and a dot for each row of a table with "x" and "y" columns.
struct Picture {
    static constexpr std::uint32_t kMaxSide = 1024;

    struct Key {
        std::string label;
        Colour colour;
    };

    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> pixels;  ///< Red, green and blue, row by row from the top.
    std::vector<Key> legend;
    bool shrunk = false;  ///< Too far for single actors to show.

    [[nodiscard]] std::string png() const;
};

/// How many spaces drawWorld() can be asked for.
[[nodiscard]] std::size_t countMaps(const Simulation& simulation);

/// One space, with its own kinds and fields: at most `side` cells each way, from the south-west corner.
/// Nothing for a simulation with no area, or with nothing to show in it.
[[nodiscard]] std::optional<Picture> drawWorld(const Simulation& simulation, std::uint32_t side = Bounds::kMaxSide,
                                               std::size_t map = 0);

}  // namespace orrery
