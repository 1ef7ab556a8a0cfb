#include <april/logic/actorcomp.h>

#include <april/logic/partfactory.h>

#include "april/life/life.h"

namespace april {

ActorComp::ActorComp(Role role, Actor* actor, Energy cost, Energy energy) {
    if (actor != nullptr && actor->world() != nullptr) {
        Life::of(*actor->world()).parts.attach(*actor, *this, role, cost, energy);
    }
}

ActorComp::~ActorComp() {
    // Still listed only if a derived constructor threw.
    if (Parts::entryOf(*this) != nullptr && actor_->world() != nullptr) Life::of(*actor_->world()).parts.detach(*this);
}

Energy ActorComp::cost() const {
    const PartList::Entry* entry = Parts::entryOf(*this);
    return entry == nullptr ? 0 : entry->cost;
}

Energy ActorComp::energy() const {
    const PartList::Entry* entry = Parts::entryOf(*this);
    return entry == nullptr ? 0 : entry->energy;
}

ID ActorComp::identificator() const {
    const PartList::Entry* entry = Parts::entryOf(*this);
    return entry == nullptr ? InvalidId : entry->id;
}

Factory* ActorComp::factory() const {
    const PartList::Entry* entry = Parts::entryOf(*this);
    return entry == nullptr || actor_->world() == nullptr ? nullptr
                                                          : partFactory(*actor_->world(), entry->role, identificator());
}

std::string ActorComp::myName() const {
    return actor_ == nullptr || actor_->world() == nullptr ? "" : actor_->world()->nameForId(identificator());
}

ActorComp* ActorComp::sibling(int step) const {
    return actor_ == nullptr ? nullptr : actor_->parts_.sibling(this, step);
}

void Sensor::report(std::size_t slot, float value) const {
    const auto [kind, port, row] = Parts::socketOf(*this);
    if (port != nullptr) kind->write(port->slots, slot, row, value);
}

void Reflex::trigger() const {
    const auto [kind, port, row] = Parts::socketOf(*this);
    if (port == nullptr) return;
    for (const std::uint32_t gate : port->trigger.gates) {
        if (std::uint8_t* open = kind->gateAt(gate, row)) *open = 1;
    }
}

float Actuator::command(std::size_t slot) const {
    const auto [kind, port, row] = Parts::socketOf(*this);
    return port == nullptr ? 0 : kind->read(port->slots, slot, row);
}

}  // namespace april
