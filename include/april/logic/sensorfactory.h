#pragma once

#include <string>

#include <april/logic/partfactory.h>

namespace april {

class SensorFactory : public PartFactory {
public:
    explicit SensorFactory(World* world) : PartFactory(world) {}

    [[nodiscard]] FactoryType factoryType() override { return FTySensor; }
    [[nodiscard]] std::string factoryName() override { return "Sensor.Factory.Default"; }
    [[nodiscard]] Sensor* create(Actor* actor, ID /*id*/) override {
        return new Sensor(actor, kStockCost, kStockEnergy);
    }

protected:
    ~SensorFactory() override = default;

    bool addMyself(ID id) { return world() != nullptr && world()->addSensorFactory(this, id); }
};

}  // namespace april
