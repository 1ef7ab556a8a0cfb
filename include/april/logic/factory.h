#pragma once

#include <string>
#include <vector>

#include <april/logic/world.h>

namespace april {

class ActorComp;

enum FactoryType {
    FTyGeneric,
    FTyActor,
    FTyGenericActor,
    FTyActuator,
    FTyBrain,
    FTyEvent,
    FTyReflex,
    FTySensor,
    FTyWorld,
};

/// The base of all that makes things for IDs.
class Factory : public Component {
public:
    using FactoryType = april::FactoryType;
    using enum april::FactoryType;

    /// The world may be null.
    explicit Factory(World* world) : world_(world) {}

    [[nodiscard]] World* world() const { return world_.get(); }

    [[nodiscard]] virtual FactoryType factoryType() { return FTyGeneric; }
    [[nodiscard]] virtual std::string factoryName() { return "Factory.Default"; }

    /// What people, and reflexes, call the thing that it makes for `id`. By default the world's name for the ID.
    [[nodiscard]] virtual std::string name(ID id) const;

    /// The genes that an object component starts with, where the DNA has none for it.
    [[nodiscard]] virtual std::vector<double> averageDNA(ID /*id*/) const { return {}; }

protected:
    ~Factory() override = default;

    /// Says what a part binds and costs; it is paid for at birth, or for a living actor before its next upkeep.
    /// False if whoever would pay has less than `energy`, which also fails a birth under way.
    static bool setEnergy(ActorComp* part, Energy energy, Energy cost);

private:
    WorldLink world_;
};

}  // namespace april
