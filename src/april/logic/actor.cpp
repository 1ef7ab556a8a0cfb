#include <april/logic/actor.h>

#include <cmath>

#include "april/life/life.h"

namespace april {

Actor::Actor(World* world) : world_(world) {
    if (world != nullptr && !Life::of(*world).closing) Life::of(*world).roster.addBare(*this);
}

Actor::~Actor() {
    // Still listed only if a derived constructor threw.
    if (world() != nullptr && Life::of(*world()).roster.isBare(*this)) Life::of(*world()).roster.removeBare(*this);
    parts_.clear();
}

Row Actor::row() const { return kind_->table->find(id_); }
Energy& Actor::account() const { return kind_->columns.energy[row()]; }

std::string Actor::kindName() const { return world() == nullptr ? "" : world()->nameForId(kind()); }
Factory* Actor::factory() const { return world() == nullptr ? nullptr : world()->actorFactory(kind()); }

const DNA& Actor::dna() const {
    Roster::completeDna(*this);
    return dna_;
}

std::uint64_t Actor::birth() const { return isAlive() ? kind_->columns.birth[row()] : last_.birth; }
std::uint64_t Actor::death() const { return saturatingSum(birth(), toLive()); }
std::uint64_t Actor::age() const { return isAlive() ? kind_->columns.age[row()] : last_.age; }
std::uint64_t Actor::toLive() const { return isAlive() ? kind_->columns.span[row()] : last_.span; }
std::uint64_t Actor::generation() const { return isAlive() ? kind_->columns.generation[row()] : last_.generation; }
Energy Actor::energy() const { return isAlive() ? account() : 0; }
Energy Actor::totalEnergy() const { return isAlive() ? account() + kind_->columns.partsEnergy[row()] : 0; }
Energy Actor::cost() const { return isAlive() ? kind_->columns.cost[row()] : last_.cost; }
float Actor::x() const { return isAlive() ? kind_->columns.x[row()] : last_.x; }
float Actor::y() const { return isAlive() ? kind_->columns.y[row()] : last_.y; }
float Actor::heading() const { return isAlive() ? kind_->columns.heading[row()] : last_.heading; }

bool Actor::moveTo(float x, float y) {
    if (!isAlive() || !std::isfinite(x) || !std::isfinite(y)) return false;
    kind_->columns.x[row()] = world()->bounds().confineX(x);
    kind_->columns.y[row()] = world()->bounds().confineY(y);
    return true;
}

bool Actor::turn(float degrees) {
    if (isAlive()) orrery::motion::turn(1, &kind_->columns.heading[row()], &degrees);
    return isAlive();
}

std::size_t Actor::inputCount() const { return isAlive() ? kind_->inputs.count : 0; }
std::size_t Actor::outputCount() const { return isAlive() ? kind_->outputs.count : 0; }

float Actor::input(std::size_t index) const { return isAlive() ? kind_->read(kind_->inputs, index, row()) : 0; }

void Actor::setOutput(std::size_t index, float value) {
    if (isAlive()) kind_->write(kind_->outputs, index, row(), value);
}

Component* Actor::find(Component* first, ID id) {
    while (first != nullptr && first->identificator() != id) first = first->next();
    return first;
}

bool Actor::remove(ActorComp* part) {
    if (part == nullptr || part->actor() != this) return false;
    if (world() == nullptr) {
        parts_.detach(part);
        part->decRef();
        return true;
    }
    Life& life = Life::of(*world());
    const Callbacks::Scope scope(life.world);
    life.parts.detach(*part);
    life.callbacks.drop(adopt(part));
    return true;
}

Actor* Actor::next() const { return world() == nullptr ? nullptr : Life::of(*world()).roster.after(*this); }
Actor* Actor::prev() const { return world() == nullptr ? nullptr : Life::of(*world()).roster.before(*this); }

bool Actor::decodeDNA() { return world() != nullptr && Life::of(*world()).nursery.decodeDna(*this); }

void Actor::makeAlive() {
    if (world() != nullptr) Life::of(*world()).nursery.makeAlive(*this);
}

}  // namespace april
