#pragma once

#include <cstdint>
#include <vector>

#include <orrery/space/edge_list.h>

namespace orrery::viewer {

/// Places for a network's nodes: evenly spread over a disc, about a cell apart, and near their neighbours.
struct NetworkLayout {
    struct Place {
        float x = 0;
        float y = 0;
    };

    std::uint32_t side = 1;  ///< Of the square around the disc.
    std::vector<Place> places{};
    std::vector<Place> inSquare{};  ///< Within ±1, before they were brought onto the disc.
};

/// In time that grows as edges plus nodes × log nodes. The nodes of `earlier` stay about where they were.
[[nodiscard]] NetworkLayout layOut(const EdgeList& graph, const NetworkLayout& earlier = {});

}  // namespace orrery::viewer
