// How code that runs on every rank alike borrows the agents that it works on.

#include "engine/model_ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace orrery {

bool ModelRanks::mayBeElsewhere(Id id) const {
    return id != kNoId && id < model_->simulation().nextId() && asked_.find(id) == nullptr;
}

void ModelRanks::borrow(std::span<const Id> ids) {
    Parcel lent;
    for (const Id id : ids) {
        if (!mayBeElsewhere(id)) continue;
        asked_.insert(id, true);
        for (std::uint32_t number = 0; number < kinds().size(); ++number) {
            Agents& kind = *kinds()[number];
            const Row row = kind.table_->find(id);
            if (row >= kind.share_.ownRows) continue;
            lent.put(number);
            kind.table_->pack(row, lent);
            kind.table_->dismiss(row);
            ++kind.share_.elsewhere;
        }
    }
    peers().deliver(Parcels(peers().count(), lent), [this](Parcel& parcel) {
        Agents& kind = *kinds()[parcel.take<std::uint32_t>()];
        --kind.share_.elsewhere;
        kind.enterSpace(kind.table_->unpack(parcel, Table::Seat::Last));
    });
}

Agent ModelRanks::find(const Agents& kind, Id id) {
    const Table& table = kind.table();
    if (!model_->isSimultaneous()) model_->requireTogether("finding an agent");
    const Row here = table.find(id);
    if (model_->isSimultaneous()) {
        if (here == kNoRow && id != kNoId) lookAtAll(kind);
    } else if ((here == kNoRow || here < kind.share_.ownRows) && mayBeElsewhere(id)) {
        if (peers().any(std::ranges::any_of(kinds(), [](const Agents* each) { return each->table().room() == 0; }))) {
            peers().requireAlone(fmt::format("finding over {} agents between two simultaneous updates", kLoanRoom));
        }
        borrow({&id, 1});
        return find(kind, id);
    }
    return here == kNoRow ? Agent{} : kind.at(here);
}

Agent ModelRanks::pick(const Agents& kind, Random& random) {
    if (!model_->isSimultaneous()) model_->requireTogether("picking an agent");
    // One process draws from rows that include those of the dead, whose ids are known nowhere.
    const auto common = kind.table().ids().subspan(kind.share_.ownRows);
    if (kind.share_.removed != kind.share_.removedBefore ||
        (!model_->isSimultaneous() && std::ranges::count(common, kNoId) > 0)) {
        peers().requireAlone(fmt::format("picking one of '{}' in a tick that has removed some", kind.table().name()));
    }
    if (model_->isSimultaneous()) lookAtAll(kind);
    const auto rank = static_cast<Row>(random.below(kind.count()));
    return model_->isSimultaneous() ? kind.at(rank) : find(kind, nthId(kind, rank));
}

/// By bisection, so that no rank needs the others' ids.
Id ModelRanks::nthId(const Agents& kind, Row rank) const {
    const auto ids = kind.table().ids().first(peers().leads() ? kind.table().rows() : kind.share_.ownRows);
    std::vector<Id> open(ids.begin(), ids.end());
    std::erase(open, kNoId);
    Id low = 1;
    for (Id high = model_->simulation().nextId() - 1; low < high;) {
        const Id middle = std::midpoint(low, high);
        const auto isLower = [middle](Id id) { return id <= middle; };
        const auto lower = static_cast<Row>(peers().sum(std::ranges::count_if(open, isLower)));
        const bool amongLower = rank < lower;
        std::erase_if(open, [&](Id id) { return isLower(id) != amongLower; });
        if (amongLower) {
            high = middle;
        } else {
            low = middle + 1;
            rank -= lower;
        }
    }
    return low;
}

void ModelRanks::beginRound(std::span<const Id> ids) {
    ++round_;
    borrow(ids);
    for (const Agents* kind : kinds()) kind->table_->makeRoom(2 * kLoanRoom);
}

std::vector<SharedClaim> ModelRanks::takeShared(const Agents& kind, const Agents& targets,
                                                std::vector<FiledClaim>& claims) const {
    const auto toShare = [&](const FiledClaim& claim) {
        return SharedClaim{claim.lot, kind.table().ids()[claim.row], claim.what};
    };
    const auto isOwnTarget = [&](Id id) {
        const Row row = targets.table().find(id);
        return row != kNoRow && !std::ranges::binary_search(targets.share_.ghosts, row);
    };
    // The lot from which on an agent's meetings are shared.
    IdHash<std::uint64_t> sharedFrom;
    const auto share = [&](Id id, std::uint64_t lot) {
        if (std::uint64_t* first = sharedFrom.find(id)) {
            *first = std::min(*first, lot);
        } else if (id != kNoId) {
            sharedFrom.insert(id, +lot);
        }
    };
    const auto isShared = [&](Id id, std::uint64_t lot) {
        const std::uint64_t* first = sharedFrom.find(id);
        return first != nullptr && *first <= lot;
    };

    for (auto next = claims.begin(); peers().any(next != claims.end());) {
        std::vector<SharedClaim> abroad;
        for (; next != claims.end() && abroad.size() <= kRound / peers().count(); ++next) {
            if (!isOwnTarget(next->what)) abroad.push_back(toShare(*next));
        }
        for (const SharedClaim& claim : peers().gatherAll<SharedClaim>(abroad)) {
            if (isOwnTarget(claim.what)) share(claim.what, claim.lot);
        }
    }
    std::vector<SharedClaim> shared;
    auto kept = claims.begin();
    for (const FiledClaim& filed : claims) {
        const SharedClaim claim = toShare(filed);
        if (isOwnTarget(claim.what) && !isShared(claim.claimant, claim.lot) && !isShared(claim.what, claim.lot)) {
            *kept++ = filed;
            continue;
        }
        share(claim.claimant, claim.lot);
        share(claim.what, claim.lot);
        shared.push_back(claim);
    }
    claims.erase(kept, claims.end());
    return shared;
}

void ModelRanks::settle(Agents& kind, std::span<const SharedClaim> own, const Agents::Settle& settle) {
    // Lots are evenly spread, so each round takes an equal range of them.
    const std::uint64_t rounds = (peers().sum(own.size()) + kRound - 1) / kRound;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const auto isDue = [&](const SharedClaim& claim) { return (Wide{claim.lot} * rounds) >> 64 == round; };
        const std::span<const SharedClaim> due(own.begin(), std::ranges::find_if_not(own, isDue));
        own = own.subspan(due.size());
        std::vector<SharedClaim> claims = peers().gatherAll(due);
        std::ranges::stable_sort(claims, {}, &SharedClaim::lot);

        keepOwn();
        std::vector<Id> likely;
        for (const SharedClaim& claim : claims) likely.insert(likely.end(), {claim.claimant, claim.what});
        beginRound(likely);
        claims_ = claims;
        for (const SharedClaim& claim : claims) {
            if (const Agent claimant = find(kind, claim.claimant)) kind.settleClaim(claimant, claim.what, settle);
        }
    }
    claims_.clear();
}

void ModelRanks::expectEventOf(Id owner) {
    if (eventOwners_.empty()) eventOwners_ = model_->simulation().timers().ownersDue(owner);
    // Those that were cancelled meanwhile are passed over.
    while (nextEvent_ < eventOwners_.size() && eventOwners_[nextEvent_] != owner) ++nextEvent_;
    if (nextEvent_ >= eventsBorrowed_ && nextEvent_ < eventOwners_.size()) {
        if (eventsBorrowed_ > 0) keepOwn();
        eventsBorrowed_ = std::min<std::size_t>(nextEvent_ + kRound, eventOwners_.size());
        beginRound(std::span(eventOwners_).first(eventsBorrowed_).subspan(nextEvent_));
    }
    ++nextEvent_;
}

void ModelRanks::forEachCommonRow(const Borderland& land, const std::function<void(const Table&, Row)>& visit) const {
    for (const Agents* kind : kinds()) {
        if (&landOf(*kind) != &land) continue;
        for (Row row = kind->share_.ownRows; row < kind->table().rows(); ++row) visit(kind->table(), row);
    }
}

}  // namespace orrery
