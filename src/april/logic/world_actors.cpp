// World's calls that make, find, feed and kill actors.

#include <april/logic/actor.h>
#include <april/logic/world.h>

#include "april/life/life.h"

namespace april {
namespace {

bool livesIn(const Actor* actor, const World* world) {
    return actor != nullptr && actor->isAlive() && actor->world() == world;
}

template <class Part>
Part* createPart(World& world, Actor* actor, Role role, ID id) {
    Life& life = Life::of(world);
    if (!livesIn(actor, &world) && (actor == nullptr || !life.roster.isBare(*actor))) return nullptr;
    const Callbacks::Scope scope(world);
    return static_cast<Part*>(life.parts.create(*actor, role, id).release());
}

}  // namespace

Actor* World::createActor(ID kind) {
    const Callbacks::Scope scope(*this);
    return life_->nursery.founder(kind).release();
}

std::uint64_t World::populate(ID kind, std::uint64_t count) {
    if (life_->archivist->isLoading()) return 0;
    const Callbacks::Scope scope(*this);
    if (Kind* known = life_->findKind(kind); known != nullptr && known->isPlain()) {
        return Births::found(*life_, *known, count);
    }
    std::uint64_t born = 0;
    while (born < count && life_->nursery.founder(kind) != nullptr) ++born;
    return born;
}

Actor* World::createOffspring(Actor* parent) {
    if (!livesIn(parent, this)) return nullptr;
    const Callbacks::Scope scope(*this);
    return life_->nursery.offspring(*parent, *parent).release();
}

Actor* World::createOffspring(Actor* first, Actor* second) {
    if (!livesIn(first, this) || !livesIn(second, this) || first->kind() != second->kind()) return nullptr;
    const Callbacks::Scope scope(*this);
    return life_->nursery.offspring(*first, *second).release();
}

bool World::killActor(Actor* actor) {
    const Callbacks::Scope scope(*this);
    if (livesIn(actor, this)) {
        life_->bury(*actor->kind_, actor->row(), Death::Killed);
        return true;
    }
    if (actor == nullptr || !life_->roster.isBare(*actor)) return false;
    life_->roster.removeBare(*actor);
    life_->callbacks.drop(adopt(actor));
    return true;
}

Actor* World::firstActor() const { return life_->roster.first(); }
Actor* World::actorAt(std::int64_t index) const { return index < 0 ? nullptr : life_->roster.at(index); }
Actor* World::findActor(orrery::Id id) const { return life_->roster.actor(id); }

std::uint64_t World::actorCount(ID kind) const {
    std::uint64_t count = 0;
    for (const auto& known : life_->kinds) {
        if (kind == InvalidId || known->dna.kind() == kind) count += known->table->countAll();
    }
    return count;
}

Sensor* World::createSensor(Actor* actor, ID id) { return createPart<Sensor>(*this, actor, Role::Sensor, id); }
Reflex* World::createReflex(Actor* actor, ID id) { return createPart<Reflex>(*this, actor, Role::Reflex, id); }
Brain* World::createBrain(Actor* actor, ID id) { return createPart<Brain>(*this, actor, Role::Brain, id); }
Actuator* World::createActuator(Actor* actor, ID id) { return createPart<Actuator>(*this, actor, Role::Actuator, id); }

bool World::feed(Actor* actor, Energy amount) {
    return livesIn(actor, this) && simulation().ledger().draw(actor->account(), amount);
}

bool World::give(Actor* from, Actor* to, Energy amount) {
    return livesIn(from, this) && livesIn(to, this) && orrery::Ledger::transfer(from->account(), to->account(), amount);
}

bool World::take(Actor* actor, Energy amount) {
    return livesIn(actor, this) && simulation().ledger().release(actor->account(), amount);
}

Energy World::graze(Actor* actor, std::string_view field, Energy most) {
    orrery::EnergyField* pasture = this->field(field);
    if (pasture == nullptr || !livesIn(actor, this)) return 0;
    return pasture->harvest(bounds().cellAt(actor->x(), actor->y()), actor->account(), most);
}

}  // namespace april
