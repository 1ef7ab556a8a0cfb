#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <april/logic/partfactory.h>

namespace april {

/// One component of a kind: set either `batch` or `object`.
struct ComponentSpec {
    std::string name = {};  ///< What a reflex calls it, if it is an actuator. Several may share one.
    Energy cost = 0;        ///< Added to the kind's upkeep.

    std::function<std::unique_ptr<BatchComponent>()> batch = {};

    /// Returns `new YourPart(actor)`, of the class that its place in the kind asks for.
    std::function<ActorComp*(Actor*)> object = {};
    Wiring wiring = {};              ///< Of an object.
    std::vector<double> genes = {};  ///< Of an object, for founders.
};

/// A batch component of class T, made from copies of `args`.
template <std::derived_from<BatchComponent> T, class... Args>
[[nodiscard]] ComponentSpec batchComponent(const std::string& name, const Args&... args) {
    return {.name = name, .batch = [args...] { return std::make_unique<T>(args...); }};
}

/// An object component of class T, made from its actor and copies of `args`.
template <std::derived_from<ActorComp> T, class... Args>
[[nodiscard]] ComponentSpec objectComponent(const std::string& name, const Wiring& wiring = {}, const Args&... args) {
    return {.name = name, .object = [args...](Actor* actor) { return new T(actor, args...); }, .wiring = wiring};
}

struct KindSpec {
    std::string name = {};
    Energy energy = 0;      ///< Needed at birth.
    Energy cost = 0;        ///< Paid each tick.
    std::uint64_t age = 0;  ///< The average life span.
    Heredity heredity = {};
    std::vector<ComponentSpec> sensors = {};
    std::vector<ComponentSpec> reflexes = {};
    std::vector<ComponentSpec> brains = {};
    std::vector<ComponentSpec> actuators = {};
};

/// Gives a kind its IDs ("grazer", "grazer.sensors.0", ...), factories, DNA and table, and returns its ID. Add the
/// fields that it uses first. Throws std::invalid_argument if the name is taken or a component's declaration is
/// refused.
ID addKind(World& world, const KindSpec& spec);

}  // namespace april
