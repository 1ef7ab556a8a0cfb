#include "april/life/schedule.h"

#include <algorithm>
#include <ranges>

#include <april/logic/actor.h>

#include "april/life/life.h"

namespace april {

void Schedule::noteNewPart(const Actor& actor) {
    anyParts_ = true;
    if (actor.isAlive() && actor.id_ < admittedBelow_) stale_ = true;
}

bool Schedule::noteObjectRoles() {
    bool changed = false;
    life_->roster.forEachFrom(stale_ ? 1 : admittedBelow_, [&](Id, Kind& kind, const Actor* actor) {
        if (actor == nullptr) return;
        for (const PartList::Entry& entry : actor->parts_.entries()) {
            const auto role = static_cast<std::size_t>(entry.role);
            const RoleRange was = kind.objectRoles.value_or(RoleRange{role, role + 1});
            kind.objectRoles = {std::min(was.first, role), std::max(was.last, role + 1)};
            changed = changed || (kind.objectRoles != was && kind.hasStages(kind.amongObjects()));
        }
    });
    return changed;
}

void Schedule::update() {
    if (!anyParts_) return;
    if (noteObjectRoles() || stale_) {
        for (Actor* actor : actors_) {
            if (actor != nullptr) forget(*actor);
        }
        admittedBelow_ = 1;
        stale_ = false;
    }
    if (dead_ > actors_.size() / 8) compact();
    life_->roster.forEachFrom(admittedBelow_, [&](Id id, const Kind& kind, Actor* actor) {
        if (id >= life_->firstNewborn()) return;
        if (kind.hasStages(kind.amongObjects()) || (actor != nullptr && !actor->parts_.entries().empty())) {
            admit(actor != nullptr ? *actor : *life_->roster.actor(id));
        }
    });
    admittedBelow_ = life_->firstNewborn();
}

void Schedule::admit(Actor& actor) {
    const Kind& kind = *actor.kind_;
    const RoleRange among = kind.amongObjects();
    for (std::size_t place = 0; place < kRoles.size(); ++place) {
        const Role role = kRoles[place];
        if (place >= among.first && place < among.last && !kind.stages[role].empty()) {
            turns_.emplace_back(&actor, Turn::Sort::Batch, place);
        }
        for (const PartList::Entry& entry : actor.parts_.entries() | std::views::reverse) {
            if (entry.role != role) continue;
            const Port* port = kind.gateCount > 0 ? kind.port(role, entry.id) : nullptr;
            turns_.emplace_back(entry.part, port != nullptr && port->gate ? Turn::Sort::GatedPart : Turn::Sort::Part);
        }
    }
    actor.place_ = static_cast<std::uint32_t>(actors_.size());
    actors_.push_back(&actor);
    starts_.push_back(turns_.size());
}

void Schedule::compact() {
    std::uint32_t kept = 0;
    std::size_t end = 0;
    for (std::size_t place = 0; place < actors_.size(); ++place) {
        if (actors_[place] == nullptr) continue;
        const std::span<const Turn> turns(turns_.data() + starts_[place], turns_.data() + starts_[place + 1]);
        starts_[kept] = end;
        for (const Turn turn : turns) turns_[end++] = turn;
        actors_[kept] = actors_[place];
        actors_[kept]->place_ = kept;
        ++kept;
    }
    turns_.resize(end, emptyTurn());
    actors_.resize(kept);
    starts_.resize(kept + 1);
    starts_.back() = end;
    dead_ = 0;
}

std::span<Schedule::Turn> Schedule::turnsOf(const Actor& actor) {
    if (!actor.isAlive() || actor.place_ == orrery::kNoRow) return {};
    return {turns_.data() + starts_[actor.place_], turns_.data() + starts_[actor.place_ + 1]};
}

void Schedule::forget(Actor& actor) {
    if (actor.place_ == orrery::kNoRow) return;
    std::ranges::fill(turnsOf(actor), emptyTurn());
    actors_[std::exchange(actor.place_, orrery::kNoRow)] = nullptr;
    ++dead_;
}

void Schedule::forget(const Actor& actor, const ActorComp* part) {
    std::ranges::replace_if(turnsOf(actor), [&](Turn turn) { return turn.target() == part; }, emptyTurn());
}

void Schedule::takeRare(Turn turn) {
    if (turn.sort() == Turn::Sort::GatedPart) {
        auto* part = static_cast<ActorComp*>(turn.target());
        const Parts::Socket socket = Parts::socketOf(*part);
        if (*socket.kind->gateAt(*socket.port->gate, socket.row) != 0) part->doSteps(1);
        return;
    }
    const auto* actor = static_cast<const Actor*>(turn.target());
    const std::size_t role = static_cast<std::size_t>(turn.sort()) - static_cast<std::size_t>(Turn::Sort::Batch);
    life_->batches.runRow(*actor->kind_, actor->row(), {role, role + 1});
    if (!dealing_) life_->batches.bookSpending();
}

inline void Schedule::take(Turn turn) {
    if (turn.sort() == Turn::Sort::Part) [[likely]] {
        static_cast<ActorComp*>(turn.address())->doSteps(1);
    } else if (turn.sort() != Turn::Sort::Empty) {
        takeRare(turn);
    }
}

void Schedule::run() {
    constexpr std::ptrdiff_t kFetchAhead = 96;
    // With 1, 2, 3, 4 or 6 parts an actor, each call in the unrolled loop then always goes to the same function, which
    // a CPU predicts fastest.
    constexpr std::ptrdiff_t kUnrolled = 12;
    // A part may empty any turn, but the array itself changes only in update().
    const Turn* turn = turns_.data();
    const Turn* const end = turn + turns_.size();
    while (turn != end) {
        life_->callbacks.guard([&] {
            while (end - turn >= kFetchAhead + kUnrolled) {
#pragma GCC unroll 12
                for (std::ptrdiff_t i = 0; i < kUnrolled; ++i) {
                    __builtin_prefetch(turn[kFetchAhead].address());
                    take(*turn++);
                }
            }
            while (turn != end) take(*turn++);
        });
    }
}

void Schedule::run(const Deal& deal) {
    if (dead_ > 0) compact();
    const std::vector<Actor*> actors = actors_;
    dealing_ = true;
    life_->callbacks.guard([&] { deal(actors); });
    dealing_ = false;
}

void Schedule::runActor(Actor* actor) {
    if (!dealing_ || actor == nullptr || actor->world() != &life_->world) return;
    for (const Turn& turn : turnsOf(*actor)) life_->callbacks.guard([&] { take(turn); });
}

}  // namespace april
