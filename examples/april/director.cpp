#include <april/logic/director.h>

#include <iostream>

using namespace april;

/// Fields grow only in the first half of each ten-tick year.
class Seasons : public Director {
public:
    using Director::Director;

    bool start() override { return world()->field("grass") != nullptr; }

    void advance() override {
        stepTime();
        fireTimers();
        if (world()->currentTime() % 10 < 5) growFields();
        stepEventSources();
        payUpkeep();
        runComponents();
        commit();
        expireEvents();
    }
};

int main() {
    const auto world = make<World>("steppe", 1000);
    world->setDirector(make<Seasons>(world));
    std::cout << "starts without grass: " << world->start() << "\n";

    const orrery::EnergyField& grass = world->addField("grass", {.growth = 1, .cap = 100});
    world->start();
    for (int tick = 0; tick < 20; ++tick) world->advance();
    std::cout << "grass after two years: " << grass.amount(0) << "\n";
}

// > starts without grass: 0
// > grass after two years: 10
