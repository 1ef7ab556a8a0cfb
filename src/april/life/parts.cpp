#include "april/life/parts.h"

#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>

#include "april/life/cradle.h"
#include "april/life/life.h"

namespace april {

PartFactory* partFactory(const World& world, Role role, ID id) {
    switch (role) {
        case Role::Sensor: return world.sensorFactory(id);
        case Role::Reflex: return world.reflexFactory(id);
        case Role::Brain: return world.brainFactory(id);
        case Role::Actuator: break;
    }
    return world.actuatorFactory(id);
}

PartList::Entry* Parts::entryOf(const ActorComp& part) {
    return part.actor() == nullptr ? nullptr : part.actor()->parts_.find(&part);
}

Parts::Socket Parts::socketOf(const ActorComp& part) {
    const PartList::Entry* entry = entryOf(part);
    if (entry == nullptr || !part.actor()->isAlive()) return {};
    const Kind* kind = part.actor()->kind_;
    return {.kind = kind, .port = kind->port(entry->role, entry->id), .row = part.actor()->row()};
}

void Parts::detachFrom(Actor& actor, std::size_t first) {
    while (actor.parts_.entries().size() > first) actor.remove(actor.parts_.entries().back().part);
}

Ref<ActorComp> Parts::create(Actor& actor, Role role, ID id) {
    const Ref<PartFactory> factory(partFactory(life_->world, role, id));
    if (!factory) return nullptr;
    // A part joins its actor in its constructor, so a factory that then gives up leaves it behind.
    const std::size_t had = actor.parts_.entries().size();
    Ref<ActorComp> part;
    try {
        part = adopt(factory->create(&actor, id));
    } catch (...) {
        detachFrom(actor, had);
        throw;
    }
    if (!part || part->actor() != &actor) {
        detachFrom(actor, had);
        return nullptr;
    }
    entryOf(*part)->id = id;
    settle(actor);
    if (part->actor() == nullptr) return nullptr;
    Life::tellInserted(*part);
    return part;
}

void Parts::attach(Actor& actor, ActorComp& part, Role role, Energy cost, Energy energy) {
    if (actor.isAlive() ? energy > life_->simulation.ledger().free() : !life_->roster.isBare(actor)) return;
    actor.parts_.add(&actor, &part, role, cost, energy);
    life_->schedule.noteNewPart(actor);
    if (!actor.isAlive()) return;
    life_->simulation.ledger().draw(actor.kind_->columns.partsEnergy[actor.row()], energy);
    entryOf(part)->paidEnergy = energy;
    recount(actor);
}

bool Parts::setEnergy(ActorComp& part, Energy energy, Energy cost) {
    PartList::Entry& entry = *entryOf(part);
    const Actor& actor = *part.actor();
    if (energy > entry.paidEnergy && !life_->nursery.canAfford(actor, energy - entry.paidEnergy)) return false;
    entry.energy = energy;
    entry.cost = cost;
    if (actor.isAlive()) unsettled_.push_back(actor.id());
    return true;
}

void Parts::detach(ActorComp& part) {
    Actor& actor = *part.actor();
    if (actor.isAlive()) {
        life_->simulation.ledger().release(actor.kind_->columns.partsEnergy[actor.row()], entryOf(part)->paidEnergy);
        life_->schedule.forget(actor, &part);
    }
    actor.parts_.detach(&part);
    if (actor.isAlive()) recount(actor);
}

void Parts::recount(const Actor& actor) {
    Energy cost = actor.dna_.cost();
    for (const PartList::Entry& entry : actor.parts_.entries()) cost = saturatingSum(cost, entry.cost);
    actor.kind_->columns.cost[actor.row()] = cost;
}

void Parts::settle(Actor& actor) {
    if (!actor.isAlive()) return;
    orrery::Ledger& ledger = life_->simulation.ledger();
    Energy& bound = actor.kind_->columns.partsEnergy[actor.row()];
    for (std::size_t left = actor.parts_.entries().size(); left-- > 0;) {
        PartList::Entry& entry = actor.parts_.entries()[left];
        ledger.release(bound, std::exchange(entry.paidEnergy, 0));
        if (ledger.draw(bound, entry.energy)) {
            entry.paidEnergy = entry.energy;
        } else {
            actor.remove(entry.part);
        }
    }
    recount(actor);
}

void Parts::settleWaiting() {
    for (const Id id : unsettled_) {
        if (Actor* actor = life_->roster.actor(id)) settle(*actor);
    }
    unsettled_.clear();
}

}  // namespace april
