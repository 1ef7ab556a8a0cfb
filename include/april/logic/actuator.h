#pragma once

#include <april/logic/actorcomp.h>

namespace april {

/// Runs last, and changes the world. If a reflex names it, it runs only in ticks when one triggers it.
class Actuator : public ActorComp {
public:
    explicit Actuator(Actor* actor, Energy cost = 0, Energy energy = 0)
        : ActorComp(Role::Actuator, actor, cost, energy) {}

    [[nodiscard]] Actuator* next() const override { return static_cast<Actuator*>(sibling(-1)); }
    [[nodiscard]] Actuator* prev() const override { return static_cast<Actuator*>(sibling(1)); }

protected:
    ~Actuator() override = default;

    /// Reads one of the outputs that its factory's wiring() asked for.
    [[nodiscard]] float command(std::size_t slot) const;
};

}  // namespace april
