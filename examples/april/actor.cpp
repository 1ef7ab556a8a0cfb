#include <april/logic/actorfactory.h>

#include <iostream>

using namespace april;

constexpr ID IdFrog = 1;

class Frog : public Actor {
public:
    using Actor::Actor;

private:
    void inserted() override { std::cout << "frog " << id() << " hatches with " << energy() << "\n"; }
};

class FrogFactory : public ActorFactory {
public:
    explicit FrogFactory(World* world) : ActorFactory(world) {
        addMyself(IdFrog);
        initDNA({.kind_ = IdFrog, .cost_ = 5, .age_ = 100, .energy_ = 50});
    }

    Actor* create(ID /*kind*/) override {
        auto* frog = new Frog(world());
        setDNA(frog);
        return frog;
    }
};

int main() {
    const auto world = make<World>("pond", 1000);
    make<FrogFactory>(world);
    const Ref<Actor> frog = adopt(world->createActor(IdFrog));
    world->start();
    while (frog->isAlive()) world->advance();
    std::cout << "it starves at " << frog->age() << ", and " << world->energyFree() << " is free again\n";
}

// > frog 1 hatches with 50
// > it starves at 11, and 1000 is free again
