#include <april/logic/actorfactory.h>
#include <april/logic/sensorfactory.h>

#include <iostream>

using namespace april;

constexpr ID IdFrog = 1;
constexpr ID IdEye = 2;

class EyeFactory : public SensorFactory {
public:
    explicit EyeFactory(World* world) : SensorFactory(world) { addMyself(IdEye); }

    Sensor* create(Actor* actor, ID /*id*/) override { return new Sensor(actor, /*cost=*/1, /*energy=*/5); }
    std::vector<double> averageDNA(ID /*id*/) const override { return {3.5}; }
};

class FrogFactory : public ActorFactory {
public:
    explicit FrogFactory(World* world) : ActorFactory(world) {
        addMyself(IdFrog);
        initDNA({.kind_ = IdFrog, .cost_ = 2, .age_ = 100, .energy_ = 50});
        defaultDNA().addSensor(IdEye);
    }
};

int main() {
    const auto world = make<World>("pond", 1000);
    make<EyeFactory>(world);  // The world keeps them.
    make<FrogFactory>(world);

    const Ref<Actor> frog = adopt(world->createActor(IdFrog));
    std::cout << "binds " << world->energyBounded() << ", pays " << frog->cost() << " a tick, and sees "
              << frog->dna().getView(IdEye).value(0) << " far\n";
}

// > binds 55, pays 3 a tick, and sees 3.5 far
