#pragma once

#include <string>

#include <april/logic/partfactory.h>

namespace april {

class ActuatorFactory : public PartFactory {
public:
    explicit ActuatorFactory(World* world) : PartFactory(world) {}

    [[nodiscard]] FactoryType factoryType() override { return FTyActuator; }
    [[nodiscard]] std::string factoryName() override { return "Actuator.Factory.Default"; }
    [[nodiscard]] Actuator* create(Actor* actor, ID /*id*/) override {
        return new Actuator(actor, kStockCost, kStockEnergy);
    }

protected:
    ~ActuatorFactory() override = default;

    bool addMyself(ID id) { return world() != nullptr && world()->addActuatorFactory(this, id); }
};

}  // namespace april
