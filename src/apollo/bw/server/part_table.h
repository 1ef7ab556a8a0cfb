#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <apollo/bw/population.h>
#include <apollo/bw/server_entity.h>
#include <orrery/engine/id_map.h>

namespace apollo::bw {

/// A living part. Its runtime owns it.
struct LivePart {
    ServerEntity* entity = nullptr;
};

/// The properties of all the bases, or all the cell parts, of one type. Numbers and vectors lie in the columns; for any
/// other value the column has its place among the owned values.
class PartTable {
public:
    PartTable(Realm& realm, const EntityType& type, Side side);

    [[nodiscard]] const orrery::Table& table() const { return table_; }
    /// Of cell parts.
    [[nodiscard]] const Population& places() const { return places_; }

    /// `values` are checked, and stand by their properties' indices.
    void add(ServerEntity& entity, List values);
    /// The entity keeps a copy of its row.
    void remove(ServerEntity& entity);
    /// For a server that is ending.
    static void abandon(ServerEntity& entity);
    /// Closes the gaps, and tells the entities whose rows moved.
    void commit(const orrery::IdMap<LivePart>& entities, const orrery::Workers& workers);

    [[nodiscard]] static bool isOwned(const DataType& type) { return !type.isNumber() && !type.isVector(); }
    [[nodiscard]] Value read(orrery::Row row, const PropertyDef& property) const;
    [[nodiscard]] const Value& owned(orrery::Row row, const PropertyDef& property) const {
        return owned_[placeOf(row, property)].value;
    }
    /// As applyEdit().
    bool apply(orrery::Row row, const PropertyDef& property, Edit& edit);

private:
    struct Owned {
        Value value = {};
        std::uint32_t parts = 0;  ///< For applyEdit().
    };

    [[nodiscard]] std::uint32_t& placeOf(orrery::Row row, const PropertyDef& property) const {
        return orrery::Column<std::uint32_t>(*columns_[property.index])[row];
    }
    void store(orrery::Row row, const PropertyDef& property, const Value& checked);

    Realm& realm_;
    const EntityType& type_;
    orrery::Table& table_;
    std::vector<const orrery::AnyColumn*> columns_;  ///< By index; null for the other side's properties.
    Population places_;
    std::deque<Owned> owned_;
    std::vector<std::uint32_t> spare_;
    std::vector<orrery::Row> gaps_;
};

}  // namespace apollo::bw
