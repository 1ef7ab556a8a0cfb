#pragma once

#include <cstdint>
#include <vector>

#include "april/life/kind.h"

namespace april {

class Life;

/// Settles the claims on a field: in each cell, as if the claimants were served in the order of a fair hash.
class Grazing {
public:
    explicit Grazing(Life& life) : life_(&life) {}

    void settle(orrery::EnergyField& field);

private:
    struct Source {
        const orrery::CellBands* bands;
        const std::uint32_t* wishes;
        const Id* ids;
        Energy* energies;
    };

    /// A claimant that is not alone in its cell.
    struct Rival {
        std::uint64_t rank;
        Energy* account;
        orrery::Cell cell;
        std::uint32_t wish;
    };

    struct Tally {
        std::uint64_t firstRank;
        Energy demand;
    };

    /// For one band at a time.
    struct Workspace {
        orrery::Buffer<std::uint8_t> visits;  ///< All 0 between bands.
        orrery::Buffer<orrery::CellBands::Entry> crowded;
        orrery::Buffer<Tally> tallies;
        orrery::Buffer<Rival> rivals;
    };

    /// Serves those who are alone in their cells, and returns the others.
    template <class Amount>
    std::span<Rival> serveTheLonely(std::size_t band, Amount* stock, const orrery::Draws& draws,
                                    Workspace& space) const;

    template <class Amount>
    static void serveRivals(std::span<Rival> rivals, Amount* stock, Tally* tallies);

    Life* life_;
    std::vector<Source> sources_;
    orrery::PerWorker<Workspace> workspaces_;
};

}  // namespace april
