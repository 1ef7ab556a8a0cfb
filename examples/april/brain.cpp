#include <april/builtin.h>

#include <iostream>

using namespace april;

/// Turns toward the side with more grass, at full speed.
class Forager : public Brain {
public:
    using Brain::Brain;

private:
    void doSteps(int /*steps*/) override {
        actor()->setOutput(0, actor()->input(0) - actor()->input(1));
        actor()->setOutput(1, 1);
    }
};

int main() {
    const auto world = make<World>(WorldSpec{.energy = 1000, .bounds = {.width = 10, .height = 10}});
    orrery::EnergyField& grass = world->addField("grass", {.cap = 40});
    grass.feed(world->bounds().cellAt(5.5, 6.5), 40);
    const ID kind = addKind(*world, {.name = "grazer",
                                     .age = 100,
                                     .sensors = {builtin::field({.of = "grass", .angles = {90, -90}, .distance = 1})},
                                     .brains = {objectComponent<Forager>("forager")},
                                     .actuators = {builtin::move(90, 1), builtin::graze("grass", 25)}});

    const Ref<Actor> grazer = adopt(world->createActor(kind));
    grazer->moveTo(5.5, 5.5);
    grazer->turn(-grazer->heading());  // East, with the grass on its left.
    world->start();
    world->advance();
    std::cout << "at " << grazer->x() << ", " << grazer->y() << " with " << grazer->energy() << "\n";
}

// > at 5.5, 6.5 with 25
