#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <april/batch/component.h>
#include <april/logic/actor.h>
#include <april/logic/factory.h>

namespace april {

/// How an object component is joined to the other components of its kind.
struct Wiring {
    std::uint32_t slots = 0;  ///< The inputs that a sensor writes, or the outputs that an actuator reads.
    std::vector<std::string> triggers =
        {};  ///< The actuators that a reflex holds back until it triggers them, by name.
};

/// What the factories of sensors, reflexes, brains and actuators share.
class PartFactory : public Factory {
public:
    using Factory::Factory;

    /// An object component, for each actor. Null makes the actor without it. The caller owns one reference.
    [[nodiscard]] virtual ActorComp* create(Actor* actor, ID id) = 0;

    /// Asked once for each kind, before its first birth.
    [[nodiscard]] virtual Wiring wiring(ID /*id*/) const { return {}; }

    /// A batch component, for each kind; if there is one, create() is not called.
    [[nodiscard]] virtual std::unique_ptr<BatchComponent> createBatch(ID /*id*/) { return nullptr; }

protected:
    /// Of the parts that the base factories make.
    static constexpr Energy kStockCost = 1;
    static constexpr Energy kStockEnergy = 10;

    ~PartFactory() override = default;
};

}  // namespace april
