#pragma once

#include <orrery/space/point_index.h>

// The SIMD loops of a PointIndex. It has points, and an asker's place is confined.
namespace orrery {

struct NearestSlot {
    Row slot;  ///< kNoRow if nobody is in reach.
    float square;
    bool tied;  ///< Another is exactly as near.
};

/// For the askers from `first` on, one for each of `found`.
void findNearestSlots(const PointIndex::Layout& layout, const PointIndex::Askers& askers, std::size_t first,
                      std::span<NearestSlot> found);

void findSlotsWithin(const PointIndex::Layout& layout, const PointIndex::Asker& asker, float radius, float square,
                     PointIndex::Slots& slots);

}  // namespace orrery
