#include <april/logic/world.h>

#include <iostream>

using namespace april;

int main() {
    const auto world = make<World>("pond", 1000);
    world->insertId(1, "kinds.frog");                 // An ID that you choose,
    const ID eye = world->checkAddId("sensors.eye");  // or one that the world finds or adds.
    std::cout << world->nameForId(1) << " is " << world->idValue("kinds.frog") << ", and the eye is " << eye << "\n";
}

// > kinds.frog is 1, and the eye is 2
