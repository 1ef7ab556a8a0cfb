#include <april/batch/kind_spec.h>

#include <fmt/core.h>

#include <stdexcept>

#include <april/logic/actorfactory.h>
#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>

#include "april/batch/kind_builder.h"
#include "april/life/life.h"

namespace april {
namespace {

template <class Base, class Part>
class SpecFactory final : public Base, public MadeFromSpec {
public:
    SpecFactory(World* world, ComponentSpec spec) : Base(world), spec_(std::move(spec)) {}

    using Base::addMyself;

    std::string name(ID /*id*/) const override { return spec_.name; }
    std::vector<double> averageDNA(ID /*id*/) const override { return spec_.genes; }
    Wiring wiring(ID /*id*/) const override { return spec_.wiring; }
    std::unique_ptr<BatchComponent> createBatch(ID /*id*/) override { return spec_.batch ? spec_.batch() : nullptr; }

    Part* create(Actor* actor, ID id) override {
        if (!spec_.object) return nullptr;
        Ref<ActorComp> part = adopt(spec_.object(actor));
        if (part && dynamic_cast<Part*>(part.get()) == nullptr) {
            throw std::invalid_argument(this->world()->nameForId(id) +
                                        ": its class does not suit its place in the kind");
        }
        return static_cast<Part*>(part.release());
    }

private:
    ComponentSpec spec_;
};

class SpecActorFactory final : public ActorFactory, public MadeFromSpec {
public:
    SpecActorFactory(World* world, const DNA& dna) : ActorFactory(world) { defaultDNA() = dna; }
};

/// Registers a kind's components, and takes them out again unless the kind is made.
class Registration {
public:
    Registration(World& world, const KindSpec& spec, DNA& dna) : world_(&world), spec_(&spec), dna_(&dna) {}
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration() {
        for (const auto& undo : undos_) undo();
    }

    template <class Part, class Base>
    void add(Role role, const char* list, const std::vector<ComponentSpec>& specs,
             bool (FactoryRegistry::*remove)(Base*, ID)) {
        for (std::size_t i = 0; i < specs.size(); ++i) {
            const std::string name = fmt::format("{}.{}.{}", spec_->name, list, i);
            if (!specs[i].batch == !specs[i].object) {
                throw std::invalid_argument(name + ": set either `batch` or `object`");
            }
            const ID id = world_->checkAddId(name);
            const auto factory = make<SpecFactory<Base, Part>>(world_, specs[i]);
            if (!factory->addMyself(id)) throw std::invalid_argument(name + ": that ID has a factory already");
            undos_.emplace_back([world = world_, remove, factory, id] { (world->*remove)(factory, id); });
            dna_->add(role, id);
        }
    }

    void keep() { undos_.clear(); }

private:
    World* world_;
    const KindSpec* spec_;
    DNA* dna_;
    std::vector<std::function<void()>> undos_;
};

}  // namespace

ID addKind(World& world, const KindSpec& spec) {
    const Callbacks::Scope scope(world);
    Life& life = Life::of(world);
    if (spec.name.empty()) throw std::invalid_argument("a kind needs a name");
    const ID id = world.checkAddId(spec.name);
    if (life.simulation.find(spec.name) != nullptr || world.actorFactory(id) != nullptr ||
        life.findKind(id) != nullptr) {
        throw std::invalid_argument(fmt::format("the name '{}' is taken", spec.name));
    }
    Energy cost = spec.cost;
    bool plain = true;
    for (const auto* list : {&spec.sensors, &spec.reflexes, &spec.brains, &spec.actuators}) {
        for (const ComponentSpec& component : *list) {
            cost = saturatingSum(cost, component.cost);
            plain = plain && component.batch;
        }
    }
    DNA dna;
    dna.initDNA({.kind_ = id, .cost_ = cost, .age_ = spec.age, .energy_ = spec.energy});
    if (!dna.setHeredity(spec.heredity)) {
        throw std::invalid_argument(spec.name +
                                    ": mutation needs a rate from 0 to 1, and a finite sigma of at least 0");
    }
    // In the order of the gene column, so that a DNA lists its genes as a row does.
    Registration registration(world, spec, dna);
    registration.add<Sensor, SensorFactory>(Role::Sensor, "sensors", spec.sensors, &World::remSensorFactory);
    registration.add<Actuator, ActuatorFactory>(Role::Actuator, "actuators", spec.actuators,
                                                &World::remActuatorFactory);
    registration.add<Reflex, ReflexFactory>(Role::Reflex, "reflexes", spec.reflexes, &World::remReflexFactory);
    registration.add<Brain, BrainFactory>(Role::Brain, "brains", spec.brains, &World::remBrainFactory);

    Kind& kind = KindBuilder::build(life, dna);
    registration.keep();
    const auto factory = make<SpecActorFactory>(&world, dna);
    world.addActorFactory(factory, id);
    if (plain) kind.plainFactory = factory;
    return id;
}

}  // namespace april
