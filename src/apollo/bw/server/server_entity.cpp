#include <apollo/bw/server_entity.h>

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

Path pathOf(const PropertyDef& property, const List& steps) {
    Path path;
    for (const Value& step : steps) {
        const DataType& type = typeAt(*property.type, path);
        if (type.kind != TypeKind::FixedDict) {
            path.push_back(step.as<std::uint32_t>());
            continue;
        }
        const auto field = std::ranges::find(type.fields, step.bytes(), &Field::name);
        if (field == type.fields.end()) {
            throw GameError(Fault::Name, fmt::format("{} has no field {}", property.name, step.show()));
        }
        path.push_back(field - type.fields.begin());
    }
    return path;
}

}  // namespace

void ServerEntity::refuseOutside() {
    throw GameError(Fault::State, "the entity is in no server: use it from onEnterWorld() on, and not after the end");
}

Server& ServerEntity::server() const {
    if (anchor_ == nullptr || anchor_->server == nullptr) refuseOutside();
    return *anchor_->server;
}

Realm& ServerEntity::realm() const {
    if (realm_ == nullptr) throw GameError(Fault::State, fmt::format("{} {} is destroyed", type().name, id()));
    return *realm_;
}

void ServerEntity::setCompanion(const void* start) {
    realm().mail.fetchCompanions();
    companion_ = static_cast<const char*>(start);
}

Mailbox ServerEntity::mailbox() const {
    return Mailbox({.id = id(), .type = type().id, .route = static_cast<Route>(side_), .server = &server()});
}

void ServerEntity::checkOwn(const PropertyDef& property) const {
    const std::vector<PropertyDef>& own = type().properties;
    if (property.index >= own.size() || &own[property.index] != &property || property.side != side_) {
        throw GameError(Fault::Name, fmt::format("'{}' is not a property of the {} part of {}", property.name,
                                                 nameOf(side_), type_->name));
    }
    if (table_ == nullptr && last_.empty()) refuseOutside();
}

Value ServerEntity::get(const PropertyDef& property) const {
    checkOwn(property);
    return table_ == nullptr ? last_[property.index] : table_->read(row_, property);
}

const Value& ServerEntity::peek(const PropertyDef& property) const {
    checkOwn(property);
    if (!PartTable::isOwned(*property.type)) {
        throw GameError(Fault::Type, fmt::format("{}.{} is a {}", type_->name, property.name, property.type->name()));
    }
    return table_ == nullptr ? last_[property.index] : table_->owned(row_, property);
}

void ServerEntity::edit(const PropertyDef& property, Edit change) {
    const Realm& home = realm();
    checkOwn(property);
    const bool changed = within([&] { return type_->name + "." + property.name; },
                                [&] { return table_->apply(row_, property, change); });
    if (changed && property.persistent) markUnsaved();
    if (changed && property.clientIndex != kHidden) home.observer->changed(*this, property, change);
}

void ServerEntity::markUnsaved() {
    if (realm_ != nullptr) realm_->persistence.markUnsaved(id());
}

void ServerEntity::setAt(std::string_view name, const List& steps, Value value) {
    const PropertyDef& property = type().property(name);
    edit(property, {.path = pathOf(property, steps), .value = std::move(value)});
}

void ServerEntity::append(std::string_view name, Value item, const List& steps) {
    const PropertyDef& property = type().property(name);
    Edit change{.path = pathOf(property, steps), .value = List()};
    const auto end = static_cast<std::uint32_t>(valueAt(peek(property), change.path).items().size());
    change.slice = Slice{end, end};
    change.value.items().push_back(std::move(item));
    edit(property, std::move(change));
}

void ServerEntity::erase(std::string_view name, std::uint32_t index, const List& steps) {
    const PropertyDef& property = type().property(name);
    edit(property, {.path = pathOf(property, steps), .slice = Slice{index, index + 1}, .value = List()});
}

orrery::Energy ServerEntity::energy() const { return realm().ecosystem.balance(id()); }

bool ServerEntity::spendEnergy(orrery::Energy amount) { return realm().ecosystem.spend(id(), amount); }

bool ServerEntity::giveEnergy(EntityId receiver, orrery::Energy amount) {
    return realm().ecosystem.give(id(), receiver, amount);
}

EntityId ServerEntity::caller() const {
    const Call* call = Realm::of(server()).mail.callTo(*this);
    return call == nullptr ? INVALID_ENTITY_ID : call->caller;
}

Reply ServerEntity::reply() const {
    Call* call = Realm::of(server()).mail.callTo(*this);
    if (call == nullptr) return {};
    call->deferred = true;
    return call->reply;
}

void ServerEntity::onCall(Call& call) { realm().mail.handle(*this, call); }

}  // namespace apollo::bw
