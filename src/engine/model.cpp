#include <orrery/engine/model.h>

#include <algorithm>
#include <stdexcept>

#include <orrery/engine/agents.h>

namespace orrery {

Model::Model(Simulation& simulation, Parameters& parameters)
    : Part("(model)"), simulation_(&simulation), parameters_(&parameters) {}

Parameters& Model::parameters() const {
    if (parameters_ == nullptr) throw std::logic_error("declare a parameter as a member of the model or in setUp()");
    return *parameters_;
}

void Model::start() {
    setUp();
    parameters_ = nullptr;
    simulation_->setTick([this] { tick(); });
}

void Model::tick() {
    if (ticking_) return;
    const auto turnOver = [this](bool intoTick) {
        ticking_ = intoTick;
        updates_ = 0;
        for (Agents* kind : kinds_) kind->turnOver(intoTick);
    };
    simulation_->stepTime();
    turnOver(true);
    try {
        simulation_->fireTimers();
        step();
    } catch (...) {
        turnOver(false);
        throw;
    }
    turnOver(false);
}

void Model::save(Archive& archive) const {
    if (ticking_) archive.refuse("a model cannot be saved during a tick");
}

void Model::load(const Archive& archive) {
    if (ticking_) archive.refuse("a model cannot be loaded during a tick");
}

void Model::afterLoad() {
    for (Agents* kind : kinds_) {
        kind->idIndex_.discard();
        kind->turnOver(false);
        kind->loaded();
    }
}

void Model::shuffled(std::initializer_list<Agents*> kinds, const std::function<void(Agent)>& rule) const {
    std::vector<std::pair<Agents*, Row>> order;
    for (Agents* kind : kinds) {
        for (Row row = 0; row < kind->actors(); ++row) order.emplace_back(kind, row);
    }
    random().shuffle(order);
    for (const auto& [kind, row] : order) {
        for (Agents* each : kinds) each->table_->makeRoom(Agents::kBirthRoom);
        if (kind->table_->alive(row)) rule(kind->at(row));
    }
}

void Model::setSimultaneous(bool simultaneous) {
    simultaneous_ = simultaneous;
    for (Agents* kind : kinds_) kind->updateProperties();
}

void Model::refuseSharedChange() {
    throw std::logic_error(
        "in a simultaneous update an agent changes only itself: draw from its Turn's random(), read fields with at(), "
        "and claim() the rest");
}

}  // namespace orrery
