#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "april/life/kind.h"

namespace april {

class Life;

/// Settles the claims on prey: in each cell the hunters of all kinds strike in the order of a fair hash.
class Hunting {
public:
    explicit Hunting(Life& life) : life_(&life) {}

    void settle();

private:
    struct Source {
        Kind* kind;
        float* chances;
        std::uint32_t herd;    ///< The prey's place in preyKinds_.
        std::uint32_t number;  ///< Among all claims on prey, also those that nobody on this rank makes.
    };

    /// A hunter whose luck holds, in a cell with prey.
    struct Striker {
        orrery::Cell cell;
        std::uint64_t rank;
        std::uint32_t source;
        Row row;
        orrery::Random random;
    };

    struct Prey {
        orrery::Cell cell;
        std::uint32_t herd;
        Id id;
        Row row;
    };

    /// For one band at a time.
    struct Workspace {
        orrery::Buffer<std::uint8_t> marks;  ///< All 0 between bands.
        orrery::Buffer<orrery::CellBands::Entry> found;
        std::vector<Striker> strikers;
        std::vector<Prey> prey;
        std::vector<std::span<Prey>> herds;  ///< The living of each prey kind in one cell.
    };

    void findMeetings(std::size_t band, const orrery::Draws& draws, Workspace& space) const;
    void strike(Striker& striker, std::span<Prey>& herd, int worker) const;
    void settleMeetings(Workspace& space, int worker) const;

    Life* life_;
    std::vector<Source> sources_;
    std::vector<Kind*> preyKinds_;
    orrery::PerWorker<Workspace> workspaces_;
};

}  // namespace april
