// A simultaneous update: rules write to drafts of the columns and file requests, and then both are settled.

#include <orrery/engine/agents.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "engine/bucket_sort.h"
#include "engine/model_ranks.h"

namespace orrery {
namespace {

constexpr Row kTurnsAtOnce = 1024;

struct FiledClaim {
    std::uint64_t lot;
    Row row;
    Row nth;  ///< So that one agent's claims keep the order in which it filed them.
    std::uint64_t what;
};

/// Lots are evenly spread, so that few share a bucket.
void sortByLot(std::vector<FiledClaim>& claims) {
    const auto bucketOf = [buckets = claims.size()](const FiledClaim& claim) {
        return static_cast<std::size_t>((Wide{claim.lot} * buckets) >> 64);
    };
    const auto keyOf = [](const FiledClaim& claim) { return (Wide{claim.lot} << 32) | claim.nth; };
    Row begin = 0;
    for (const Row end : sortIntoBuckets(claims, claims.size(), bucketOf)) {
        if (end - begin > 1) std::ranges::sort(claims.begin() + begin, claims.begin() + end, {}, keyOf);
        begin = end;
    }
}

/// Each in order of row, and so of id.
struct Requests {
    std::vector<Row> parents;
    std::vector<Row> dying;
    std::vector<FiledClaim> claims;
};

template <class Request>
Requests sortOut(const std::vector<std::vector<Request>>& stretches, const Table& table, const Draws& ranks) {
    Requests all;
    for (const std::vector<Request>& stretch : stretches) {
        for (const auto& [kind, row, what] : stretch) {
            if (kind == Request::Kind::Claim) {
                all.claims.push_back({ranks.rank(table.ids()[row]), row, static_cast<Row>(all.claims.size()), what});
            } else {
                (kind == Request::Kind::Birth ? all.parents : all.dying).push_back(row);
            }
        }
    }
    return all;
}

}  // namespace

void Agents::runSimultaneously(const Stretch& stretch, const Settle& settle) {
    constexpr Row kCopiesAtOnce = 16384;

    std::vector<FiledClaim> claims;
    std::vector<ModelRanks::Claim> toShare;
    const auto commit = [&](const Draws& ranks) {
        auto [parents, dying, filed] = sortOut(requests_, *table_, ranks);
        claims = std::move(filed);
        orderByLine(parents);
        reviewDrafts(actors(), ranks);
        model_->simulation().workers().parallelFor(
            actors(), kCopiesAtOnce,
            [&](std::size_t first, std::size_t last, int) { copyColumns(first, last, false); });
        giveBirths(parents);
        for (const Row row : dying) remove(at(row));
        if (claims.empty()) return;
        if (!settle) {
            throw std::logic_error("an agent made a claim, but simultaneously() was given no function to settle it");
        }
        sortByLot(claims);
        if (model_->spread() == nullptr) return;
        for (const FiledClaim& claim : claims) toShare.push_back({claim.lot, table_->ids()[claim.row], claim.what});
    };
    const auto rules = [&](const Draws& draws) { runRules(stretch, draws); };
    model_->updateAtOnce(Model::Changing::Agents, std::cref(rules), std::cref(commit));
    if (!settle) return;
    if (ModelRanks* spread = model_->spread()) {
        spread->settle(*this, toShare, settle);
        return;
    }
    for (const FiledClaim& claim : claims) {
        if (table_->alive(claim.row)) settleClaim(at(claim.row), claim.what, settle);
    }
}

void Agents::copyColumns(std::size_t first, std::size_t last, bool toDrafts) {
    const auto columns = table_->columns();
    for (std::size_t i = 1; i < columns.size(); ++i) {
        const std::size_t bytes = columns[i]->rowBytes();
        std::byte* live = columns[i]->bytes() + (first * bytes);
        std::byte* draft = drafts_[i].data() + (first * bytes);
        std::memcpy(toDrafts ? draft : live, toDrafts ? live : draft, (last - first) * bytes);
    }
}

void Agents::runRules(const Stretch& stretch, const Draws& draws) {
    const auto columns = table_->columns();
    drafts_.resize(columns.size());
    for (std::size_t i = 1; i < columns.size(); ++i) drafts_[i].reserve(actors() * columns[i]->rowBytes());
    requests_.resize((actors() + kTurnsAtOnce - 1) / kTurnsAtOnce);

    const auto takeTurns = [&](Row first, Row last, std::vector<Turn::Request>& requests) {
        requests.clear();
        copyColumns(first, last, true);
        const std::vector<Row>& ghosts = share_.ghosts;
        for (auto ghost = std::ranges::lower_bound(ghosts, first); ghost != ghosts.end() && *ghost < last; ++ghost) {
            stretch(std::exchange(first, *ghost + 1), *ghost, draws, requests);
        }
        stretch(first, last, draws, requests);
    };
    model_->simulation().workers().parallelFor(requests_.size(), 1, [&](std::size_t first, std::size_t last, int) {
        for (Row i = first; i < last; ++i) {
            takeTurns(i * kTurnsAtOnce, std::min((i + 1) * kTurnsAtOnce, actors()), requests_[i]);
        }
    });
}

void Agents::orderByLine(std::vector<Row>& parents) const {
    if (!hasLines() || parents.empty()) return;
    const auto line = [this](Row row) { return lineOf(row); };
    sortIntoBuckets(parents, line(std::ranges::max(parents, {}, line)) + 1, line);
}

void Agents::giveBirths(std::span<const Row> parents) {
    Simulation& simulation = model_->simulation();
    const Peers& peers = simulation.peers();
    const Peers::Place place = peers.lineUp(parents.size());
    if (place.total == 0) return;
    const auto skipTo = [&, first = simulation.nextId()](std::uint64_t nth) {
        simulation.takeIds(std::max(first + nth, simulation.nextId()) - simulation.nextId());
    };
    if (hasLines() || !peers.several()) {
        skipTo(place.before);
        addChildren(parents);
    } else {
        // Only their parents' ids tell how the ranks' children mingle.
        std::vector<Id> ids(parents.size());
        std::ranges::transform(parents, ids.begin(), [this](Row row) { return table_->ids()[row]; });
        ids = peers.gatherAll<Id>(ids);
        std::ranges::sort(ids);
        for (const Row parent : parents) {
            skipTo(std::ranges::lower_bound(ids, table_->ids()[parent]) - ids.begin());
            clone(at(parent));
        }
    }
    skipTo(place.total);
}

void Agents::settleClaim(Agent claimant, std::uint64_t what, const Settle& settle) {
    table_->makeRoom(kBirthRoom);
    settle(claimant, what);
}

}  // namespace orrery
