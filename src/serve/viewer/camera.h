#pragma once

#include "serve/viewer/frame.h"
#include "serve/viewer/scan.h"
#include "serve/viewer/shading.h"

namespace orrery::viewer {

/// Takes one watcher's pictures: what is in view, actor by actor, or as densities where they are too many.
class Camera {
public:
    static constexpr std::size_t kMaxActors = 26'000;
    static constexpr std::size_t kMaxTiles = 72'000;
    static constexpr std::size_t kMaxEdges = 10'000;  ///< Of more, it shows a sample.

    /// Null if there is no such map, or the view is beside it.
    [[nodiscard]] Json shoot(const View& view, const Atlas& atlas, Families& families, Frame& frame);

private:
    [[nodiscard]] Json actorsOf(const Map& map, std::size_t kind, const Census& census, const Box& box, Frame& frame);
    [[nodiscard]] Json densityOf(std::size_t kind, const Census& census, const Tiling& tiling, Frame& frame);
    /// For each square of `block` tiles a side, that of one of its actors.
    [[nodiscard]] std::vector<std::uint8_t> shadesOf(std::size_t kind, const Census& census, const Tiling& tiling,
                                                     std::uint32_t block);

    Shading shading_;
    bool wasCrowded_ = false;
};

}  // namespace orrery::viewer
