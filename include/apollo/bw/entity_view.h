#pragma once

#include <string_view>
#include <utility>

#include <apollo/bw/mailbox.h>
#include <orrery/engine/types.h>

namespace apollo::bw {

struct Population;

/// Another entity as a cell part sees it, read-only: a cell part, or an actor of the world. It holds no copy, and can
/// be kept as long as its server lasts. Once the entity has gone, reading it throws GameError.
class EntityView {
public:
    EntityView(Server& server, TypeId type, EntityId id) : server_(&server), id_(id), type_(type) {}

    [[nodiscard]] EntityId id() const { return id_; }
    [[nodiscard]] const EntityType& type() const;
    [[nodiscard]] bool exists() const;
    bool operator==(const EntityView&) const = default;

    [[nodiscard]] Vector3 position() const;
    [[nodiscard]] Vector3 direction() const;
    [[nodiscard]] SpaceId spaceId() const;

    /// Any cell property, or an actor's column.
    [[nodiscard]] Value get(const PropertyDef& property) const;
    template <class T = Value>
    [[nodiscard]] T get(std::string_view name) const {
        return get(type().property(name)).as<T>();
    }

    /// An actor has no methods, but its mailbox can name it and its space.
    [[nodiscard]] Mailbox cell() const {
        return Mailbox({.id = id_, .type = type_, .route = Route::Cell, .server = server_});
    }

private:
    [[nodiscard]] std::pair<const Population&, orrery::Row> locate() const;

    Server* server_;
    EntityId id_;
    TypeId type_;
};

}  // namespace apollo::bw
