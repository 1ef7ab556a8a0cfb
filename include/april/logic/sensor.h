#pragma once

#include <april/logic/actorcomp.h>

namespace april {

/// Runs first, and tells its actor about the world.
class Sensor : public ActorComp {
public:
    explicit Sensor(Actor* actor, Energy cost = 0, Energy energy = 0) : ActorComp(Role::Sensor, actor, cost, energy) {}

    [[nodiscard]] Sensor* next() const override { return static_cast<Sensor*>(sibling(-1)); }
    [[nodiscard]] Sensor* prev() const override { return static_cast<Sensor*>(sibling(1)); }

protected:
    ~Sensor() override = default;

    /// Writes one of the inputs that its factory's wiring() asked for.
    void report(std::size_t slot, float value) const;
};

}  // namespace april
