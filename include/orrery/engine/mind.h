#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/engine/types.h>

namespace orrery {

/// One sensor, brain or actuator of one actor, as it worked in the last tick.
struct Faculty {
    /// Where a sensor looks for one of its values.
    struct Ray {
        float angle = 0;  ///< Degrees to the left of the heading.
        float distance = 0;
    };

    std::string name{};
    std::vector<float> values{};        ///< What a sensor wrote, or an actuator read.
    std::vector<std::string> labels{};  ///< Of the values; may be left empty.
    std::vector<Ray> rays{};            ///< Likewise.
    float radius = 0;                   ///< Of a sensor that looks all round.
    bool active = true;                 ///< False for an actuator that a reflex held back.

    std::vector<std::vector<float>> hidden{};  ///< Of a network: each hidden layer's activity.
    std::vector<float> weights{};              ///< Layer by layer and neuron by neuron: a bias, and one for each input.
};

/// The sensors' values, in order, are the brains' inputs, and the actuators' their outputs.
struct Mind {
    std::vector<Faculty> sensors;
    std::vector<Faculty> brains;
    std::vector<Faculty> actuators;
};

/// What a part also derives from if it can show actors at work; Simulation::all() finds it. It changes no state.
class MindReader {
public:
    virtual ~MindReader() = default;

    /// Between ticks. From now on, signals are kept for these few and no others.
    virtual void watch(std::span<const Id> ids) = 0;
    /// Nothing unless it lives, and has acted while it was watched.
    [[nodiscard]] virtual std::optional<Mind> mindOf(Id id) const = 0;
};

}  // namespace orrery
