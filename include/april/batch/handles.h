#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/space/motion.h>
#include <orrery/space/occupancy.h>
#include <orrery/space/point_index.h>

// What a Declaration gives a batch component, to show to a Chunk later.
namespace april {

/// Consecutive inputs or outputs: floats that pass between an actor's components within a tick.
struct Slots {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// A component's share of its kind's genes.
struct Genes {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Where each actor's value of a Trait is.
struct Locus {
    float fixed = 0;
    std::optional<std::uint32_t> gene = std::nullopt;  ///< Its place among the kind's genes.
};

/// Some actuators that a reflex holds back.
struct Trigger {
    std::vector<std::uint32_t> gates;
};

/// A point at a fixed angle and distance from each actor.
struct Probe {
    orrery::motion::Offset offset;
    std::size_t number = 0;  ///< Components of one kind that look at the same point share it. Underfoot is 0.
};

/// Which cells hold actors of a kind.
struct Presence {
    const orrery::Occupancy* occupancy = nullptr;
    bool ownKind = false;
};

/// The actors of a kind within a radius.
struct Neighbours {
    const orrery::PointIndex* index = nullptr;
    float radius = 0;
    bool ownKind = false;
};

/// A wish of each actor that the tick's commit settles. Zero, which it starts each tick as, wishes nothing.
template <class T>
struct Claim {
    const orrery::Bytes* wishes = nullptr;
};

}  // namespace april
