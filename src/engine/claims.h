#pragma once

#include <cstdint>

#include <orrery/engine/types.h>

namespace orrery {

/// A claim as a rule has filed it. Claims are settled in order of their lots, of which each agent has one.
struct FiledClaim {
    std::uint64_t lot;
    Row row;
    Row nth;  ///< So that one agent's claims keep the order in which it filed them.
    std::uint64_t what;
};

/// The same on its way to other ranks.
struct SharedClaim {
    std::uint64_t lot;
    Id claimant;
    std::uint64_t what;
};

}  // namespace orrery
