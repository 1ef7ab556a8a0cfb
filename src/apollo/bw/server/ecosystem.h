#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <apollo/bw/energy_accounts.h>
#include <apollo/bw/server.h>
#include <orrery/space/bounds.h>

namespace apollo::bw {

/// Adds a type for each of the world's tables that has positions.
void addActorTypes(Definitions& definitions, const orrery::Simulation& world);

/// What joins a game to its world: actors, and the energy that entities hold. Without a world, nobody has any.
class Ecosystem {
public:
    using Energy = orrery::Energy;

    explicit Ecosystem(Realm& realm) : realm_(realm) { attach(); }

    /// Takes up the world that the options now name.
    void attach();
    /// As Server::torusOf().
    [[nodiscard]] const orrery::Bounds* torusOf(SpaceId space) const {
        return space == Server::defaultSpace() && torus_ ? &*torus_ : nullptr;
    }
    [[nodiscard]] std::optional<EntityView> findActor(EntityId id) const;

    [[nodiscard]] Energy balance(EntityId owner) const;
    bool spend(EntityId owner, Energy amount);
    bool give(EntityId owner, EntityId receiver, Energy amount);
    Energy harvest(const CellEntity& cell, std::string_view fieldName, Energy most);
    [[nodiscard]] std::string survey(const CellEntity& cell, std::string_view fieldName, int radius) const;
    std::optional<Energy> hunt(const CellEntity& cell, EntityId actor, float reach);

    /// The account of an entity that has no database id.
    [[nodiscard]] static std::int64_t unsavedKey(EntityId id) { return -static_cast<std::int64_t>(id); }
    void noteFirstWrite(EntityId owner, DatabaseId id);
    /// Both return energy to the free pool.
    void close(std::int64_t key);
    void closeOwnerless();

private:
    [[nodiscard]] std::int64_t keyOf(EntityId owner) const;
    /// Returns `use(account)`. An account that is left empty is not kept.
    template <class Use>
    auto withAccount(std::int64_t key, const Use& use);

    Realm& realm_;
    EnergyAccounts* accounts_ = nullptr;
    std::optional<orrery::Bounds> torus_;
    std::vector<TypeId> actorTypes_;
};

}  // namespace apollo::bw
