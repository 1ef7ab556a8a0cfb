#pragma once

#include <orrery/run/model.h>

#include "run/statistics.h"

namespace orrery {

/// What cannot be spread shows only when a model does it, so one tick is tried on a `copy` before anything is written.
inline void rehearseSpreading(const LoadedModel& copy, const Peers& peers) {
    try {
        if (!copy.simulation->peers().several()) peers.requireAlone("a model that makes several simulations");
        Statistics(*copy.simulation).sample();
        copy.simulation->advance();
    } catch (const CannotSpread& refusal) {
        throw InputError(refusal.what());
    }
}

}  // namespace orrery
