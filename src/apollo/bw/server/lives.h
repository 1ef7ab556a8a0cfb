#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include <apollo/bw/server.h>

#include "apollo/bw/server/part_table.h"

namespace apollo::bw {

/// An entity's first state, checked.
struct Makings {
    /// Defaults, and then `given`. Throws GameError for a name that is not a property of `only`, or of either part.
    Makings(const EntityType& type, const Dict& given, std::optional<Side> only = {});

    List values;  ///< By index.
    Vector3 position;
    Vector3 direction;
    SpaceId space = 0;
};

/// Where a base that the database holds comes from.
struct Provenance {
    DatabaseId id = 0;
    Dict retired = {};
    bool autoLoaded = false;
};

/// The one way into a server and the one way out, for bases and cell parts.
class Lives {
public:
    explicit Lives(Realm& realm);

    [[nodiscard]] const orrery::IdMap<LivePart>& all(Side side) const { return parts_[std::size_t(side)]; }
    [[nodiscard]] Base* base(EntityId id) const { return static_cast<Base*>(find(Side::Base, id)); }
    [[nodiscard]] CellEntity* cell(EntityId id) const { return static_cast<CellEntity*>(find(Side::Cell, id)); }
    /// Unless the type has such a part, the first gives null and the second throws GameError.
    [[nodiscard]] PartTable* findTable(const EntityType& type, Side side) const {
        return side == Side::Client ? nullptr : types_[type.id][std::size_t(side)].table.get();
    }
    [[nodiscard]] PartTable& tableOf(const EntityType& type, Side side) const;

    void setFactory(const EntityType& type, Side side, Server::Factory factory);
    Base& createBase(const EntityType& type, Makings makings, Provenance provenance = {});
    CellEntity& createCellAlone(const EntityType& type, Makings makings);

    /// Into the space of `nearby`, or a new one, or else that of its cellData().
    void askForCell(Base& base, EntityId nearby, bool inNewSpace);
    void askToDestroyCell(Base& base);
    /// As Base::cellData(), from the cell part while there is one.
    [[nodiscard]] Value cellDataOf(const Base& base) const;

    [[nodiscard]] const SharedData& globalBases() const { return globalBases_; }
    bool registerGlobally(const Base& base, const Value& key);
    bool deregisterGlobally(const Base& base, const Value& key);

    /// Closes the tables' gaps, and lets go of the destroyed.
    void endTick();
    /// Cuts every entity off from a server that is ending.
    void abandonAll();

private:
    struct Part {
        std::unique_ptr<PartTable> table;
        Server::Factory factory;
    };

    [[nodiscard]] ServerEntity* find(Side side, EntityId id) const {
        const LivePart* found = all(side).find(id);
        return found == nullptr ? nullptr : found->entity;
    }

    [[nodiscard]] std::shared_ptr<ServerEntity> make(const EntityType& type, Side side) const;
    void enrol(const std::shared_ptr<ServerEntity>& entity, EntityId id, const EntityType& type, List values);
    void enterCell(const std::shared_ptr<ServerEntity>& made, EntityId id, const EntityType& type, Makings makings);
    void createCellFor(Base& base, Makings makings, EntityId nearby, bool inNewSpace);
    void bury(Entity& entity);
    void endBase(Base& base);
    void endCell(CellEntity& cell);

    Realm& realm_;
    std::vector<std::array<Part, 2>> types_;
    std::array<orrery::IdMap<LivePart>, 2> parts_;  ///< Until the end of onDestroy().
    std::vector<std::shared_ptr<ServerEntity>> buried_;
    SharedData globalBases_;
    std::multimap<EntityId, Value> globalKeys_;
};

}  // namespace apollo::bw
