#include "apollo/bw/server/lives.h"

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

template <class Read>
Value cellDataFrom(const EntityType& type, const Read& read, Vector3 position, Vector3 direction, SpaceId space) {
    Dict data;
    for (const PropertyDef& property : type.properties) {
        if (property.side == Side::Cell) data.emplace_back(property.name, read(property));
    }
    data.insert(data.end(), {{"position", position}, {"direction", direction}, {"spaceID", space}});
    return data;
}

}  // namespace

Makings::Makings(const EntityType& type, const Dict& given, std::optional<Side> only) {
    values.reserve(type.properties.size());
    for (const PropertyDef& property : type.properties) {
        values.push_back(property.side == only.value_or(property.side) ? property.type->defaultValue() : Value());
    }
    const auto take = [&](const std::string& name, const Value& value) {
        if (name == "position") {
            position = checkedPosition(value.as<Vector3>());
        } else if (name == "direction") {
            direction = checkedDirection(value.as<Vector3>());
        } else if (name == "spaceID") {
            space = value.as<SpaceId>();
        } else {
            const PropertyDef& property = type.property(name);
            if (property.side != only.value_or(property.side)) throw GameError(Fault::Name, "it is the base's");
            values[property.index] = property.type->checked(value);
        }
    };
    for (const auto& entry : given) {
        const std::string& name = entry.first.bytes();
        within([&] { return type.name + "." + name; }, [&] { take(name, entry.second); });
    }
}

Lives::Lives(Realm& realm) : realm_(realm), types_(realm.definitions.types().size()) {
    for (const EntityType& type : realm.definitions.types()) {
        if (type.isActor) continue;
        auto& [base, cell] = types_[type.id];
        if (type.hasBase) base.table = std::make_unique<PartTable>(realm, type, Side::Base);
        if (type.hasCell) cell.table = std::make_unique<PartTable>(realm, type, Side::Cell);
        realm.populations[type.id] = type.hasCell ? cell.table->places() : Population{.type = &type};
    }
    for (const Side side : {Side::Base, Side::Cell}) {
        realm.core(side).afterDestroy([this](Entity& entity) { bury(entity); });
    }
}

PartTable& Lives::tableOf(const EntityType& type, Side side) const {
    if (type.isActor) {
        throw GameError(Fault::Type, fmt::format("{} is a kind of the world's, which alone makes them", type.name));
    }
    if (findTable(type, side) == nullptr) {
        throw GameError(Fault::Type, fmt::format("{} has no {} part on the server", type.name, nameOf(side)));
    }
    return *findTable(type, side);
}

void Lives::setFactory(const EntityType& type, Side side, Server::Factory factory) {
    static_cast<void>(tableOf(type, side));
    types_[type.id][std::size_t(side)].factory = std::move(factory);
}

std::shared_ptr<ServerEntity> Lives::make(const EntityType& type, Side side) const {
    static_cast<void>(tableOf(type, side));
    if (realm_.anchor->server == nullptr) throw GameError(Fault::State, "the server is ending");
    // A copy, since it may replace itself.
    if (const Server::Factory factory = types_[type.id][std::size_t(side)].factory) {
        std::shared_ptr<ServerEntity> made = factory();
        const bool fits = side == Side::Base ? dynamic_cast<Base*>(made.get()) != nullptr
                                             : dynamic_cast<CellEntity*>(made.get()) != nullptr;
        if (fits && made->id() == INVALID_ENTITY_ID) return made;
        throw GameError(Fault::Type, fmt::format("the factory of {} gave no new {} part", type.name, nameOf(side)));
    }
    if (side == Side::Cell) return std::make_shared<CellEntity>();
    return type.hasClient ? std::make_shared<Proxy>() : std::make_shared<Base>();
}

void Lives::enrol(const std::shared_ptr<ServerEntity>& entity, EntityId id, const EntityType& type, List values) {
    realm_.core(entity->side()).enrol(entity, id, type.name);
    tableOf(type, entity->side()).add(*entity, std::move(values));
    parts_[std::size_t(entity->side())].insert(id, {entity.get()});
}

Base& Lives::createBase(const EntityType& type, Makings makings, Provenance provenance) {
    const std::shared_ptr<ServerEntity> made = make(type, Side::Base);
    auto& base = static_cast<Base&>(*made);
    base.cellData_ = cellDataFrom(
        type, [&](const PropertyDef& property) { return std::move(makings.values[property.index]); }, makings.position,
        makings.direction, makings.space);
    base.retired_ = std::move(provenance.retired);
    base.restored_ = provenance.autoLoaded;
    base.isAsWritten_ = provenance.id != 0;
    enrol(made, realm_.idSource().takeIds(), type, std::move(makings.values));
    if (provenance.id != 0) realm_.persistence.activate(base, provenance.id);
    realm_.run(Side::Base, [&] { base.onEnterWorld(); });
    if (provenance.autoLoaded && !base.isDestroyed()) realm_.run(Side::Base, [&] { base.onRestore(); });
    return base;
}

CellEntity& Lives::createCellAlone(const EntityType& type, Makings makings) {
    const std::shared_ptr<ServerEntity> made = make(type, Side::Cell);
    if (!realm_.spaces.has(makings.space)) {
        throw GameError(Fault::Value, fmt::format("there is no space {}", makings.space));
    }
    enterCell(made, realm_.idSource().takeIds(), type, std::move(makings));
    return static_cast<CellEntity&>(*made);
}

void Lives::enterCell(const std::shared_ptr<ServerEntity>& made, EntityId id, const EntityType& type, Makings makings) {
    auto& cell = static_cast<CellEntity&>(*made);
    Base* const owner = base(id);
    const bool restored = owner != nullptr && std::exchange(owner->restored_, false);
    cell.hasBase_ = owner != nullptr;
    cell.aoiRadius_ = std::min(realm_.options.aoiRadius, realm_.options.maxAoiRadius);
    cell.aoiHysteresis_ = kDefaultHysteresis;
    enrol(made, id, type, std::move(makings.values));
    realm_.spaces.add(cell, makings.space, makings.position, makings.direction);
    const auto* player = dynamic_cast<const Proxy*>(owner);
    if (player != nullptr) cell.controller_ = player->mailbox();
    if (player != nullptr) realm_.players.updateWitness(*player);
    realm_.run(Side::Cell, [&] { cell.onEnterWorld(); });
    if (restored && !cell.isDestroyed()) realm_.run(Side::Cell, [&] { cell.onRestore(); });
}

void Lives::askForCell(Base& base, EntityId nearby, bool inNewSpace) {
    static_cast<void>(tableOf(base.type(), Side::Cell));
    Makings makings(base.type(), base.cellData().entries(), Side::Cell);
    base.cellState_ = Base::CellState::Coming;
    realm_.mail.postFor<Base>(base.id(), [=, this, makings = std::move(makings)](Base& owner) mutable {
        createCellFor(owner, std::move(makings), nearby, inNewSpace);
    });
}

void Lives::createCellFor(Base& base, Makings makings, EntityId nearby, bool inNewSpace) {
    std::shared_ptr<ServerEntity> made;
    realm_.run(Side::Cell, [&] { made = make(base.type(), Side::Cell); });
    if (base.isDestroyed()) return;
    if (makings.space == 0) makings.space = Server::defaultSpace();
    if (nearby != INVALID_ENTITY_ID) {
        const std::optional<EntityView> other = realm_.server.view(nearby);
        makings.space = other ? other->spaceId() : 0;
    }
    if (made != nullptr && inNewSpace) makings.space = realm_.spaces.open();
    if (made == nullptr || !realm_.spaces.has(makings.space)) {
        base.cellState_ = Base::CellState::Absent;
        base.onCreateCellFailure();
        return;
    }
    // First, so that the base hears of its cell part before it gets any mail from it.
    realm_.mail.postFor<Base>(base.id(), [](Base& owner) {
        if (owner.cellState_ == Base::CellState::Coming) owner.cellState_ = Base::CellState::Present;
        owner.onGetCell();
    });
    enterCell(made, base.id(), base.type(), std::move(makings));
}

void Lives::askToDestroyCell(Base& base) {
    if (base.cellState_ == Base::CellState::Absent) {
        throw GameError(Fault::State, fmt::format("{} {} has no cell part", base.typeName(), base.id()));
    }
    if (std::exchange(base.cellState_, Base::CellState::Going) == Base::CellState::Going) return;
    realm_.mail.postFor<CellEntity>(base.id(), [](CellEntity& cell) { cell.destroy(); });
}

Value Lives::cellDataOf(const Base& base) const {
    const CellEntity* const part = cell(base.id());
    if (part == nullptr) return base.cellData_;
    return cellDataFrom(
        base.type(), [&](const PropertyDef& property) { return part->get(property); }, part->position(),
        part->direction(), part->spaceId());
}

bool Lives::registerGlobally(const Base& base, const Value& key) {
    if (globalBases_.find(key) != nullptr) return false;
    globalBases_.set(key, base.mailbox());
    globalKeys_.emplace(base.id(), key);
    return true;
}

bool Lives::deregisterGlobally(const Base& base, const Value& key) {
    const auto [first, last] = globalKeys_.equal_range(base.id());
    const auto own = std::find_if(first, last, [&](const auto& entry) { return entry.second == key; });
    if (own == last) return false;
    globalKeys_.erase(own);
    return globalBases_.erase(key);
}

void Lives::bury(Entity& entity) {
    auto* const part = dynamic_cast<ServerEntity*>(&entity);
    if (part == nullptr || part->isDestroyed()) return;
    if (part->side() == Side::Base) {
        endBase(static_cast<Base&>(*part));
    } else {
        endCell(static_cast<CellEntity&>(*part));
    }
    parts_[std::size_t(part->side())].erase(part->id());
    tableOf(part->type(), part->side()).remove(*part);
    buried_.push_back(part->shared_from_this());
    if (base(part->id()) == nullptr && cell(part->id()) == nullptr && !realm_.persistence.isPending(part->id())) {
        realm_.ecosystem.close(Ecosystem::unsavedKey(part->id()));
    }
}

void Lives::endBase(Base& base) {
    if (CellEntity* part = cell(base.id())) part->destroy();
    realm_.persistence.retire(base);
    if (auto* player = dynamic_cast<Proxy*>(&base)) realm_.players.retire(*player);
    base.cellState_ = Base::CellState::Absent;
    for (auto own = globalKeys_.extract(base.id()); own; own = globalKeys_.extract(base.id())) {
        globalBases_.erase(own.mapped());
    }
}

void Lives::endCell(CellEntity& cell) {
    if (Base* owner = base(cell.id())) {
        owner->cellData_ = cellDataOf(*owner);
        owner->cellState_ = Base::CellState::Going;
        realm_.mail.postFor<Base>(cell.id(), [](Base& bereft) {
            bereft.cellState_ = Base::CellState::Absent;
            bereft.onLoseCell();
        });
    }
    realm_.controllers.cancelAll(cell);
    realm_.observer->cellRemoved(cell);
    realm_.spaces.remove(cell);
}

void Lives::endTick() {
    // A destructor is the game's code too, and may destroy more.
    while (!buried_.empty()) realm_.run(Side::Base, [&] { std::exchange(buried_, {}).clear(); });
    for (const std::array<Part, 2>& parts : types_) {
        for (std::size_t side = 0; side < parts.size(); ++side) {
            if (parts[side].table) parts[side].table->commit(parts_[side], realm_.clock.workers());
        }
    }
}

void Lives::abandonAll() {
    for (orrery::IdMap<LivePart>& parts : parts_) {
        parts.forEach([](EntityId, LivePart part) { PartTable::abandon(*part.entity); });
        parts = {};
    }
    buried_.clear();
}

}  // namespace apollo::bw
