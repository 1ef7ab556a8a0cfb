#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <apollo/bw/convert.h>
#include <apollo/bw/protocol.h>

namespace orrery::client {

using apollo::bw::Dict;
using apollo::bw::EntityId;
using apollo::bw::EntityType;
using apollo::bw::List;
using apollo::bw::MethodDef;
using apollo::bw::PropertyDef;
using apollo::bw::Value;
using apollo::bw::Vector3;

/// A client's copy of its player, or of an entity in view.
class Entity {
public:
    [[nodiscard]] EntityId id() const { return id_; }
    [[nodiscard]] const EntityType& type() const { return *type_; }
    /// The player's are exact. Others' are to the centimetre, and to 1/256 of a turn.
    [[nodiscard]] Vector3 position() const { return exact_ ? exact_->position : pose_.position(); }
    [[nodiscard]] Vector3 direction() const { return exact_ ? exact_->direction : pose_.direction(); }

    /// Null for a property that has not been sent: it is not for this client, or its detail level has not been reached.
    [[nodiscard]] const Value* find(std::string_view property) const;
    /// Throws apollo::bw::GameError instead, as it does if the value is not a T.
    template <class T = Value>
    [[nodiscard]] T get(std::string_view property) const {
        return held(property).as<T>();
    }

private:
    friend class Client;

    struct Exact {
        Vector3 position;
        Vector3 direction;
    };

    Entity(EntityId id, const EntityType& type) : id_(id), type_(&type), values_(type.properties.size()) {}

    [[nodiscard]] const Value& held(std::string_view property) const;

    EntityId id_;
    const EntityType* type_;
    apollo::bw::protocol::Pose pose_;
    std::optional<Exact> exact_;
    std::vector<std::optional<Value>> values_;
};

}  // namespace orrery::client
