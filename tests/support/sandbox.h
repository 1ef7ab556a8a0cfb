#pragma once

#include <cstdint>
#include <functional>

#include <orrery/modelling.h>

namespace orrery {

/// An empty model, to which a test adds spaces and kinds as local variables.
class Sandbox {
public:
    explicit Sandbox(std::uint64_t seed = 1, int threads = 1) : simulation(seed) { simulation.setThreads(threads); }

    /// Runs one tick of which `step` is the body.
    void tick(const std::function<void()>& step) {
        static_cast<Scripted&>(model).script = &step;
        simulation.advance();
    }

    Simulation simulation;
    Parameters parameters;
    Model& model = Model::create<Scripted>(simulation, parameters);

private:
    struct Scripted : Model {
        using Model::Model;
        void setUp() override { scratch(script); }
        void step() override { (*script)(); }

        const std::function<void()>* script = nullptr;
    };
};

}  // namespace orrery
