#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <orrery/engine/archive.h>
#include <orrery/engine/simulation.h>

namespace orrery {

/// A part that is one plain value: a number, an enum, a std::string, or a std::vector or std::array of numbers.
template <class T>
class State final : public Part {
public:
    State(std::string name, T initial) : Part(std::move(name)), value(std::move(initial)) {}

    void save(Archive& archive) const override { archive.put("value", value); }
    void load(const Archive& archive) override { archive.get("value", value); }
    [[nodiscard]] std::uint64_t digest() const override { return digestOfSaved(); }

    T value;
};

/// Makes a value that lives as long as the simulation, and is saved, loaded and hashed with it.
///
///     double& rain = orrery::addState(simulation, "rain", 0.0);
template <class T>
T& addState(Simulation& simulation, std::string name, T initial = {}) {
    return simulation.add<State<T>>(std::move(name), std::move(initial)).value;
}

}  // namespace orrery
