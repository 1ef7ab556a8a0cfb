#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <apollo/bw/definitions.h>

namespace apollo::bw::replication {

/// What a watcher gets of an entity at some distance.
struct Band {
    float nearest = 0;  ///< It holds while the squared distance is between these two.
    float furthest = kAnyDistance;
    std::uint8_t level = 0;   ///< The nearest detail level that it is inside; their count if none.
    std::uint8_t fields = 0;  ///< Of the pose.
};

/// How one type of entity appears to other clients.
struct Profile {
    struct Shown {
        const PropertyDef* property;
        std::uint8_t level;
    };

    explicit Profile(const EntityType& entityType);

    /// `level` is that of the last band; for a newcomer, kAnyLevel.
    [[nodiscard]] Band bandAt(float square, std::uint8_t level) const {
        return hasBands ? findBand(square, level) : Band{.fields = fields};
    }

    const EntityType* type;
    std::vector<Shown> shown;                ///< The properties that other clients get.
    std::vector<std::uint16_t> shownPlaces;  ///< By a property's index, for those.
    std::array<float, 5> ranges{};           ///< Within which each field of the pose is streamed, by its bit.
    std::uint8_t fields = 0;                 ///< Those that are streamed at all.
    bool hasBands = false;                   ///< Whether distance matters.

private:
    [[nodiscard]] Band findBand(float square, std::uint8_t level) const;
};

}  // namespace apollo::bw::replication
