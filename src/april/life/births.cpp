#include "april/life/births.h"

#include <algorithm>
#include <tuple>

#include <april/logic/actor.h>

#include "april/life/cradle.h"
#include "april/life/heredity.h"
#include "april/life/life.h"
#include "engine/flags.h"
#include "engine/prefetch.h"

namespace april {
namespace {

constexpr std::size_t kBirthsGrain = 256;

void drawFounderGenes(const Kind& kind, Row row, orrery::Random& random) {
    for (const Stage* stage : kind.withGenes) {
        drawFounderGenes(kind, *stage, kind.genesOf(row).subspan(stage->genes.first, stage->genes.count), random);
    }
}

/// Of `count` ids from `first` on, those whose founders start on this rank's lines.
std::vector<Id> ownFounders(Id first, std::uint64_t count, const Cradle& cradle, const orrery::Territory* territory) {
    std::vector<Id> ids;
    if (territory == nullptr) ids.reserve(count);
    for (Id id = first; id < first + count; ++id) {
        if (territory == nullptr || territory->own().contains(cradle.lineOfFounder(id))) ids.push_back(id);
    }
    return ids;
}

void prefetchParent(const Kind& kind, Row row) {
    orrery::prefetch(kind.genesOf(row).data(), kind.genesOf(row).size());
    orrery::prefetch(&kind.columns.x[row]);
    orrery::prefetch(&kind.columns.y[row]);
    orrery::prefetch(&kind.columns.generation[row]);
}

void inheritGenes(const Kind& kind, Row child, Row parent, Row partner, orrery::Random& random) {
    std::ranges::copy(kind.genesOf(parent), kind.genesOf(child).begin());
    if (partner == parent) return;
    for (const Stage* stage : kind.withGenes) {
        const auto [first, count] = stage->genes;
        crossOver<float>(kind.genesOf(child).subspan(first, count), kind.genesOf(partner).subspan(first, count),
                         random);
    }
}

}  // namespace

std::uint64_t Births::found(Life& life, Kind& kind, std::uint64_t count) {
    orrery::Simulation& simulation = life.simulation;
    const Energy price = kind.dna.energy();
    if (price > 0) count = std::min(count, simulation.ledger().free() / price);
    count = std::min(count, orrery::Table::kMaxRows - simulation.peers().sum(kind.table->rows()));
    const Cradle cradle(simulation, life.bounds, kind, kind.dna);
    const std::vector<Id> ids = ownFounders(simulation.nextId(), count, cradle, life.borders.territory());
    const Row firstRow = kind.table->addUnset(ids);
    simulation.takeIds(count);
    simulation.onOwnShare([&] { simulation.ledger().bookDrawn(ids.size() * price); });
    const orrery::Draws draws = simulation.draws(kGenesPurpose);
    simulation.workers().parallelFor(ids.size(), kBirthsGrain, [&](std::size_t first, std::size_t last, int) {
        for (std::size_t i = first; i < last; ++i) {
            orrery::Random random = draws.of(ids[i]);
            cradle.fill(firstRow + i, std::nullopt);
            drawFounderGenes(kind, firstRow + i, random);
        }
    });
    for (const Id id : ids) life.roster.noteBirth(kind, id);
    return count;
}

void Births::file(Kind& kind, std::uint32_t claim, Row parent, Row partner) {
    const auto rowOfCells = static_cast<std::uint64_t>(kind.columns.y[parent]);
    (filingPlain_ ? plain_ : withObjects_)
        .push_back({(rowOfCells << 48) | kind.columns.id[parent], &kind, claim, parent, partner});
    if (!filingPlain_) return;  // Only its factory knows the price.
    const auto [first, second] = halves(kind.dna.energy());
    kind.columns.energy[parent] -= first;
    kind.columns.energy[partner] -= second;
}

void Births::collectDivisions(Kind& kind, const ClaimColumn& claim, std::uint32_t number) {
    const Energy price = kind.dna.energy();
    orrery::forEachSet(claim.as<std::uint8_t>(), kind.claimRows, [&](Row row) {
        if (kind.table->alive(row) && (!filingPlain_ || kind.columns.energy[row] >= price))
            file(kind, number, row, row);
    });
}

void Births::collectMatings(Kind& kind, const ClaimColumn& claim, std::uint32_t number) {
    const Energy price = filingPlain_ ? halves(kind.dna.energy())[0] : 0;
    for (const auto [parent, partner] : courtship_.pairOff(kind, claim, price)) {
        if (parent != orrery::kNoRow) {
            file(kind, number, parent, partner);
        } else {
            kind.columns.energy[partner] -= halves(kind.dna.energy())[1];
        }
    }
}

std::span<const orrery::Parents> Births::parentsOf(const Kind& kind, std::span<const Birth* const> births) {
    if (!kind.table->isObserved()) return {};
    parents_.clear();
    for (const Birth* birth : births) {
        parents_.push_back({kind.columns.id[birth->parent],
                            birth->partner == birth->parent ? orrery::kNoId : kind.columns.id[birth->partner]});
    }
    return parents_;
}

void Births::deliverToColumns(std::span<const Birth> births) {
    orrery::Simulation& simulation = life_->simulation;
    // Ranks own whole rows of cells, in order, so their births are in order too.
    const orrery::Peers::Place place = simulation.peers().lineUp(births.size());
    const Id firstId = simulation.takeIds(place.total) + place.before;
    const orrery::Draws draws = simulation.draws(kGenesPurpose);
    for (const auto& kind : life_->kinds) {
        ids_.clear();
        ofKind_.clear();
        for (const Birth& birth : births) {
            if (birth.kind != kind.get()) continue;
            ids_.push_back(firstId + (&birth - births.data()));
            ofKind_.push_back(&birth);
        }
        if (ids_.empty()) continue;
        const Row firstRow = kind->table->addUnset(ids_, parentsOf(*kind, ofKind_));
        const Cradle cradle(simulation, life_->bounds, *kind, kind->dna);
        const Mutation mutation(kind->dna.heredity(), kind->traits);
        const bool inherit = kind->dna.heredity().inherit;
        simulation.workers().parallelFor(ids_.size(), kBirthsGrain, [&](std::size_t first, std::size_t last, int) {
            for (std::size_t i = first; i < last; ++i) {
                if (i + 4 < last) prefetchParent(*kind, ofKind_[i + 4]->parent);
                const Birth& birth = *ofKind_[i];
                const Row row = firstRow + i;
                orrery::Random random = draws.of(ids_[i]);
                cradle.fill(row, Birthplace::beside(*kind, birth.parent, birth.partner));
                if (inherit) {
                    inheritGenes(*kind, row, birth.parent, birth.partner, random);
                } else {
                    drawFounderGenes(*kind, row, random);
                }
                mutation.apply(kind->genesOf(row), random);
            }
        });
    }
    for (std::size_t i = 0; i < births.size(); ++i) life_->roster.noteBirth(*births[i].kind, firstId + i);
}

void Births::deliverToFactories(std::span<const Birth> births) {
    for (const Birth& birth : births) {
        // Rows hold still until the commit ends, but users' code in an earlier birth may have killed a parent.
        Actor* parent = life_->roster.actor(birth.kind->columns.id[birth.parent]);
        Actor* partner = life_->roster.actor(birth.kind->columns.id[birth.partner]);
        if (parent == nullptr || partner == nullptr) continue;
        life_->callbacks.guard([&] { const Ref<Actor> child = life_->nursery.offspring(*parent, *partner); });
    }
}

void Births::settle() {
    plain_.clear();
    withObjects_.clear();
    for (const auto& kind : life_->kinds) {
        filingPlain_ = !kind->claims.empty() && kind->isPlain();
        for (std::uint32_t number = 0; number < kind->claims.size(); ++number) {
            const ClaimColumn& claim = kind->claims[number];
            if (claim.sort == ClaimColumn::Sort::Birth) collectDivisions(*kind, claim, number);
            if (claim.sort == ClaimColumn::Sort::Mate) collectMatings(*kind, claim, number);
        }
    }
    for (std::vector<Birth>* births : {&plain_, &withObjects_}) {
        std::ranges::sort(*births, {}, [](const Birth& birth) { return std::tie(birth.order, birth.claim); });
    }
    deliverToColumns(plain_);
    courtship_.dismissVisitors();
    deliverToFactories(withObjects_);
}

}  // namespace april
