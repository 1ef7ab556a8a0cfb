#pragma once

#include <april/logic/actorcomp.h>

namespace april {

/// Runs after the reflexes. It may read its actor's inputs and write its outputs.
class Brain : public ActorComp {
public:
    explicit Brain(Actor* actor, Energy cost = 0, Energy energy = 0) : ActorComp(Role::Brain, actor, cost, energy) {}

    [[nodiscard]] Brain* next() const override { return static_cast<Brain*>(sibling(-1)); }
    [[nodiscard]] Brain* prev() const override { return static_cast<Brain*>(sibling(1)); }

protected:
    ~Brain() override = default;
};

}  // namespace april
