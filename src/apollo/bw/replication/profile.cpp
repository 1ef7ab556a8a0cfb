#include "apollo/bw/replication/profile.h"

#include <algorithm>
#include <cmath>

#include "apollo/bw/replication/records.h"

namespace apollo::bw::replication {

Profile::Profile(const EntityType& entityType) : type(&entityType), shownPlaces(entityType.properties.size()) {
    for (const PropertyDef& property : type->properties) {
        if (!property.otherClients || property.clientIndex == kHidden) continue;
        shownPlaces[property.index] = static_cast<std::uint16_t>(shown.size());
        shown.push_back({&property, property.detailLevel.value_or(kAnyLevel)});
        hasBands = hasBands || property.detailLevel;
    }
    // What has no volatile position seldom moves, and when it does, all must see where it now stands and faces.
    const Volatile& stated = type->volatiles;
    ranges = {stated.position, stated.position, stated.roll, stated.pitch, stated.yaw};
    if (stated.position == 0) std::ranges::replace(ranges, 0.0F, kAnyDistance);
    for (std::size_t bit = 0; bit < ranges.size(); ++bit) {
        if (ranges[bit] == 0) continue;
        fields |= 1U << bit;
        hasBands = hasBands || ranges[bit] != kAnyDistance;
    }
}

Band Profile::findBand(float square, std::uint8_t level) const {
    Band band;
    const auto isWithin = [&](float distance) {
        const float edge = distance * distance;
        if (square > edge) band.nearest = std::max(band.nearest, std::nextafter(edge, kAnyDistance));
        return square <= edge;
    };
    for (const DetailLevel& ring : type->detailLevels) {
        const float outer = ring.distance + ring.hysteresis;
        if (isWithin(band.level >= level ? outer : ring.distance)) {
            band.furthest = outer * outer;
            break;
        }
        ++band.level;
    }
    for (std::size_t bit = 0; bit < ranges.size(); ++bit) {
        if (ranges[bit] == 0 || !isWithin(ranges[bit])) continue;
        band.fields |= 1U << bit;
        band.furthest = std::min(band.furthest, ranges[bit] * ranges[bit]);
    }
    return band;
}

}  // namespace apollo::bw::replication
