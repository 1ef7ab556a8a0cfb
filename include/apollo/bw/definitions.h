#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <apollo/bw/data_type.h>

namespace apollo::bw {

/// Where a part of an entity runs.
enum class Side : std::uint8_t { Base, Cell, Client };
inline constexpr std::array kSides{Side::Base, Side::Cell, Side::Client};
/// "base", "cell" or "client".
[[nodiscard]] std::string_view nameOf(Side side);

/// The index of a member that clients do not know.
inline constexpr std::uint16_t kHidden = 0xffff;
inline constexpr float kAnyDistance = std::numeric_limits<float>::infinity();

struct PropertyDef {
    std::string name;  ///< A component's is COMPONENT.NAME.
    TypeRef type;      ///< With the property's own default, if it states one.
    Side side = Side::Cell;
    bool ghosted = false;  ///< Other entities may read it.
    bool ownClient = false;
    bool otherClients = false;
    bool persistent = false;
    bool identifier = false;
    bool indexed = false;
    bool unique = false;
    bool sendLatestOnly = false;
    std::optional<std::uint8_t> detailLevel = {};  ///< Among its type's `detailLevels`.

    /// These are set by Definitions.
    TypeId owner = 0;
    std::uint16_t index = 0;              ///< Among its type's properties.
    std::uint16_t clientIndex = kHidden;  ///< Its `index` in Definitions::forClients().
};

enum class Exposure : std::uint8_t { None, OwnClient, AllClients };

struct MethodDef {
    std::string name;  ///< A component's is COMPONENT.NAME.
    Side side = Side::Base;
    std::vector<Field> args = {};
    std::optional<std::vector<Field>> returnValues = {};  ///< With them, even none, the method is two-way.
    Exposure exposure = Exposure::None;
    float detailDistance = kAnyDistance;  ///< A client method reaches no other client from further away.
    bool sendLatestOnly = false;

    /// These are set by Definitions.
    TypeId owner = 0;
    std::uint16_t index = 0;              ///< Among its type's methods of that side.
    std::uint16_t clientIndex = kHidden;  ///< Its `index` in Definitions::forClients().
    std::uint32_t number = 0;             ///< Among all methods of all types: the index for a table of handlers.
};

/// Other clients get a property of this level from when they are within `distance` until they are `hysteresis` beyond.
struct DetailLevel {
    std::string label;
    float distance = 0;
    float hysteresis = 10;
};

/// Within what distance each is streamed to clients; 0 for never.
struct Volatile {
    float position = 0;
    float yaw = 0;
    float pitch = 0;
    float roll = 0;
};

/// A named bundle of members within an entity.
struct ComponentDef {
    std::string name;
    std::string typeName;
};

class EntityType {
public:
    std::string name;
    TypeId id = 0;
    bool hasBase = true;
    bool hasCell = true;
    bool hasClient = false;
    bool isActor =
        false;  ///< A table of the world: its properties are the columns, and nobody can write or create one.
    bool persistent = true;
    float appealRadius = 0;
    Volatile volatiles;
    std::vector<DetailLevel> detailLevels;  ///< Nearest first.
    std::vector<ComponentDef> components;
    std::vector<PropertyDef> properties;
    std::array<std::vector<MethodDef>, kSides.size()> methodsBySide;

    [[nodiscard]] std::span<const MethodDef> methods(Side side) const {
        return methodsBySide[static_cast<std::size_t>(side)];
    }

    /// The `find` calls give null, where the others throw GameError with a suggestion.
    [[nodiscard]] const PropertyDef* findProperty(std::string_view wanted) const;
    [[nodiscard]] const PropertyDef& property(std::string_view wanted) const;
    [[nodiscard]] const MethodDef* findMethod(Side side, std::string_view wanted) const;
    [[nodiscard]] const MethodDef& method(Side side, std::string_view wanted) const;
    /// The method that a client means by an index; null if there is none.
    [[nodiscard]] const MethodDef* findClientsMethod(Side side, std::size_t clientIndex) const;
    /// The property by which the database finds an entity; null if there is none.
    [[nodiscard]] const PropertyDef* identifier() const;

private:
    friend class Definitions;

    struct NameHash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    using Places = std::unordered_map<std::string, std::uint16_t, NameHash, std::equal_to<>>;

    Places propertyPlaces_;
    std::array<Places, kSides.size()> methodPlaces_;
    std::array<std::vector<std::uint16_t>, kSides.size()> clientsMethods_;
};

/// A game's entity types. What it hands out lasts until it ends or add() is called.
class Definitions {
public:
    static constexpr std::size_t kMaxTypes = 4096;
    static constexpr std::size_t kMaxMembers = 4096;  ///< A type's properties, or its methods of one side.

    /// Reads entities.xml and entity_defs/ in the folder, or in its scripts/. Throws DefinitionError.
    [[nodiscard]] static Definitions load(const std::filesystem::path& folder);
    /// The folder that has entities.xml: `folder` or its scripts/. Nothing if it is not a game's.
    [[nodiscard]] static std::optional<std::filesystem::path> findScripts(const std::filesystem::path& folder);

    /// Numbers the type and its members. Throws GameError for a name that is taken, and past the limits.
    TypeId add(EntityType type);

    [[nodiscard]] std::span<const EntityType> types() const { return types_; }
    [[nodiscard]] const EntityType* findType(std::string_view name) const;
    [[nodiscard]] const EntityType& type(std::string_view name) const;
    /// One more than the highest MethodDef::number.
    [[nodiscard]] std::uint32_t methodCount() const { return methodCount_; }

    /// All that a client may know: the properties that it can receive, client methods and exposed methods. Types keep
    /// their ids, but one that has no client part is empty and has no name.
    [[nodiscard]] Definitions forClients() const;

private:
    std::vector<EntityType> types_;
    EntityType::Places places_;
    std::uint32_t methodCount_ = 0;
};

}  // namespace apollo::bw
