#pragma once

#include <string>

#include <april/logic/factory.h>

namespace april {

/// Makes worlds of one class. Its constructor gives the library a second reference, unless the name is taken.
class WorldFactory : public Factory {
public:
    explicit WorldFactory(std::string name);
    ~WorldFactory() override;

    [[nodiscard]] FactoryType factoryType() override { return FTyWorld; }
    [[nodiscard]] std::string factoryName() override { return name_; }

    /// The caller owns one reference.
    [[nodiscard]] virtual World* create(const std::string& name, Energy totalEnergy) {
        return new World(name, totalEnergy);
    }

    /// Makes a world of the saved name and energy with the call above, and loads it. Null if that fails.
    [[nodiscard]] virtual World* create(const Archive& archive);

private:
    std::string name_;
};

}  // namespace april
