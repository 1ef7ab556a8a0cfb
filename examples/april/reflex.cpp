#include <april/batch/kind_spec.h>

#include <iostream>

using namespace april;

class Hunger : public Reflex {
public:
    using Reflex::Reflex;

private:
    void doSteps(int /*steps*/) override {
        if (actor()->energy() < 20) trigger();
    }
};

class Tongue : public Actuator {
public:
    using Actuator::Actuator;

private:
    void doSteps(int /*steps*/) override {
        World& world = *actor()->world();
        if (world.feed(actor(), 30)) std::cout << "eats at time " << world.currentTime() << "\n";
    }
};

int main() {
    const auto world = make<World>("pond", 1000);
    const ID frog = addKind(*world, {.name = "frog",
                                     .energy = 50,
                                     .cost = 10,
                                     .age = 100,
                                     .reflexes = {objectComponent<Hunger>("hunger", {.triggers = {"tongue"}})},
                                     .actuators = {objectComponent<Tongue>("tongue")}});
    world->populate(frog, 1);
    world->start();
    for (int tick = 0; tick < 8; ++tick) world->advance();
}

// > eats at time 4
// > eats at time 7
