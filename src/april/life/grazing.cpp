// Most claimants are alone in their cell, and in most other cells either the first takes all or there is enough for
// everyone. So the loops here sort only what is left after that, and avoid branches that depend on the data.

#include "april/life/grazing.h"

#include <algorithm>

#include "april/life/life.h"

namespace april {

using orrery::CellBands;

namespace {

/// Each visit shifts in a 1, so a cell with one visitor reads 1.
void countVisits(std::span<const CellBands::Entry> entries, std::uint8_t* visits) {
#pragma GCC unroll 4
    for (const CellBands::Entry& entry : entries) {
        std::uint8_t& count = visits[entry.cell];
        count = static_cast<std::uint8_t>((count * 2) + 1);
    }
}

/// Lists those who are not alone in `crowded`, and returns its end. On its own, this loop keeps all in registers.
template <class Amount>
[[gnu::noinline]] CellBands::Entry* serveIfAlone(std::span<const CellBands::Entry> entries, const std::uint8_t* visits,
                                                 Amount* stock, const std::uint32_t* wishes, Energy* energies,
                                                 CellBands::Entry* crowded) {
#pragma GCC unroll 4
    for (const CellBands::Entry& entry : entries) {
        const std::size_t row = entry.row;
        const std::size_t cell = entry.cell;
        const std::int64_t onesIfAlone = (std::int64_t{visits[cell]} - 2) >> 63;
        const std::uint64_t there = stock[cell];
        const std::uint64_t meal = std::min<std::uint64_t>(wishes[row], there) & onesIfAlone;
        stock[cell] = static_cast<Amount>(there - meal);
        energies[row] += meal;
        *crowded = entry;
        crowded += 1 + onesIfAlone;
    }
    return crowded;
}

}  // namespace

template <class Amount>
std::span<Grazing::Rival> Grazing::serveTheLonely(std::size_t band, Amount* stock, const orrery::Draws& draws,
                                                  Workspace& space) const {
    const std::size_t cells = CellBands::size(life_->bounds);
    std::uint8_t* visits = space.visits.reserve(cells);
    for (const Source& source : sources_) {
        if (life_->outgrowsCache()) source.bands->prefetch<Amount>(band, {stock, cells});
        source.bands->forEachPiece(band, [visits](auto entries) { countVisits(entries, visits); });
    }
    std::size_t rivalCount = 0;
    for (const Source source : sources_) {
        source.bands->forEachPiece(band, [&](std::span<const CellBands::Entry> entries) {
            CellBands::Entry* first = space.crowded.reserve(entries.size());
            const std::span crowded(first, serveIfAlone(entries, visits, stock, source.wishes, source.energies, first));
            Rival* rival = space.rivals.reserve(rivalCount + crowded.size()) + rivalCount;
            // The ids first, so that many are on their way from memory at once.
            for (std::size_t i = 0; i < crowded.size(); ++i) rival[i].rank = source.ids[crowded[i].row];
            for (const auto [row, cell] : crowded) {
                *rival = {draws.rank(rival->rank), &source.energies[row], cell, source.wishes[row]};
                ++rival;
            }
            rivalCount += crowded.size();
        });
    }
    for (const Source& source : sources_) source.bands->unmark(band, {visits, cells});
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
                if (std::ranges::all_of(sources_,
                                        [&](const Source& source) { return source.bands->rowsIn(band) == 0; }))
                    return;
                Workspace& space = workspaces_[worker];
                auto* stock = &planes.amounts[band * CellBands::kCellsPerBand];
                serveRivals(serveTheLonely(band, stock, draws, space), stock,
                            space.tallies.reserve(CellBands::size(life_->bounds)));
            });
    });
}

}  // namespace april
