// A simultaneous update: rules write to drafts of the columns and file requests, and then both are settled.

#include <orrery/engine/agents.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace orrery {

void Turn::file(Request::Kind kind, std::uint64_t what) {
    requests_->push_back({.kind = kind, .row = row(), .rank = 0, .what = what});
}

void Agents::request(Turn& turn, Turn::Request::Kind kind) const {
    if (!owns(turn)) refuse(turn);
    turn.file(kind, 0);
}

void Agents::runSimultaneously(const Stretch& stretch, const std::function<void(Agent, std::uint64_t)>& settle) {
    constexpr Row kTurnsAtOnce = 1024;
    constexpr Row kCopiesAtOnce = 16384;

    model_->requireSequential();
    const Simulation& simulation = model_->simulation();
    const Workers& workers = simulation.workers();
    const std::uint64_t seed = combine(simulation.seed(), model_->updates_++);
    const Draws draws(seed, simulation.time(), Purpose("turns"));
    const Draws ranks(seed, simulation.time(), Purpose("claims"));
    const Row rows = actors();

    const auto columns = table_->columns();
    drafts_.resize(columns.size());
    for (std::size_t i = 1; i < columns.size(); ++i) drafts_[i].reserve(rows * columns[i]->rowBytes());
    const auto forEachColumn = [&](std::size_t first, std::size_t last, const auto& copy) {
        for (std::size_t i = 1; i < columns.size(); ++i) {
            const std::size_t bytes = columns[i]->rowBytes();
            copy(columns[i]->bytes() + (first * bytes), drafts_[i].data() + (first * bytes), (last - first) * bytes);
        }
    };
    requests_.fit(workers);
    requests_.forEach([](auto& requests) { requests.clear(); });

    model_->setSimultaneous(true);
    try {
        workers.parallelFor(rows, kTurnsAtOnce, [&](std::size_t first, std::size_t last, int worker) {
            for (; first < last; first += kTurnsAtOnce) {
                const std::size_t end = std::min<std::size_t>(first + kTurnsAtOnce, last);
                forEachColumn(first, end, [](auto* live, auto* draft, auto size) { std::memcpy(draft, live, size); });
                stretch(static_cast<Row>(first), static_cast<Row>(end), draws, requests_[worker]);
            }
        });
    } catch (...) {
        model_->setSimultaneous(false);
        throw;
    }
    model_->setSimultaneous(false);

    reviewDrafts(rows, ranks);
    workers.parallelFor(rows, kCopiesAtOnce, [&](std::size_t first, std::size_t last, int) {
        forEachColumn(first, last, [](auto* live, auto* draft, auto size) { std::memcpy(live, draft, size); });
    });
    settleRequests(ranks, settle);
}

void Agents::settleRequests(const Draws& ranks, const std::function<void(Agent, std::uint64_t)>& settle) {
    using Request = Turn::Request;
    std::vector<Request> requests;
    requests_.forEach([&](const auto& filed) { requests.insert(requests.end(), filed.begin(), filed.end()); });
    for (Request& request : requests) {
        const Id id = table_->ids()[request.row];
        request.rank = request.kind == Request::Kind::Claim ? ranks.rank(id) : id;
    }
    // Stable, so that one agent's claims keep the order in which it filed them.
    std::ranges::stable_sort(requests, {},
                             [](const Request& request) { return std::pair(request.kind, request.rank); });
    for (const Request& request : requests) {
        const Agent agent = at(request.row);
        if (request.kind == Request::Kind::Birth) {
            clone(agent);
        } else if (request.kind == Request::Kind::Death) {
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
