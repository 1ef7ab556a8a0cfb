// A simultaneous update: rules write to drafts of the columns and file requests, and then both are settled.

#include <orrery/engine/agents.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "engine/model_ranks.h"

namespace orrery {

void Turn::file(Request::Kind kind, std::uint64_t what) {
    requests_->push_back({.kind = kind, .row = row(), .line = 0, .rank = 0, .what = what});
}

void Agents::request(Turn& turn, Turn::Request::Kind kind) const {
    if (!owns(turn)) refuse(turn);
    turn.file(kind, 0);
}

void Agents::runSimultaneously(const Stretch& stretch, const Settle& settle) {
    using Request = Turn::Request;
    constexpr Row kCopiesAtOnce = 16384;

    std::vector<Request> requests;
    std::span<const Request> claims;
    std::vector<ModelRanks::Claim> toShare;
    const auto commit = [&](const Draws& ranks) {
        requests = sortedRequests(ranks);
        const auto ofKind = [&](Request::Kind kind) {
            return std::ranges::equal_range(requests, kind, {}, &Request::kind);
        };
        reviewDrafts(actors(), ranks);
        model_->simulation().workers().parallelFor(
            actors(), kCopiesAtOnce,
            [&](std::size_t first, std::size_t last, int) { copyColumns(first, last, false); });
        giveBirths(ofKind(Request::Kind::Birth));
        for (const Request& death : ofKind(Request::Kind::Death)) remove(at(death.row));
        claims = ofKind(Request::Kind::Claim);
        if (!claims.empty() && !settle) {
            throw std::logic_error("an agent made a claim, but simultaneously() was given no function to settle it");
        }
        if (model_->spread() == nullptr) return;
        for (const Request& claim : claims) toShare.push_back({claim.rank, table_->ids()[claim.row], claim.what});
    };
    model_->updateAtOnce([&](const Draws& draws) { runRules(stretch, draws); }, commit);
    if (!settle) return;
    if (ModelRanks* spread = model_->spread()) {
        spread->settle(*this, toShare, settle);
        return;
    }
    for (const Request& claim : claims) {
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
    constexpr Row kTurnsAtOnce = 1024;

    const Workers& workers = model_->simulation().workers();
    const auto columns = table_->columns();
    drafts_.resize(columns.size());
    for (std::size_t i = 1; i < columns.size(); ++i) drafts_[i].reserve(actors() * columns[i]->rowBytes());
    requests_.fit(workers);
    requests_.forEach([](auto& requests) { requests.clear(); });

    const auto takeTurns = [&](Row first, Row last, int worker) {
        copyColumns(first, last, true);
        const std::vector<Row>& ghosts = share_.ghosts;
        for (auto ghost = std::ranges::lower_bound(ghosts, first); ghost != ghosts.end() && *ghost < last; ++ghost) {
            stretch(std::exchange(first, *ghost + 1), *ghost, draws, requests_[worker]);
        }
        stretch(first, last, draws, requests_[worker]);
    };
    workers.parallelFor(actors(), kTurnsAtOnce, [&](std::size_t first, std::size_t last, int worker) {
        for (; first < last; first += kTurnsAtOnce) takeTurns(first, std::min(first + kTurnsAtOnce, last), worker);
    });
}

std::vector<Turn::Request> Agents::sortedRequests(const Draws& ranks) const {
    using Request = Turn::Request;
    std::vector<Request> requests;
    requests_.forEach([&](const auto& filed) { requests.insert(requests.end(), filed.begin(), filed.end()); });
    for (Request& request : requests) {
        const Id id = table_->ids()[request.row];
        request.line = request.kind == Request::Kind::Birth ? lineOf(request.row) : 0;
        request.rank = request.kind == Request::Kind::Claim ? ranks.rank(id) : id;
    }
    // Stable, so that one agent's claims keep the order in which it filed them.
    std::ranges::stable_sort(requests, {}, [](const Request& one) { return std::tie(one.kind, one.line, one.rank); });
    return requests;
}

void Agents::giveBirths(std::span<const Turn::Request> births) {
    Simulation& simulation = model_->simulation();
    const Peers& peers = simulation.peers();
    const Id first = simulation.nextId();
    const Peers::Place place = peers.lineUp(births.size());
    // Each rank's lines follow the last one's. Without lines, their parents' ids tell how the ranks' children mingle.
    std::vector<Id> parents;
    if (peers.several() && !hasLines() && place.total > 0) {
        for (const Turn::Request& birth : births) parents.push_back(birth.rank);
        parents = peers.gatherAll<Id>(parents);
        std::ranges::sort(parents);
    }
    const auto skipTo = [&](std::uint64_t nth) {
        simulation.takeIds(std::max(first + nth, simulation.nextId()) - simulation.nextId());
    };
    for (const Turn::Request& birth : births) {
        skipTo(parents.empty() ? place.before : std::ranges::lower_bound(parents, birth.rank) - parents.begin());
        clone(at(birth.row));
    }
    skipTo(place.total);
}

void Agents::settleClaim(Agent claimant, std::uint64_t what, const Settle& settle) {
    table_->makeRoom(kBirthRoom);
    settle(claimant, what);
}

}  // namespace orrery
