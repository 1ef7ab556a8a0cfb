// A world's factories. One may serve several IDs; it is saved under the first.

#include <fmt/core.h>

#include <algorithm>

#include <april/aprillibrary.h>
#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/eventfactory.h>
#include <april/logic/genericactorfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>

#include "april/archive/archivist.h"
#include "april/life/life.h"

namespace april {
namespace {

/// Calls `visit(sort, factories, add, remove)`.
template <class Visit>
void forEachFactorySort(const World& world, const Visit& visit) {
    visit("actor", world.actorFactories(), &World::addActorFactory, &World::remActorFactory);
    visit("sensor", world.sensorFactories(), &World::addSensorFactory, &World::remSensorFactory);
    visit("reflex", world.reflexFactories(), &World::addReflexFactory, &World::remReflexFactory);
    visit("brain", world.brainFactories(), &World::addBrainFactory, &World::remBrainFactory);
    visit("actuator", world.actuatorFactories(), &World::addActuatorFactory, &World::remActuatorFactory);
    visit("event", world.eventFactories(), &World::addEventFactory, &World::remEventFactory);
}

template <class F>
Ref<F> makeSavedFactory(World& world, const Archive& saved, ID id) {
    const auto name = saved.get<std::string>("name");
    const auto className = saved.get<std::string>("class");
    if (isRegistered(className)) return makeRegistered<F>(className, {.world = &world, .id = id}, "a factory");
    const Ref<Factory> made = adopt(AprilLibrary::factoryForString(&world, name));
    if (!made || classNameOf(*made) != className || dynamic_cast<F*>(made.get()) == nullptr) {
        refuseClass(fmt::format("the factory '{}' is not registered under that name. It", name), className);
    }
    return Ref<F>(static_cast<F*>(made.get()));
}

std::string factoryKey(std::string_view sort, std::size_t number) { return fmt::format("{} {}", sort, number); }

}  // namespace

DNA Archivist::defaultDna(const ActorFactory* factory, ID kind) {
    if (const auto* generic = dynamic_cast<const GenericActorFactory*>(factory)) {
        return generic->dnas_.contains(kind) ? generic->dnas_.at(kind) : DNA();
    }
    return factory == nullptr ? DNA() : factory->defaultDna_;
}

std::vector<DNA> Archivist::dnasOf(const ActorFactory& factory) {
    std::vector<DNA> dnas{factory.defaultDna_};
    if (const auto* generic = dynamic_cast<const GenericActorFactory*>(&factory)) {
        for (const auto& [kind, dna] : generic->dnas_) dnas.push_back(dna);
    }
    return dnas;
}

std::uint64_t Archivist::dnaDigest(const ActorFactory& factory) {
    DnaWriter writer;
    for (const DNA& dna : dnasOf(factory)) writer.add(dna);
    Archive archive;
    writer.save(archive);
    return archive.digest();
}

void Archivist::saveFactories(Archive& archive, SaveFor purpose) const {
    forEachFactorySort(life_->world, [&]<class F>(const char* sort, const std::map<ID, F*>& factories, auto, auto) {
        std::vector<Ref<F>> distinct;
        std::map<F*, std::vector<ID>> served;
        for (const auto& [id, factory] : factories) {
            if (dynamic_cast<MadeFromSpec*>(factory) != nullptr) continue;
            if (!served.contains(factory)) distinct.emplace_back(factory);
            served[factory].push_back(id);
        }
        for (std::size_t number = 0; number < distinct.size(); ++number) {
            F& factory = *distinct[number];
            if (purpose == SaveFor::Digest) {
                saveObject(factory, archive, factoryKey(sort, number), purpose);
                continue;
            }
            Archive& group = archive.addGroup(factoryKey(sort, number));
            group.put("ids", served[&factory]);
            group.put("name", factory.factoryName());
            group.put("class", classNameOf(factory));
            saveObject(factory, group, "state", purpose);
            if constexpr (std::same_as<F, ActorFactory>) saveDnas(factory, served[&factory].front(), group);
        }
    });
}

void Archivist::saveDnas(const ActorFactory& factory, ID kind, Archive& archive) const {
    DnaWriter writer;
    for (const DNA& dna : dnasOf(factory)) writer.add(dna);
    writer.save(archive);
    archive.put("dna_is_as_built",
                !setUp_ || (setUp_->dnaDigests.contains(kind) && setUp_->dnaDigests.at(kind) == dnaDigest(factory)));
}

/// A DNA that is as the model built it is a parameter, and a model that was built afresh keeps its own.
void Archivist::loadDnas(ActorFactory& factory, const Archive& archive, bool isNew) const {
    if (!isNew && door_ != Door::World && archive.get<bool>("dna_is_as_built")) return;
    DnaReader reader(archive);
    factory.defaultDna_ = reader.take();
    auto* generic = dynamic_cast<GenericActorFactory*>(&factory);
    if (generic == nullptr) return;
    generic->dnas_.clear();
    while (!reader.empty()) {
        const DNA dna = reader.take();
        generic->dnas_[dna.kind()] = dna;
    }
}

void Archivist::makeFactories(const Archive& archive) {
    World& world = life_->world;
    forEachFactorySort(world, [&]<class F>(const char* sort, const std::map<ID, F*>& factories, auto add, auto remove) {
        factoryUndos_.emplace_back([&world, &factories, remove, had = factories] {
            for (const auto& [id, factory] : std::map(factories)) {
                if (!had.contains(id)) (world.*remove)(factory, id);
            }
        });
        for (std::size_t number = 0; archive.hasGroup(factoryKey(sort, number)); ++number) {
            const Archive& saved = archive.group(factoryKey(sort, number));
            const auto ids = saved.get<std::vector<ID>>("ids");
            if (ids.empty() || ids.front() == InvalidId) saved.refuse("serves no ID");
            const bool isNew = !factories.contains(ids.front());
            const Ref<F> factory =
                isNew ? makeSavedFactory<F>(world, saved, ids.front()) : Ref<F>(factories.at(ids.front()));
            if (classNameOf(*factory) != saved.get<std::string>("class")) {
                throw orrery::ArchiveError(fmt::format("the {} factory of ID {} was a {}, and is a {}", sort,
                                                       ids.front(), saved.get<std::string>("class"),
                                                       classNameOf(*factory)));
            }
            for (const ID id : ids) (world.*add)(factory, id);
            if constexpr (std::same_as<F, ActorFactory>) loadDnas(*factory, saved, isNew);
        }
    });
}

void Archivist::fillFactories(const Archive& archive) {
    forEachFactorySort(life_->world, [&]<class F>(const char* sort, const std::map<ID, F*>& factories, auto, auto) {
        for (std::size_t number = 0; archive.hasGroup(factoryKey(sort, number)); ++number) {
            const Archive& saved = archive.group(factoryKey(sort, number));
            const auto found = factories.find(saved.get<std::vector<ID>>("ids").front());
            if (found != factories.end()) loadObject(*Ref<F>(found->second), saved, "state");
        }
    });
}

}  // namespace april
