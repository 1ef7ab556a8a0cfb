#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/database.h>
#include <apollo/bw/definitions.h>

/// An entity as the database holds it: names and values that say their own kinds, so that definitions may change.
namespace apollo::bw {

/// What a record held.
struct Loaded {
    Dict properties;
    Dict retired;                      ///< What the definition no longer has a place for.
    std::vector<std::string> notices;  ///< For the log: fields that are being set aside, or cannot come back.
};

/// Gives a property's checked value, which it may put in the room that it is given.
using PropertyReader = std::function<const Value&(const PropertyDef&, Value& room)>;

/// Throws GameError for a record that is too large.
[[nodiscard]] Record recordOf(const EntityType& type, const PropertyReader& read, Vector3 position, Vector3 direction,
                              const Dict& retired);

/// Throws GameError if the data is damaged.
[[nodiscard]] Loaded readRecord(const EntityType& type, std::string_view data);

[[nodiscard]] RecordKey keyFor(const PropertyDef& property, const Value& value);

}  // namespace apollo::bw
