#include "april/life/life.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "engine/flags.h"
#include "engine/prefetch.h"

namespace april {
namespace {

/// What some rows owe in this tick. It lies in `room` if their genes have a cost, whose fraction is settled by lot.
const Energy* upkeepOf(const Kind& kind, Row first, Row size, const orrery::Simulation& simulation,
                       Chunk::Array<Energy>& room) {
    if (std::ranges::count(kind.traits, 0.0, &TraitGene::cost) == std::ssize(kind.traits)) {
        return &kind.columns.cost[first];
    }
    constexpr orrery::Purpose kUpkeep("upkeep");
    const orrery::Draws lots = simulation.draws(kUpkeep);
    for (Row i = 0; i < size; ++i) {
        const std::span<const float> genes = kind.genesOf(first + i);
        double extra = static_cast<double>(lots.rank(kind.columns.id[first + i]) >> 32) * 0x1p-32;
        for (const TraitGene& trait : kind.traits) extra += trait.cost * std::abs(genes[trait.index]);
        room[i] = saturatingSum(kind.columns.cost[first + i], static_cast<std::int64_t>(extra));
    }
    return room.data();
}

orrery::Bounds checked(orrery::Bounds bounds) {
    if (!bounds.valid()) {
        throw std::invalid_argument(
            fmt::format("a world cannot be {} by {}: each side is 1 to {}, with at most {} cells", bounds.width,
                        bounds.height, orrery::Bounds::kMaxSide, orrery::Bounds::kMaxCells));
    }
    return bounds;
}

}  // namespace

Life::Life(World& owner, const WorldSpec& spec)
    : world(owner), bounds(checked(spec.bounds)), simulation(spec.seed), archivist(&simulation.add<Archivist>(*this)) {
    simulation.ledger().setTotal(spec.energy);
    simulation.setTick([&owner] { owner.advance(); });
}

Kind* Life::findKind(ID kind) const {
    const auto found = whereabouts_.find(kind);
    return found == whereabouts_.end() ? nullptr : found->second.kind;
}

void Life::warnOfMissingKinds() {
    for (auto& [id, seen] : whereabouts_) {
        if (seen.kind != nullptr || world.actorFactories().contains(id) || std::exchange(seen.warnedOf, true)) continue;
        fmt::print(stderr, "april: warning: in world '{}' a component looks for the kind '{}', and there is none\n",
                   world.name(), world.nameForId(id));
    }
}

std::vector<orrery::Table*> Life::tables() const {
    std::vector<orrery::Table*> all;
    all.reserve(kinds.size());
    for (const auto& kind : kinds) all.push_back(kind->table);
    return all;
}

void Life::beginTick() {
    firstNewborn_ = simulation.nextId();
    events.beginTick();
}

Energy Life::chargeUpkeep(Kind& kind, Row first, Row size, std::vector<Victim>& dying) const {
    const LifeColumns& columns = kind.columns;
    for (const auto& column : {columns.age, columns.span, columns.energy, columns.cost}) {
        if (outgrowsCache()) orrery::prefetch(&column[first + size], size);
    }
    Chunk::Array<Energy> room;
    Chunk::Array<std::uint8_t> dies;
    const Energy paid = orrery::forEachLane(
        size, [ages = &columns.age[first], spans = &columns.span[first], energies = &columns.energy[first],
               costs = upkeepOf(kind, first, size, simulation, room), dies = dies.data()](std::size_t i) {
            const bool old = ++ages[i] > spans[i];
            const bool poor = energies[i] < costs[i];
            const Energy payment = old || poor ? 0 : costs[i];
            energies[i] -= payment;
            dies[i] = old || poor ? 1 : 0;
            return payment;
        });
    orrery::forEachSet(dies.data(), size, [&](std::size_t i) {
        const Row row = first + i;
        dying.push_back({&kind, row, columns.age[row] > columns.span[row] ? Death::Age : Death::Hunger});
    });
    return paid;
}

void Life::payUpkeep() {
    parts.settleWaiting();
    victims.fit(simulation.workers());
    std::atomic<Energy> paid = 0;
    const auto rowsOf = [](const Kind& kind) { return kind.table->rows(); };
    shareRows(rowsOf, 8192, [&](Kind& kind, std::size_t first, std::size_t last, int worker) {
        Energy sum = 0;
        for (; first < last; first += Chunk::kMaxSize) {
            forEachActingRun(kind, first, std::min(first + Chunk::kMaxSize, last),
                             [&](Row run, Row size) { sum += chargeUpkeep(kind, run, size, victims[worker]); });
        }
        paid += sum;
    });
    simulation.ledger().bookReleased(paid);
    buryVictims();
    closeGaps();
}

void Life::bury(Kind& kind, Row row, Death death) {
    for (Energy* account : {&kind.columns.energy[row], &kind.columns.partsEnergy[row]}) {
        simulation.ledger().release(*account, *account);
    }
    roster.noteDeath(kind, row);
    kind.table->remove(row, static_cast<orrery::Cause>(death));
}

void Life::buryVictims() {
    if (roster.inUse()) {
        // Users can see the order in which Actors are released, so it must not depend on workers or rows.
        std::vector<Victim>& all = victims[0];
        victims.forEach([&](std::vector<Victim>& some) {
            if (&some == &all) return;
            all.insert(all.end(), some.begin(), some.end());
            some.clear();
        });
        std::ranges::sort(all, {}, [](const Victim& victim) { return victim.kind->columns.id[victim.row]; });
    }
    victims.forEach([&](std::vector<Victim>& some) {
        for (const Victim& victim : some) bury(*victim.kind, victim.row, victim.death);
        some.clear();
    });
}

void Life::closeGaps() {
    for (const auto& kind : kinds) {
        kind->claimRows = 0;
        kind->table->commit(simulation.workers());
    }
}

const orrery::CellBands& Life::bandsOf(Kind& kind) const {
    if (!std::exchange(kind.bandsFresh, true)) kind.bands.build(bounds, *kind.table, simulation.workers());
    return kind.bands;
}

void Life::commit() {
    for (const auto& kind : kinds) {
        kind->bandsFresh = false;
        if (kind->claimRows == kind->table->rows()) continue;
        kind->reserveClaims(kind->table->rows());
        kind->clearClaims(kind->claimRows, kind->table->rows());
    }
    borders.migrate();
    for (orrery::EnergyField* field : fields) grazing_.settle(*field);
    hunting_.settle();
    births_.settle();
    closeGaps();
    sortScatteredKinds();
}

void Life::sortScatteredKinds() {
    constexpr Row kLeastRows = 1U << 14;
    constexpr orrery::Tick kShortestWait = 4;  // A sort costs about as much as a tick.
    constexpr orrery::Tick kLongestWait = 50;
    if (!outgrowsCache()) return;
    for (const auto& kind : kinds) {
        orrery::Table& table = *kind->table;
        // Each newborn ends up in a row far from its neighbours', and the others drift apart.
        const orrery::Tick wait = simulation.time() - kind->sortedAt;
        const bool due = wait >= kShortestWait || kind->addedWhenSorted == 0;
        const bool scattered = wait > kLongestWait || (due && table.added() - kind->addedWhenSorted > table.rows() / 5);
        // All ranks sort in the same tick, since the others would only wait.
        if (!simulation.peers().any(table.rows() >= kLeastRows && scattered)) continue;
        orrery::sortByPlace(bounds, table, simulation.workers());
        kind->sortedAt = simulation.time();
        kind->addedWhenSorted = table.added();
    }
}

}  // namespace april
