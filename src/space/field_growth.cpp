#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <vector>

#include <orrery/engine/simd.h>
#include <orrery/space/energy_field.h>

#include "space/cell_blocks.h"

namespace orrery {
namespace {

std::size_t growingBlocks(const EnergyField& field) { return field.spec().growth > 0 ? blockCount(field) : 0; }

/// Returns `visit(amounts, wantOf)` for one block, where `wantOf(i)` is what its i-th cell would grow.
template <class Visit>
Energy withWants(const EnergyField& field, const CellBlock& block, const Visit& visit) {
    return field.withPlanes([&]<class Amount>(const EnergyField::Planes<Amount>& planes) -> Energy {
        Amount* amounts = &planes.amounts[block.first];
        const auto want = [amounts](std::size_t i, Amount growth, Amount cap) {
            const auto room = static_cast<Amount>(cap - amounts[i]);
            return growth < room ? growth : room;
        };
        if (!planes.isEven()) {
            return visit(amounts, [=, growths = &planes.growths[block.first], caps = &planes.caps[block.first]](
                                      std::size_t i) { return want(i, growths[i], caps[i]); });
        }
        return visit(amounts,
                     [=, growth = static_cast<Amount>(field.spec().growth),
                      cap = static_cast<Amount>(field.spec().cap)](std::size_t i) { return want(i, growth, cap); });
    });
}

Energy demandOf(const EnergyField& field, const CellBlock& block) {
    return withWants(field, block, [&]<class Amount>(Amount*, auto wantOf) {
        return forEachLane(block.size, [=](std::size_t i) { return BlockSum<Amount>{wantOf(i)}; });
    });
}

Energy growFully(const EnergyField& field, const CellBlock& block) {
    return withWants(field, block, [&]<class Amount>(Amount* amounts, auto wantOf) {
        return forEachLane(block.size, [=](std::size_t i) {
            const Amount want = wantOf(i);
            amounts[i] += want;
            return BlockSum<Amount>{want};
        });
    });
}

/// Deals a supply F out to a larger demand D: the cells up to running demand C get floor((C × F + r) / D) in all.
class Rations {
public:
    Rations(Energy supply, Energy demand, Energy offset) : supply_(supply), demand_(demand), offset_(offset) {
        for (std::size_t want = 1; want < shares_.size(); ++want) {
            shares_[want] = shares_[want - 1];
            shares_[want].whole += carry(shares_[want].rest, supply, demand);
        }
    }

    /// `before` is the demand of all earlier blocks.
    Energy grow(const EnergyField& field, const CellBlock& block, Energy before) const {
        return withWants(field, block, [&]<class Amount>(Amount* amounts, auto wantOf) {
            auto rest = static_cast<Energy>(((Wide{before} * supply_) + offset_) % demand_);
            Energy grown = 0;
            const Energy demand =
                demand_;  // A copy, since the compiler must assume that a byte store changes anything.
            std::array<Amount, 1024> wants;
            for (std::size_t done = 0; done < block.size; done += wants.size()) {
                const std::span<Amount> piece(amounts + done, std::min(wants.size(), block.size - done));
                forEachLane(piece.size(), [=, want = wants.data()](std::size_t i) { want[i] = wantOf(done + i); });
                for (std::size_t i = 0; i < piece.size(); ++i) {
                    const Share share = shareOf(wants[i]);
                    const Energy given = share.whole + carry(rest, share.rest, demand);
                    piece[i] += static_cast<Amount>(given);
                    grown += given;
                }
            }
            return grown;
        });
    }

private:
    /// want × F / D.
    struct Share {
        Energy whole = 0;
        Energy rest = 0;
    };

    /// Adds modulo D, and returns 1 if that wrapped. A branch here would be guessed wrong half the time.
    static Energy carry(Energy& rest, Energy more, Energy demand) {
        const Energy sum = rest + more;
        rest = std::min(sum, rest + (more - demand));
        return sum >= demand ? 1 : 0;
    }

    [[nodiscard]] Share shareOf(Energy want) const {
        if (want < shares_.size()) [[likely]]
            return shares_[want];
        const Wide product = Wide{want} * supply_;
        return {.whole = static_cast<Energy>(product / demand_), .rest = static_cast<Energy>(product % demand_)};
    }

    Energy supply_;
    Energy demand_;
    Energy offset_;
    std::array<Share, 256> shares_{};
};

/// Turns the demand of each block into that of all the cells before it: the earlier fields, and the earlier ranks'
/// lines of its own. Returns the demand of the whole world.
Energy lineUpDemands(std::span<Energy> demands, std::span<EnergyField* const> fields, const Peers& peers) {
    Energy total = 0;
    for (const EnergyField* field : fields) {
        const std::span<Energy> own = demands.first(growingBlocks(*field));
        const Peers::Place place = peers.lineUp(std::reduce(own.begin(), own.end()));
        std::exclusive_scan(own.begin(), own.end(), own.begin(), total + place.before);
        total += place.total;
        demands = demands.subspan(own.size());
    }
    return total;
}

void growOwnLines(Simulation& simulation, std::span<EnergyField* const> fields) {
    // Sums `work(field, block, number among all blocks)`.
    const auto sumOverBlocks = [&](std::size_t grain, const auto& work) {
        std::atomic<Energy> sum = 0;
        std::size_t earlier = 0;
        for (const EnergyField* field : fields) {
            const std::size_t blocks = growingBlocks(*field);
            simulation.workers().parallelFor(blocks, grain, [&](std::size_t first, std::size_t last, int) {
                for (; first < last; ++first) sum += work(*field, blockAt(*field, first), earlier + first);
            });
            earlier += blocks;
        }
        return sum.load();
    };
    constexpr std::size_t kVectorGrain = 8;
    Ledger& ledger = simulation.ledger();

    Wide mostDemand = 0;
    std::size_t blocks = 0;
    for (const EnergyField* field : fields) {
        mostDemand += Wide{field->spec().growth} * field->bounds().cells();
        blocks += growingBlocks(*field);
    }
    if (mostDemand > ledger.free()) {
        std::vector<Energy> demands(blocks);
        sumOverBlocks(kVectorGrain, [&](const auto& field, const auto& block, std::size_t number) {
            return demands[number] = demandOf(field, block);
        });
        if (const Energy demand = lineUpDemands(demands, fields, simulation.peers()); demand > ledger.free()) {
            const Rations rations(ledger.free(), demand, simulation.draws(Purpose("growth")).of(kNoId).below(demand));
            ledger.bookDrawn(sumOverBlocks(1, [&](const auto& field, const auto& block, std::size_t number) {
                return rations.grow(field, block, demands[number]);
            }));
            return;
        }
    }
    ledger.bookDrawn(sumOverBlocks(
        kVectorGrain, [](const auto& field, const auto& block, std::size_t) { return growFully(field, block); }));
}

}  // namespace

void growFields(Simulation& simulation, std::span<EnergyField* const> fields) {
    simulation.onOwnShare([&] { growOwnLines(simulation, fields); });
}

}  // namespace orrery
