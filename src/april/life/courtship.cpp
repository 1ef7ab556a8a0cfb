#include "april/life/courtship.h"

#include <limits>
#include <map>

#include "april/life/life.h"
#include "engine/flags.h"

namespace april {

using orrery::kNoRow;

std::span<const Courtship::Couple> Courtship::pairOff(Kind& kind, const ClaimColumn& claim, Energy price) {
    willing_.clear();
    points_.clear();
    couples_.clear();
    orrery::forEachSet(claim.as<std::uint8_t>(), kind.claimRows, [&](Row row) {
        if (!kind.table->alive(row) || kind.columns.energy[row] < price) return;
        willing_.push_back(row);
        points_.add(kind, row);
    });
    orrery::Territory* territory = life_->borders.territory();
    if (territory != nullptr) {
        // Above 0, so that there is a halo for what rounding brings into reach.
        territory->setReach(std::max(claim.farthest, std::numeric_limits<float>::min()));
        life_->borders.swapGhosts(points_, points_);
        life_->borders.closeHalo();
    }
    const orrery::Draws draws = life_->simulation.draws(orrery::Purpose("mate"));
    pick(kind, claim, draws);
    for (Row i = 0; i < willing_.size(); ++i) {
        const Row other = picks_[i];
        // A lot decides on whose spot the child starts.
        if (other < willing_.size() && picks_[other] == i &&
            draws.rank(points_.ids[i]) < draws.rank(points_.ids[other])) {
            couples_.push_back({willing_[i], willing_[other]});
        }
    }
    if (territory != nullptr) pairAcrossBorders(kind, draws);
    return couples_;
}

void Courtship::pick(const Kind& kind, const ClaimColumn& claim, const orrery::Draws& draws) {
    picks_.assign(willing_.size(), kNoRow);
    if (points_.ids.size() < 2) return;
    const orrery::Workers& workers = life_->simulation.workers();
    if (!index_) index_.emplace(life_->bounds);
    index_->build(points_.ids, points_.x.data(), points_.y.data(), workers);
    workers.parallelFor(willing_.size(), 1024, [&](std::size_t first, std::size_t last, int) {
        for (std::size_t i = first; i < last; ++i) {
            const float reach = claim.reach.gene ? kind.genesOf(willing_[i])[*claim.reach.gene] : claim.reach.fixed;
            picks_[i] =
                index_->pickByLot({points_.x[i], points_.y[i], points_.ids[i], static_cast<Row>(i)}, reach, draws);
        }
    });
}

/// Whoever picks someone on another rank says so there, and sends its row along.
void Courtship::pairAcrossBorders(Kind& kind, const orrery::Draws& draws) {
    using Proposal = std::pair<Id, Id>;  // Who, and to whom.
    const orrery::Territory& territory = *life_->borders.territory();
    std::map<Proposal, Row> sent;
    orrery::Parcels parcels = territory.peers().parcels();
    for (Row i = 0; i < willing_.size(); ++i) {
        const Row other = picks_[i];
        if (other < willing_.size() || other == kNoRow) continue;
        sent.emplace(Proposal{points_.ids[i], points_.ids[other]}, willing_[i]);
        orrery::Parcel& parcel = parcels[territory.ownerOf(static_cast<std::uint32_t>(points_.y[other]))];
        parcel.put(points_.ids[other]);
        kind.table->pack(willing_[i], parcel);
    }
    territory.peers().deliver(std::move(parcels), [&](orrery::Parcel& parcel) {
        const auto own = parcel.take<Id>();
        const Row visitor = kind.table->unpack(parcel, orrery::Table::Seat::Last);
        visitors_.emplace_back(kind.table, visitor);
        const Id suitor = kind.columns.id[visitor];
        const auto mutual = sent.find({own, suitor});
        if (mutual == sent.end()) return;
        const Row row = mutual->second;
        couples_.push_back(draws.rank(own) < draws.rank(suitor) ? Couple{row, visitor} : Couple{kNoRow, row});
    });
}

void Courtship::dismissVisitors() {
    for (const auto& [table, row] : visitors_) table->dismiss(row);
    visitors_.clear();
}

}  // namespace april
