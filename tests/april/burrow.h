#pragma once

#include <april/aprillibrary.h>
#include <april/builtin.h>
#include <april/logic/classes.h>
#include <april/logic/director.h>
#include <april/logic/eventfactory.h>
#include <april/logic/genericactorfactory.h>
#include <april/logic/sensorfactory.h>
#include <april/logic/worldfactory.h>

/// A world with a class of the user's for each thing that April saves.
namespace april::saving {

constexpr ID kMole = 1;
constexpr ID kEar = 2;
constexpr ID kStock = 3;
constexpr ID kLine = 4;

/// Gives any class a number to save.
template <class Base>
class Counting : public Base {
public:
    using Base::Base;

    bool save(Archive& archive) const override {
        archive.put("count", count);
        return Base::save(archive);
    }
    bool load(const Archive& archive) override {
        archive.get("count", count);
        return Base::load(archive);
    }

    std::uint64_t count = 0;
};

class Thunder : public Counting<EventData> {
    using Counting::Counting;
};

class Storm : public Counting<EventSource> {
    using Counting::Counting;

    void doSteps(int /*steps*/) override {
        const auto thunder = make<Thunder>(world(), 3);
        thunder->count = count += RANDINT_0_MAX(10U);
        if (EventLine* line = world()->eventLine(kLine)) line->postActivity(thunder);
    }
};

class Ear : public Counting<Sensor> {
    using Counting::Counting;

    void doSteps(int /*steps*/) override {
        World& world = *actor()->world();
        // A damaged archive may have no line, or a quiet one.
        const EventLine* line = world.eventLine(kLine);
        if (const auto* thunder = dynamic_cast<Thunder*>(line ? line->lastEventData() : nullptr))
            count += thunder->count;
        world.feed(actor(), 12);
        if (count % 7 == 0) adopt(world.createOffspring(actor()));
    }
};

class Claw : public Counting<Actuator> {
    using Counting::Counting;

    void doSteps(int /*steps*/) override { actor()->turn(static_cast<float>(++count)); }
};

class Mole : public Counting<Actor> {
public:
    explicit Mole(World* world) : Counting(world), claw(make<Claw>(this, 1, 2)) {}

    Claw* claw;

private:
    void inserted() override { count += 1000 + id(); }
};

class MoleFactory : public Counting<ActorFactory> {
public:
    explicit MoleFactory(World* world, Energy cost = 2) : Counting(world) {
        initDNA({.kind_ = kMole, .cost_ = cost, .age_ = 20, .energy_ = 30});
        defaultDNA().setHeredity({.rate = 0.5, .sigma = 0.1});
        defaultDNA().addSensor(kEar);
        defaultDNA().addSensor(kStock);
        addMyself(kMole);
    }
    std::string factoryName() override { return "Moles"; }
    Actor* create(ID /*kind*/) override {
        ++count;
        auto* mole = new Mole(world());
        setDNA(mole);
        return mole;
    }
};

class EarFactory : public SensorFactory {
public:
    using SensorFactory::SensorFactory;
    Sensor* create(Actor* actor, ID /*id*/) override { return new Ear(actor, 3, 5); }
    [[nodiscard]] std::vector<double> averageDNA(ID /*id*/) const override { return {0.5, 0.25}; }
};

class Foreman : public Counting<Director> {
    using Counting::Counting;

    void advance() override {
        if (++count % 5 == 0) adopt(world()->createActor(kMole));
        Director::advance();
    }
};

class Burrow : public Counting<World> {
    using Counting::Counting;
    [[nodiscard]] std::string factoryName() const override { return "Burrows"; }
};

class BurrowFactory : public WorldFactory {
public:
    BurrowFactory() : WorldFactory("Burrows") {}
    using WorldFactory::create;
    World* create(const std::string& name, Energy energy) override { return new Burrow(name, energy); }
};

/// Opens the library, and tells it how to make these classes again.
inline void registerBurrows() {
    initAprilLibrary();
    make<BurrowFactory>();
    AprilLibrary::registerFactory("Moles",
                                  [](World* world, const std::string&) -> Factory* { return new MoleFactory(world); });
    registerClass<EarFactory>();
    registerClass<Thunder>();
    registerClass<Storm>();
    registerClass<Foreman>();
}

inline Ref<World> burrow(Energy moleCost = 2) {
    const auto world = make<Burrow>("burrow", 5000);
    world->count = 42;
    world->insertId(kMole, "mole");
    make<MoleFactory>(world, moleCost);
    world->addSensorFactory(make<EarFactory>(world), kEar);
    world->addSensorFactory(make<SensorFactory>(world), kStock);
    make<EventLine>(world, kLine, 2);
    make<Storm>(world);
    world->setDirector(make<Foreman>(world));
    return world;
}

}  // namespace april::saving
