#include <april/logic/world.h>

#include <iostream>

using namespace april;

int main() {
    const auto world = make<World>("pond", 1000);
    world->advance();  // Nothing happens until it is started.
    world->start();
    for (int tick = 0; tick < 3; ++tick) world->advance();
    std::cout << "time " << world->currentTime() << "\n";

    std::cout << "new budget while running: " << world->setTotEnergy(2000) << "\n";
    world->stop();
    std::cout << "new budget while stopped: " << world->setTotEnergy(2000) << "\n";
}

// > time 3
// > new budget while running: 0
// > new budget while stopped: 1
