#include <april/aprillibrary.h>
#include <april/logic/world.h>

#include <iostream>

using namespace april;

int main() {
    initAprilLibrary();
    auto* pond = new World("pond", 1000);  // One reference is ours, and one the library's.
    std::cout << pond->name() << " has " << pond->energyFree() << " free energy\n";
    DEC_REF(pond, pond);

    const Ref<World> marsh = make<World>("marsh", 500);  // A Ref drops its reference by itself.
    std::cout << AprilLibrary::worldsCount() << " worlds, and " << AprilLibrary::crtWorld()->name() << " is current\n";
    endAprilLibrary();
}

// > pond has 1000 free energy
// > 2 worlds, and pond is current
