// A simultaneous update: rules write to drafts of the columns and file requests, and then both are settled.

#include <orrery/engine/agents.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace orrery {

void Turn::file(Request::Kind kind, std::uint64_t what) {
    requests_->push_back({.kind = kind, .row = row(), .line = 0, .rank = 0, .what = what});
}

void Agents::request(Turn& turn, Turn::Request::Kind kind) const {
    if (!owns(turn)) refuse(turn);
    turn.file(kind, 0);
}

void Agents::runSimultaneously(const Stretch& stretch, const std::function<void(Agent, std::uint64_t)>& settle) {
    constexpr Row kCopiesAtOnce = 16384;

    model_->requireSequential();
    if (settle) table_->peers().requireAlone("settling claims one at a time");
    Simulation& simulation = model_->simulation();
    const std::uint64_t seed = combine(simulation.seed(), model_->updates_++);
    const Draws draws(seed, simulation.time(), Purpose("turns"));
    const Draws ranks(seed, simulation.time(), Purpose("claims"));
    simulation.onOwnShare([&] {
        if (model_->isSpread()) {
            model_->runWithGhosts([&] { runRules(stretch, draws); });
        } else {
            runRules(stretch, draws);
        }
        const std::vector<Turn::Request> requests = sortedRequests(ranks);
        reviewDrafts(actors(), ranks);
        simulation.workers().parallelFor(actors(), kCopiesAtOnce, [&](std::size_t first, std::size_t last, int) {
            copyColumns(first, last, false);
        });
        settleRequests(requests, settle);
        if (model_->isSpread()) model_->closeHalo();
    });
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
    for (Agents* kind : model_->kinds_) kind->refreshIndex();

    const auto takeTurns = [&](Row first, Row last, int worker) {
        copyColumns(first, last, true);
        for (auto ghost = std::ranges::lower_bound(ghosts_, first); ghost != ghosts_.end() && *ghost < last; ++ghost) {
            stretch(std::exchange(first, *ghost + 1), *ghost, draws, requests_[worker]);
        }
        stretch(first, last, draws, requests_[worker]);
    };
    model_->setSimultaneous(true);
    try {
        workers.parallelFor(actors(), kTurnsAtOnce, [&](std::size_t first, std::size_t last, int worker) {
            for (; first < last; first += kTurnsAtOnce) takeTurns(first, std::min(first + kTurnsAtOnce, last), worker);
        });
    } catch (...) {
        model_->setSimultaneous(false);
        throw;
    }
    model_->setSimultaneous(false);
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

void Agents::settleRequests(std::span<const Turn::Request> requests,
                            const std::function<void(Agent, std::uint64_t)>& settle) {
    using Request = Turn::Request;
    Simulation& simulation = model_->simulation();
    const std::size_t births = std::ranges::count(requests, Request::Kind::Birth, &Request::kind);
    const Peers::Place place = simulation.peers().lineUp(births);
    simulation.takeIds(place.before);
    for (const Request& request : requests.first(births)) clone(at(request.row));
    simulation.takeIds(place.total - place.before - births);
    for (const Request& request : requests.subspan(births)) {
        const Agent agent = at(request.row);
        if (request.kind == Request::Kind::Death) {
            remove(agent);
        } else if (!settle) {
            throw std::logic_error("an agent made a claim, but simultaneously() was given no function to settle it");
        } else if (alive(agent)) {
            table_->makeRoom(kBirthRoom);
            settle(agent, request.what);
        }
    }
}

}  // namespace orrery
