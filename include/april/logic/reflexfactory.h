#pragma once

#include <string>

#include <april/logic/partfactory.h>

namespace april {

class ReflexFactory : public PartFactory {
public:
    explicit ReflexFactory(World* world) : PartFactory(world) {}

    [[nodiscard]] FactoryType factoryType() override { return FTyReflex; }
    [[nodiscard]] std::string factoryName() override { return "Reflex.Factory.Default"; }
    [[nodiscard]] Reflex* create(Actor* actor, ID /*id*/) override {
        return new Reflex(actor, kStockCost, kStockEnergy);
    }

protected:
    ~ReflexFactory() override = default;

    bool addMyself(ID id) { return world() != nullptr && world()->addReflexFactory(this, id); }
};

}  // namespace april
