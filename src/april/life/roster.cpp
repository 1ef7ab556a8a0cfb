#include "april/life/roster.h"

#include <algorithm>

#include <april/logic/actor.h>

#include "april/life/life.h"

namespace april {

using orrery::kNoId;

void Roster::build() {
    life_->simulation.peers().requireAlone("a model that walks its actors one by one");
    if (std::exchange(inUse_, true)) return;
    std::vector<std::pair<Id, Kind*>> living;
    for (const auto& kind : life_->kinds) {
        for (const Id id : kind->table->ids()) {
            if (id != kNoId) living.emplace_back(id, kind.get());
        }
    }
    std::ranges::sort(living, {}, &std::pair<Id, Kind*>::first);
    for (const auto& [id, kind] : living) append(*kind, id);
}

void Roster::append(Kind& kind, Id id) {
    entries_.insert(id, {.kind = &kind, .older = newest_});
    (newest_ == kNoId ? oldest_ : entries_.find(newest_)->newer) = id;
    newest_ = id;
}

void Roster::addBare(Actor& actor) {
    life_->simulation.peers().requireAlone("a kind with its own factory or with object components");
    bare_.push_back(&actor);
    actor.place_ = static_cast<std::uint32_t>(bare_.size() - 1);
    actor.incRef();
}

bool Roster::isBare(const Actor& actor) const { return actor.place_ < bare_.size() && bare_[actor.place_] == &actor; }

void Roster::removeBare(Actor& actor) {
    bare_.back()->place_ = actor.place_;
    bare_[actor.place_] = bare_.back();
    bare_.pop_back();
    actor.place_ = orrery::kNoRow;
}

void Roster::embody(Actor& actor, Id id) {
    build();
    removeBare(actor);
    Entry& entry = *entries_.find(id);
    entry.object = &actor;
    actor.id_ = id;
    actor.kind_ = entry.kind;
    actor.dnaWhole_ = entry.kind->withGenes.empty();
    // The first look-up builds the table's index, which must not happen later on a director's threads.
    static_cast<void>(actor.row());
}

void Roster::completeDna(const Actor& actor) {
    if (std::exchange(actor.dnaWhole_, true)) return;
    const std::span<const float> row = actor.kind_->genesOf(actor.row());
    const std::vector<double> genes(row.begin(), row.end());
    for (const Stage* stage : actor.kind_->withGenes) {
        actor.dna_.setGenes(stage->id, std::span(genes).subspan(stage->genes.first, stage->genes.count));
    }
}

void Roster::retire(Kind& kind, Row row) {
    const LifeColumns& columns = kind.columns;
    const Entry entry = entries_.erase(columns.id[row]);
    (entry.older == kNoId ? oldest_ : entries_.find(entry.older)->newer) = entry.newer;
    (entry.newer == kNoId ? newest_ : entries_.find(entry.newer)->older) = entry.older;
    cursor_ = kNoId;
    if (entry.object == nullptr) return;

    Actor& actor = *entry.object;
    completeDna(actor);
    life_->schedule.forget(actor);
    actor.last_ = {.birth = columns.birth[row],
                   .age = columns.age[row],
                   .span = columns.span[row],
                   .generation = columns.generation[row],
                   .cost = columns.cost[row],
                   .x = columns.x[row],
                   .y = columns.y[row],
                   .heading = columns.heading[row],
                   .older = entry.older,
                   .newer = entry.newer == kNoId ? life_->simulation.nextId() : entry.newer};
    actor.kind_ = nullptr;
    life_->callbacks.drop(adopt(&actor));
}

Actor* Roster::actor(Id id) {
    build();
    const Entry* entry = entries_.find(id);
    if (entry == nullptr) return nullptr;
    if (entry->object != nullptr || life_->closing) return entry->object;
    const Ref<Actor> made = make<Actor>(&life_->world);
    made->dna_ = entry->kind->dna;
    embody(*made, id);
    return made;
}

Actor* Roster::livingOrFirstBare(Id id) {
    if (id != kNoId) return actor(id);
    return bare_.empty() ? nullptr : bare_.front();
}

Actor* Roster::first() {
    build();
    return livingOrFirstBare(oldest_);
}

Actor* Roster::at(std::uint64_t index) {
    build();
    if (index >= entries_.size())
        return index - entries_.size() < bare_.size() ? bare_[index - entries_.size()] : nullptr;
    if (cursor_ == kNoId || index < cursorIndex_ / 2) {
        cursor_ = oldest_;
        cursorIndex_ = 0;
    }
    for (; cursorIndex_ < index; ++cursorIndex_) cursor_ = entries_.find(cursor_)->newer;
    for (; cursorIndex_ > index; --cursorIndex_) cursor_ = entries_.find(cursor_)->older;
    return actor(cursor_);
}

Actor* Roster::after(const Actor& from) {
    if (isBare(from)) return from.place_ + 1 < bare_.size() ? bare_[from.place_ + 1] : nullptr;
    if (from.isAlive()) return livingOrFirstBare(entries_.find(from.id_)->newer);
    if (from.id_ == kNoId) return nullptr;
    Id id = std::max(from.last_.newer, oldest_);
    while (id <= newest_ && entries_.find(id) == nullptr) ++id;
    return livingOrFirstBare(id <= newest_ ? id : kNoId);
}

Actor* Roster::before(const Actor& from) {
    build();
    if (isBare(from)) return from.place_ > 0 ? bare_[from.place_ - 1] : actor(newest_);
    if (from.isAlive()) return actor(entries_.find(from.id_)->older);
    Id id = std::min(from.last_.older, newest_);
    while (id > oldest_ && entries_.find(id) == nullptr) --id;
    return actor(id);
}

void Roster::reread() {
    inUse_ = false;
    entries_ = {};
    oldest_ = newest_ = cursor_ = kNoId;
}

void Roster::close() {
    std::vector<Actor*> objects = bare_;
    forEachFrom(1, [&](Id, Kind&, Actor* object) {
        if (object != nullptr) objects.push_back(object);
    });
    for (Actor* object : objects) life_->world.killActor(object);
}

}  // namespace april
