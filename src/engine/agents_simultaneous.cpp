// A simultaneous update: rules write to drafts of the columns and file requests, and then both are settled.

#include <orrery/engine/agents.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/bucket_sort.h"
#include "engine/claims.h"

namespace orrery {
namespace {

constexpr Row kTurnsAtOnce = 1024;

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

}  // namespace

template <class Item, class ParentOf>
void Agents::orderByLine(std::vector<Item>& births, const ParentOf& parentOf) const {
    if (births.empty() || !hasLines()) return;
    const auto line = [&](const Item& birth) { return lineOf(parentOf(birth)); };
    sortIntoBuckets(births, line(std::ranges::max(births, {}, line)) + 1, line);
}

void Agents::runSimultaneously(const Stretch& stretch,
                               const std::function<void(std::vector<FiledClaim>&)>& takeClaims) {
    constexpr Row kCopiesAtOnce = 16384;
    using Kind = Turn::Request::Kind;

    const auto commit = [&](const Draws& ranks) {
        // Each in order of row, and so of id.
        std::vector<Row> parents;
        std::vector<Birth> births;
        std::vector<Row> dying;
        std::vector<FiledClaim> claims;
        for (const std::vector<Turn::Request>& some : requests_) {
            for (const auto& [kind, row, what] : some) {
                if (kind == Kind::Claim) {
                    claims.push_back({ranks.rank(table_->ids()[row]), row, static_cast<Row>(claims.size()), what});
                } else if (kind == Kind::BirthAtSite) {
                    births.push_back({row, static_cast<std::uint32_t>(what)});
                } else {
                    (kind == Kind::Birth ? parents : dying).push_back(row);
                }
            }
        }
        contestSites(actors(), births, ranks);
        orderByLine(parents, std::identity());
        orderByLine(births, std::mem_fn(&Birth::parent));
        reviewDrafts(actors());
        model_->simulation().workers().parallelFor(
            actors(), kCopiesAtOnce,
            [&](std::size_t first, std::size_t last, int) { copyColumns(first, last, false); });
        giveBirths(parents);
        giveBirthsAtSites(births);
        for (const Row row : dying) remove(at(row));
        if (!claims.empty()) sortByLot(claims);
        takeClaims(claims);
    };
    const auto rules = [&](const Draws& draws) { runRules(stretch, draws); };
    model_->updateAtOnce(Model::Changing::Agents, std::cref(rules), std::cref(commit));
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

void Agents::giveBirthsAtSites(std::span<const Birth> births) {
    Simulation& simulation = model_->simulation();
    const Peers::Place place = simulation.peers().lineUp(births.size());
    simulation.takeIds(place.before);
    for (const auto& [parent, site] : births) admitAt(table_->addCopy(newId(), parent), site);
    simulation.takeIds(place.total - place.before - births.size());
}

}  // namespace orrery
