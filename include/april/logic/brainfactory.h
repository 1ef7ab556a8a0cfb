#pragma once

#include <string>

#include <april/logic/partfactory.h>

namespace april {

class BrainFactory : public PartFactory {
public:
    explicit BrainFactory(World* world) : PartFactory(world) {}

    [[nodiscard]] FactoryType factoryType() override { return FTyBrain; }
    [[nodiscard]] std::string factoryName() override { return "Brain.Factory.Default"; }
    [[nodiscard]] Brain* create(Actor* actor, ID /*id*/) override { return new Brain(actor, kStockCost, kStockEnergy); }

protected:
    ~BrainFactory() override = default;

    bool addMyself(ID id) { return world() != nullptr && world()->addBrainFactory(this, id); }
};

}  // namespace april
