// A world with a sensor of our own is saved, loaded, and goes on.
#include <april/aprillibrary.h>
#include <april/logic/actorfactory.h>
#include <april/logic/classes.h>
#include <april/logic/sensorfactory.h>

#include <iostream>

using namespace april;

namespace {

constexpr ID kMole = 1;
constexpr ID kClock = 2;

class Clock : public Sensor {
public:
    using Sensor::Sensor;

    bool save(Archive& archive) const override {
        archive.put("ticks", ticks_);
        return Sensor::save(archive);
    }
    bool load(const Archive& archive) override {
        archive.get("ticks", ticks_);
        return Sensor::load(archive);
    }

private:
    void doSteps(int steps) override { std::cout << "tick " << (ticks_ += steps) << '\n'; }

    int ticks_ = 0;
};

class ClockFactory : public SensorFactory {
public:
    explicit ClockFactory(World* world) : SensorFactory(world) { addMyself(kClock); }
    Sensor* create(Actor* actor, ID /*id*/) override { return new Clock(actor, 1, 10); }
};

class ClockMoles : public ActorFactory {
public:
    explicit ClockMoles(World* world) : ActorFactory(world) {
        defaultDNA().addSensor(kClock);
        addMyself(kMole);
    }
};

void tickOnce(World& world) {
    world.start();
    world.advance();
    world.stop();
}

}  // namespace

int main() {
    initAprilLibrary();
    const auto world = make<World>("burrow", 1000);
    make<ClockFactory>(world);
    make<ClockMoles>(world);
    world->populate(kMole, 1);
    tickOnce(*world);

    registerClass<ClockFactory>();
    registerClass<ClockMoles>();
    std::string error;
    if (!world->saveAsStg("burrow.snap", error)) std::cerr << error << '\n';
    const Ref<World> loaded = adopt(World::fromStg("burrow.snap", error));

    if (loaded) tickOnce(*loaded);
    endAprilLibrary();
}

// > tick 1
// > tick 2
