#pragma once

#include <april/logic/actorcomp.h>

namespace april {

/// Runs after the sensors, and acts without the brain.
class Reflex : public ActorComp {
public:
    explicit Reflex(Actor* actor, Energy cost = 0, Energy energy = 0) : ActorComp(Role::Reflex, actor, cost, energy) {}

    [[nodiscard]] Reflex* next() const override { return static_cast<Reflex*>(sibling(-1)); }
    [[nodiscard]] Reflex* prev() const override { return static_cast<Reflex*>(sibling(1)); }

protected:
    ~Reflex() override = default;

    /// Lets the actuators that its factory's wiring() names act in this tick.
    void trigger() const;
};

}  // namespace april
