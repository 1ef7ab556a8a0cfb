#pragma once

#include <cstdint>
#include <map>

#include <orrery/engine/simulation.h>

namespace apollo::bw {

/// The energy that a game's entities hold. It is a part of the world, so it is saved with the world and never with an
/// entity, and no crash can make the two disagree.
class EnergyAccounts final : public orrery::Part {
public:
    EnergyAccounts() : Part("(accounts)") {}

    /// Adds the part unless the world has it. Whatever builds a game's world must call this before the world is loaded
    /// from a snapshot, or filled by a Timeline: so wrap the world's loader.
    static EnergyAccounts& of(orrery::Simulation& world);

    /// By database id; for an entity that has none yet, by minus its own id.
    std::map<std::int64_t, orrery::Energy> balances;

    [[nodiscard]] std::uint64_t digest() const override { return digestOfSaved(); }
    [[nodiscard]] orrery::Energy energyHeld() const override;
    void save(orrery::Archive& archive) const override;
    void load(const orrery::Archive& archive) override;
};

}  // namespace apollo::bw
