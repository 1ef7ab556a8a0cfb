#include "april/life/hunting.h"

#include <algorithm>
#include <tuple>

#include "april/life/life.h"

namespace april {

using orrery::CellBands;

void Hunting::findMeetings(std::size_t band, const orrery::Draws& draws, Workspace& space) const {
    // Few cells see a kill. Each sweep marks those still in question, so that only they are sorted.
    constexpr std::uint8_t kHunter = 1;
    constexpr std::uint8_t kHunterAndPrey = 3;
    constexpr std::uint8_t kStrike = 7;
    std::uint8_t* marks = space.marks.reserve(CellBands::size(life_->bounds));
    const auto forEachMarked = [&](const Kind& kind, std::uint8_t least, const auto& visit) {
        kind.bands.forEachPiece(band, [&](std::span<const CellBands::Entry> entries) {
            CellBands::Entry* const found = space.found.reserve(entries.size());
            std::size_t count = 0;
#pragma GCC unroll 4
            for (const CellBands::Entry entry : entries) {
                found[count] = entry;
                count += marks[entry.cell] >= least ? 1 : 0;
            }
            for (const auto [row, cell] : std::span(found, count)) visit(row, cell);
        });
    };

    for (const Source source : sources_) {
        source.kind->bands.forEachPiece(band, [=](std::span<const CellBands::Entry> entries) {
            for (const auto [row, cell] : entries) marks[cell] |= source.chances[row] > 0 ? kHunter : 0;
        });
    }
    space.prey.clear();
    for (std::uint32_t herd = 0; herd < preyKinds_.size(); ++herd) {
        forEachMarked(*preyKinds_[herd], kHunter, [&](Row row, orrery::Cell cell) {
            marks[cell] = kHunterAndPrey;
            space.prey.push_back({cell, herd, preyKinds_[herd]->columns.id[row], row});
        });
    }
    space.strikers.clear();
    for (std::uint32_t number = 0; number < sources_.size(); ++number) {
        const Source& source = sources_[number];
        forEachMarked(*source.kind, kHunterAndPrey, [&](Row row, orrery::Cell cell) {
            const std::uint64_t rank = draws.rank(source.kind->columns.id[row]);
            orrery::Random random(orrery::combine(rank, source.number));
            if (!random.chance(source.chances[row])) return;
            marks[cell] = kStrike;
            space.strikers.push_back({cell, rank, number, row, random});
        });
    }
    std::erase_if(space.prey, [marks](const Prey& prey) { return marks[prey.cell] != kStrike; });
    for (const Source& source : sources_) source.kind->bands.unmark(band, {marks, CellBands::size(life_->bounds)});
}

void Hunting::strike(Striker& striker, std::span<Prey>& herd, int worker) const {
    const Source& source = sources_[striker.source];
    Kind* preyKind = preyKinds_[source.herd];
    const bool inHerd = preyKind == source.kind;
    if (source.chances[striker.row] == 0 || herd.size() <= (inHerd ? 1 : 0)) return;
    std::size_t pick = striker.random.below(herd.size() - (inHerd ? 1 : 0));
    if (inHerd && herd[pick].row == striker.row) pick = herd.size() - 1;
    const Row caught = std::exchange(herd[pick], herd.back()).row;
    herd = herd.first(herd.size() - 1);

    Energy& meal = preyKind->columns.energy[caught];
    orrery::Ledger::transfer(meal, source.kind->columns.energy[striker.row], meal);
    life_->victims[worker].push_back({preyKind, caught, Death::Hunted});
    for (const Source& own : sources_) {
        if (own.kind == preyKind) own.chances[caught] = 0;  // The dead do not hunt.
    }
}

void Hunting::settleMeetings(Workspace& space, int worker) const {
    std::ranges::sort(space.strikers, {}, [](const Striker& one) { return std::tie(one.cell, one.rank, one.source); });
    std::ranges::sort(space.prey, {}, [](const Prey& one) { return std::tie(one.cell, one.herd, one.id); });
    auto prey = space.prey.begin();
    for (auto striker = space.strikers.begin(); striker != space.strikers.end();) {
        const orrery::Cell cell = striker->cell;
        space.herds.assign(preyKinds_.size(), {});
        for (; prey != space.prey.end() && prey->cell == cell; ++prey) {
            std::span<Prey>& herd = space.herds[prey->herd];
            herd = {prey - std::ssize(herd), prey + 1};
        }
        for (; striker != space.strikers.end() && striker->cell == cell; ++striker) {
            strike(*striker, space.herds[sources_[striker->source].herd], worker);
        }
    }
}

void Hunting::settle() {
    sources_.clear();
    preyKinds_.clear();
    std::size_t rows = 0;
    std::uint32_t claims = 0;
    for (const auto& kind : life_->kinds) {
        for (const ClaimColumn& claim : kind->claims) {
            if (claim.prey == nullptr || claim.prey->kind == nullptr) continue;
            const std::uint32_t number = claims++;
            if (kind->claimRows == 0) continue;
            const auto herd = std::ranges::find(preyKinds_, claim.prey->kind) - preyKinds_.begin();
            if (herd == std::ssize(preyKinds_)) preyKinds_.push_back(claim.prey->kind);
            sources_.push_back({kind.get(), claim.as<float>(), static_cast<std::uint32_t>(herd), number});
            life_->bandsOf(*kind);
            life_->bandsOf(*claim.prey->kind);
            rows += kind->claimRows + claim.prey->kind->table->rows();
        }
    }
    if (sources_.empty()) return;
    const orrery::Workers& workers = life_->simulation.workers();
    const orrery::Draws draws = life_->simulation.draws(orrery::Purpose("hunt"));
    workspaces_.fit(workers);
    life_->victims.fit(workers);
    CellBands::forEachBand(life_->bounds, rows, workers, [&](std::size_t band, int worker) {
        if (std::ranges::all_of(sources_, [&](const Source& source) { return source.kind->bands.rowsIn(band) == 0; }))
            return;
        findMeetings(band, draws, workspaces_[worker]);
        settleMeetings(workspaces_[worker], worker);
    });
    life_->buryVictims();
}

}  // namespace april
