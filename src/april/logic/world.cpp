#include <april/logic/world.h>

#include <utility>

#include <april/aprillibrary.h>
#include <april/logic/director.h>
#include <april/logic/eventsource.h>

#include "april/life/life.h"

namespace april {

World::World(std::string name, Energy totalEnergy) : World(WorldSpec{.name = std::move(name), .energy = totalEnergy}) {
    listed_ = true;
    AprilLibrary::list(this);
}

World::World(const WorldSpec& spec)
    : name_(spec.name), link_(std::make_shared<World*>(this)), life_(std::make_unique<Life>(*this, spec)) {}

World::~World() {
    if (listed_) AprilLibrary::forget(this);
    life_->closing = true;
    {
        // Users' destructors run here, while the world still answers.
        const Callbacks::Scope scope(*this);
        life_->callbacks.guard([&] { stop(); });
        life_->roster.close();
        life_->events.clear();
        life_->callbacks.drop(std::exchange(director_, nullptr));
    }
    releaseFactories();
    *link_ = nullptr;
}

const orrery::Bounds& World::bounds() const { return life_->bounds; }
orrery::Simulation& World::simulation() const { return life_->simulation; }
World* World::next() const { return AprilLibrary::neighbour(this, 1); }
World* World::prev() const { return AprilLibrary::neighbour(this, -1); }
Director* World::director() const { return director_; }

bool World::setDirector(Director* director) {
    if (state_ != State::Stopped || (director != nullptr && director->world() != this)) return false;
    const Callbacks::Scope scope(*this);
    life_->callbacks.drop(std::exchange(director_, Ref<Director>(director)));
    return true;
}

bool World::start() {
    if (state_ != State::Stopped || life_->closing) {
        if (isRunning()) stopAsked_ = false;
        return isRunning();
    }
    const Callbacks::Scope scope(*this);
    if (!director_) director_ = make<Director>(this);
    stopAsked_ = false;
    state_ = State::Starting;
    try {
        state_ = director_->start() ? State::Running : State::Stopped;
        life_->borders.settle();
        if (life_->simulation.peers().leads()) life_->warnOfMissingKinds();
    } catch (...) {
        state_ = State::Stopped;
        throw;
    }
    if (stopAsked_) stop();
    return isRunning();
}

void World::stop() {
    stopAsked_ = state_ == State::Starting || life_->ticking;
    if (stopAsked_ || !isRunning()) return;
    const Callbacks::Scope scope(*this);
    state_ = State::Stopping;
    try {
        director_->stop();
    } catch (...) {
        state_ = State::Stopped;
        throw;
    }
    state_ = State::Stopped;
}

void World::advance() {
    Life& life = *life_;
    if (!isRunning() || life.callbacks.inside()) return;
    const Callbacks::Scope scope(*this);
    life.archivist->noteSetUp();
    life.ticking = true;
    life.beginTick();
    life.callbacks.guard([&] { director_->advance(); });
    life.closeGaps();
    life.ticking = false;
    if (stopAsked_) life.callbacks.guard([&] { stop(); });
    if (const std::exception_ptr error = life.callbacks.takeError()) std::rethrow_exception(error);
}

bool World::setTotEnergy(Energy total) { return !isRunning() && simulation().ledger().setTotal(total); }

orrery::EnergyField& World::addField(std::string name, const orrery::EnergyFieldSpec& spec) {
    life_->fields.reserve(life_->fields.size() + 1);
    return *life_->fields.emplace_back(
        &simulation().add<orrery::EnergyField>(std::move(name), bounds(), spec, simulation()));
}

orrery::EnergyField* World::field(std::string_view name) const {
    const auto found = std::ranges::find(life_->fields, name, &orrery::EnergyField::name);
    return found == life_->fields.end() ? nullptr : *found;
}

EventSource* World::createEvent(ID id) {
    const Callbacks::Scope scope(*this);
    return life_->events.create(id).release();
}

EventSource* World::firstEvent() const { return life_->events.sourceAt(0); }
EventLine* World::eventLine(ID id) const { return life_->events.line(id); }

}  // namespace april
