// Most claimants are alone in their cell, and in most other cells either the first takes all or there is enough for
// everyone. So the loops here sort only what is left after that, and avoid branches that depend on the data.

#include "april/life/grazing.h"

#include <algorithm>

#include "april/life/life.h"

namespace april {

using orrery::CellBands;

template <class Amount>
std::span<Grazing::Rival> Grazing::serveTheLonely(std::size_t band, Amount* stock, const orrery::Draws& draws,
                                                  Workspace& space) const {
    // Each visit shifts in a 1, so a cell with one visitor reads 1.
    std::uint8_t* visits = space.visits.reserve(CellBands::kCellsPerBand);
    std::fill_n(visits, CellBands::kCellsPerBand, 0);
    for (const Source& source : sources_) {
        source.bands->forEachPiece(band, [visits](std::span<const CellBands::Entry> entries) {
#pragma GCC unroll 4
            for (const auto [row, cell] : entries) visits[cell] = static_cast<std::uint8_t>((visits[cell] * 2) + 1);
        });
    }
    std::size_t rivalCount = 0;
    for (const Source source : sources_) {
        source.bands->forEachPiece(band, [=, &space, &rivalCount](std::span<const CellBands::Entry> entries) {
            CellBands::Entry* const crowded = space.crowded.reserve(entries.size());
            std::size_t crowdedCount = 0;
            for (const CellBands::Entry entry : entries) {
                const std::uint32_t alone = visits[entry.cell] == 1 ? 1 : 0;
                const std::uint32_t there = stock[entry.cell];
                const std::uint32_t meal = std::min(source.wishes[entry.row], there) * alone;
                stock[entry.cell] = static_cast<Amount>(there - meal);
                source.energies[entry.row] += meal;
                crowded[crowdedCount] = entry;
                crowdedCount += 1 - alone;
            }
            Rival* rival = space.rivals.reserve(rivalCount + crowdedCount) + rivalCount;
            for (const auto [row, cell] : std::span(crowded, crowdedCount)) {
                *rival++ = {draws.rank(source.ids[row]), &source.energies[row], cell, source.wishes[row]};
            }
            rivalCount += crowdedCount;
        });
    }
    return {space.rivals.data(), rivalCount};
}

template <class Amount>
void Grazing::serveRivals(std::span<Rival> rivals, Amount* stock, Tally* tallies) {
    const auto serve = [stock](const Rival& rival, std::uint32_t wish) {
        const std::uint32_t meal = std::min<std::uint32_t>(wish, stock[rival.cell]);
        *rival.account += meal;
        stock[rival.cell] -= static_cast<Amount>(meal);
    };
    for (const Rival& rival : rivals) tallies[rival.cell] = {.firstRank = rival.rank, .demand = 0};
    for (const Rival& rival : rivals) {
        Tally& tally = tallies[rival.cell];
        tally.firstRank = std::min(tally.firstRank, rival.rank);
        tally.demand += rival.wish;
    }
    for (Rival& rival : rivals) {
        const Tally& tally = tallies[rival.cell];
        const bool first = rival.rank == tally.firstRank;
        const bool enoughForAll = tally.demand <= stock[rival.cell];
        const std::uint32_t wish = rival.wish * (std::uint32_t{first} | std::uint32_t{enoughForAll});
        serve(rival, wish);
        tallies[rival.cell].demand -= wish;
        rival.wish -= wish;
    }
    const auto unserved = std::ranges::remove_if(
        rivals, [stock](const Rival& rival) { return std::min<std::uint32_t>(rival.wish, stock[rival.cell]) == 0; });
    const std::span<Rival> queue(rivals.begin(), unserved.begin());
    std::ranges::sort(queue, {}, &Rival::rank);
    for (const Rival& rival : queue) serve(rival, rival.wish);
}

void Grazing::settle(orrery::EnergyField& field) {
    sources_.clear();
    std::size_t claimants = 0;
    for (const auto& kind : life_->kinds) {
        for (const ClaimColumn& claim : kind->claims) {
            if (claim.field != &field || kind->claimRows == 0) continue;
            sources_.push_back({&life_->bandsOf(*kind), claim.as<std::uint32_t>(), kind->columns.id.data(),
                                kind->columns.energy.data()});
            claimants += kind->claimRows;
        }
    }
    if (sources_.empty()) return;
    const orrery::Draws draws = life_->simulation.draws(orrery::Purpose("graze"));
    workspaces_.fit(life_->simulation.workers());
    field.withPlanes([&](const auto& planes) {
        CellBands::forEachBand(
            life_->bounds, claimants, life_->simulation.workers(), [&](std::size_t band, int worker) {
                if (std::ranges::all_of(sources_, [&](const Source& source) { return source.bands->isEmpty(band); }))
                    return;
                Workspace& space = workspaces_[worker];
                auto* stock = &planes.amounts[band * CellBands::kCellsPerBand];
                serveRivals(serveTheLonely(band, stock, draws, space), stock,
                            space.tallies.reserve(CellBands::kCellsPerBand));
            });
    });
}

}  // namespace april
