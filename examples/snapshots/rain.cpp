// A model with plain state of its own, which a run saves and resumes.
#include <orrery/engine/state.h>
#include <orrery/main.h>

namespace {

void buildRain(orrery::Simulation& simulation, orrery::Parameters& parameters) {
    const double most = parameters.declare("most", 5.0, {0, 1000}, "Millimetres in a tick");
    double& rain = orrery::addState(simulation, "rain", 0.0);
    simulation.addMeasure("rain", [&rain] { return rain; });
    simulation.setTick([&simulation, &rain, most] {
        simulation.stepTime();
        rain += simulation.stream().uniform(0, most);
    });
}

}  // namespace

int main(int argc, char** argv) { return orrery::main(argc, argv, buildRain); }
