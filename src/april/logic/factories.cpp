#include <april/aprillibrary.h>
#include <april/logic/genericactorfactory.h>
#include <april/logic/worldfactory.h>

#include "april/life/heredity.h"
#include "april/life/life.h"

namespace april {

std::string Factory::name(ID id) const { return world() == nullptr ? "" : world()->nameForId(id); }

bool Factory::setEnergy(ActorComp* part, Energy energy, Energy cost) {
    const bool inWorld = part != nullptr && part->actor() != nullptr && part->actor()->world() != nullptr;
    return inWorld && Life::of(*part->actor()->world()).parts.setEnergy(*part, energy, cost);
}

Actor* ActorFactory::create(ID kind) {
    DNA dna;
    dna.initDNA({.kind_ = kind});
    copyDefaultDNA(dna);
    Breeding::setKind(dna, kind);
    auto* actor = new Actor(world());
    setDNA(actor, dna);
    return actor;
}

void ActorFactory::copyDefaultDNA(DNA& dna) {
    if (defaultDna_.isValid()) {
        dna = defaultDna_;
        return;
    }
    // Components may have been added to a DNA that was never given its numbers.
    std::vector<std::uint64_t> values = defaultDna_.valuesI();
    values[DNA::OffKind] = dna.kind();
    values[DNA::OffCost] = 1;
    values[DNA::OffAge] = 100;
    values[DNA::OffEnergy] = 100;
    dna = defaultDna_;
    dna.setValuesI(values);
}

bool ActorFactory::setDNA(Actor* actor, const DNA& dna) {
    if (actor == nullptr || actor->id() != orrery::kNoId) return false;
    actor->dna_ = dna;
    return true;
}

GenericActorFactory* GenericActorFactory::findMyself(World* world) {
    if (world == nullptr) return nullptr;
    for (const auto& [kind, factory] : world->actorFactories()) {
        if (auto* generic = dynamic_cast<GenericActorFactory*>(factory)) return generic;
    }
    return nullptr;
}

bool GenericActorFactory::addNewKind(const DNA::InitData& init) {
    if (init.kind_ == InvalidId || dnas_.contains(init.kind_)) return false;
    dnas_[init.kind_].initDNA(init);
    return true;
}

DNA& GenericActorFactory::dna(ID kind) { return dnas_.contains(kind) ? dnas_[kind] : unknown_ = {}; }

Actor* GenericActorFactory::create(ID kind) { return dnas_.contains(kind) ? ActorFactory::create(kind) : nullptr; }

void GenericActorFactory::copyDefaultDNA(DNA& dna) { dna = this->dna(dna.kind()); }

WorldFactory::WorldFactory(std::string name) : Factory(nullptr), name_(std::move(name)) {
    AprilLibrary::list(this, name_);
}

WorldFactory::~WorldFactory() { AprilLibrary::forget(this); }

}  // namespace april
