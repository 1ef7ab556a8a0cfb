#include <orrery/main.h>

namespace {

void build(orrery::Simulation& simulation, orrery::Parameters& parameters) {
    const int count = parameters.declare("atoms", 10000, {0, 1e8}, "Atoms at the start");
    const double chance = parameters.declare("chance", 0.01, {0, 1}, "That an atom decays in a tick");

    auto& atoms = simulation.add<orrery::Table>("atom", orrery::RowOrder::ById);
    for (int i = 0; i < count; ++i) atoms.add(simulation.takeIds());

    simulation.setTick([&simulation, &atoms, chance] {
        simulation.stepTime();
        for (orrery::Row row = 0; row < atoms.rows(); ++row) {
            if (simulation.stream().chance(chance)) atoms.remove(row);
        }
        atoms.commit(simulation.workers());
    });
}

}  // namespace

int main(int argc, char** argv) { return orrery::main(argc, argv, build); }
