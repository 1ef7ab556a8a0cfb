#include "abm_cases.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "../examples/models/flocking.h"
#include "../examples/models/schelling.h"
#include "../examples/models/wolf_sheep.h"

namespace bench {
namespace {

/// Runs a model to the last of `observed`, and at each of those ticks gives it to `observe` with a function that notes
/// a statistic.
template <class M, class Observe>
void runModel(orrery::Parameters parameters, int seed, std::initializer_list<int> observed, Outcomes* outcomes,
              const Observe& observe) {
    orrery::Simulation simulation(static_cast<std::uint64_t>(seed));
    simulation.setThreads(1);
    const M& model = orrery::Model::create<M>(simulation, parameters);
    parameters.refuseUndeclared();
    for (const int tick : observed) {
        while (simulation.time() < static_cast<orrery::Tick>(tick)) simulation.advance();
        if (outcomes == nullptr) continue;
        const auto note = [&](const std::string& name, double value) {
            (*outcomes)[name + "_" + std::to_string(tick)].push_back(value);
        };
        for (const auto& measure : simulation.measures()) {
            std::visit([&](auto value) { note(measure.name, static_cast<double>(value)); }, measure.read());
        }
        observe(model, note);
    }
}

}  // namespace

void runEngine(const AbmCase& which, int seed, Outcomes* outcomes) {
    const bool small = which.size == "small";
    const auto pick = [&]<class T>(T ifSmall, T ifLarge) { return small ? ifSmall : ifLarge; };
    const auto count = [&](int ifSmall, int ifLarge) { return pick(ifSmall, ifLarge) * which.scale; };
    const auto side = [&](int ifSmall, int ifLarge) {
        return std::lround(pick(ifSmall, ifLarge) * std::sqrt(which.scale));
    };
    if (which.model == "wolfsheep") {
        runModel<examples::WolfSheep>({{"side", side(25, 100)},
                                       {"regrowth", pick(20, 10)},
                                       {"sheep.count", count(60, 1000)},
                                       {"wolves.count", count(40, 500)},
                                       {"sheep.birth_chance", pick(0.2, 0.4)},
                                       {"wolves.birth_chance", pick(0.1, 0.2)}},
                                      seed, {25, 50, 100}, outcomes, [](const auto& model, const auto& note) {
                                          note("sheep", model.sheep.count());
                                          note("wolves", model.wolves.count());
                                      });
    } else if (which.model == "schelling") {
        runModel<examples::Schelling>({{"side", side(40, 100)},
                                       {"population", count(1000, 8000)},
                                       {"radius", pick(1, 2)},
                                       {"wanted", pick(3, 8)}},
                                      seed, {1, 5, 20}, outcomes,
                                      [](const auto& model, const auto& note) { note("happy", model.happy.mean()); });
    } else {
        runModel<examples::Flocking>(
            {{"side", side(100, 150)}, {"population", count(200, 400)}, {"sight", pick(5.0, 15.0)}}, seed, {100},
            outcomes, [](const auto&, const auto&) {});
    }
}

Spread spreadOf(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {mean, std::sqrt(squares / std::max(count - 1, 1.0))};
}

}  // namespace bench
