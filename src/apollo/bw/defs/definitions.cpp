#include <apollo/bw/definitions.h>

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/spelling.h>

namespace apollo::bw {
namespace {

template <class Items, class Places>
auto findByName(const Items& items, const Places& places, std::string_view name) -> decltype(&items[0]) {
    const auto found = places.find(name);
    return found == places.end() ? nullptr : &items[found->second];
}

template <class Items>
[[noreturn]] void refuseName(std::string_view problem, std::string_view name, const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    throw GameError(Fault::Name, fmt::format("{} '{}'; {}", problem, name, orrery::suggest(name, names)));
}

bool clientsKnow(const PropertyDef& property) { return property.ownClient || property.otherClients; }
bool clientsKnow(const MethodDef& method) { return method.side == Side::Client || method.exposure != Exposure::None; }

template <class Member, class Places>
void numberMembers(const EntityType& type, std::vector<Member>& members, Places& places) {
    if (members.size() > Definitions::kMaxMembers) {
        throw GameError(Fault::Limit,
                        fmt::format("{} has over {} members of one sort", type.name, Definitions::kMaxMembers));
    }
    places.clear();
    std::uint16_t known = 0;
    for (Member& member : members) {
        member.owner = type.id;
        member.index = places.size();
        member.clientIndex = type.hasClient && clientsKnow(member) ? known++ : kHidden;
        if (!places.emplace(member.name, member.index).second) {
            throw GameError(Fault::Name, fmt::format("{} has '{}' twice", type.name, member.name));
        }
    }
}

}  // namespace

std::string_view nameOf(Side side) {
    constexpr std::array<std::string_view, kSides.size()> kNames{"base", "cell", "client"};
    return kNames.at(static_cast<std::size_t>(side));
}

const PropertyDef* EntityType::findProperty(std::string_view wanted) const {
    return findByName(properties, propertyPlaces_, wanted);
}

const PropertyDef& EntityType::property(std::string_view wanted) const {
    if (const PropertyDef* found = findProperty(wanted)) return *found;
    refuseName(name + " has no property", wanted, properties);
}

const MethodDef* EntityType::findMethod(Side side, std::string_view wanted) const {
    return findByName(methods(side), methodPlaces_[static_cast<std::size_t>(side)], wanted);
}

const MethodDef& EntityType::method(Side side, std::string_view wanted) const {
    if (const MethodDef* found = findMethod(side, wanted)) return *found;
    refuseName(fmt::format("{} has no {} method", name, nameOf(side)), wanted, methods(side));
}

const MethodDef* EntityType::findClientsMethod(Side side, std::size_t clientIndex) const {
    const std::vector<std::uint16_t>& known = clientsMethods_.at(static_cast<std::size_t>(side));
    return clientIndex < known.size() ? &methods(side)[known[clientIndex]] : nullptr;
}

const PropertyDef* EntityType::identifier() const {
    const auto found = std::ranges::find_if(properties, &PropertyDef::identifier);
    return found == properties.end() ? nullptr : &*found;
}

TypeId Definitions::add(EntityType type) {
    if (types_.size() >= kMaxTypes) throw GameError(Fault::Limit, fmt::format("a game may have {} types", kMaxTypes));
    if (places_.contains(type.name)) throw GameError(Fault::Name, fmt::format("there are two types '{}'", type.name));
    type.id = types_.size();
    numberMembers(type, type.properties, type.propertyPlaces_);
    for (const Side side : kSides) {
        const auto at = static_cast<std::size_t>(side);
        for (MethodDef& method : type.methodsBySide[at]) method.side = side;
        numberMembers(type, type.methodsBySide[at], type.methodPlaces_[at]);
        type.clientsMethods_[at].clear();
        for (MethodDef& method : type.methodsBySide[at]) {
            method.number = methodCount_++;
            if (method.clientIndex != kHidden) type.clientsMethods_[at].push_back(method.index);
        }
    }
    if (!type.name.empty()) places_.emplace(type.name, type.id);
    return types_.emplace_back(std::move(type)).id;
}

const EntityType* Definitions::findType(std::string_view name) const { return findByName(types_, places_, name); }

const EntityType& Definitions::type(std::string_view name) const {
    if (const EntityType* found = findType(name)) return *found;
    refuseName("there is no entity type", name, types_);
}

Definitions Definitions::forClients() const {
    const auto isHidden = [](const auto& member) { return member.clientIndex == kHidden; };
    Definitions known;
    for (const EntityType& type : types_) {
        EntityType copy = type.hasClient ? type : EntityType();
        std::erase_if(copy.properties, isHidden);
        for (std::vector<MethodDef>& methods : copy.methodsBySide) std::erase_if(methods, isHidden);
        known.add(std::move(copy));
    }
    return known;
}

}  // namespace apollo::bw
