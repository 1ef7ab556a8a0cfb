#include "apollo/bw/server/ecosystem.h"

#include <fmt/core.h>

#include <orrery/engine/mortality.h>
#include <orrery/engine/spelling.h>
#include <orrery/space/energy_field.h>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {
namespace {

const orrery::AnyColumn* findSingle(const orrery::Table& table, std::string_view name) {
    const orrery::AnyColumn* column = table.findColumn(name);
    return column != nullptr && column->options().width == 1 ? column : nullptr;
}

bool hasPositions(const orrery::Table& table) {
    return findSingle(table, "x") != nullptr && findSingle(table, "y") != nullptr;
}

/// With no table if the world no longer has all that the type was made from.
Population populationOf(const EntityType& type, const orrery::Table* table) {
    if (table == nullptr || !hasPositions(*table)) return {.type = &type};
    Population actors{.type = &type,
                      .table = table,
                      .x = table->findColumn("x"),
                      .z = table->findColumn("y"),
                      .worldSpace = Server::defaultSpace()};
    if (const auto* heading = findSingle(*table, "heading"); heading && heading->type() == orrery::ValueType::F32) {
        actors.headings = orrery::Column<float>(*heading);
    }
    for (const PropertyDef& property : type.properties) {
        if (actors.columns.emplace_back(findSingle(*table, property.name)) == nullptr) return {.type = &type};
    }
    return actors;
}

orrery::EnergyField& fieldOf(const orrery::Simulation* world, std::string_view name) {
    if (world == nullptr) throw GameError(Fault::State, "the game has no world, and so no fields");
    if (auto* field = world->find<orrery::EnergyField>(name)) return *field;
    std::vector<std::string> names;
    for (const auto* each : world->all<orrery::EnergyField>()) names.push_back(each->name());
    throw GameError(Fault::Name, fmt::format("the world has no field '{}'; {}", name, orrery::suggest(name, names)));
}

orrery::Coord placeOf(const CellEntity& cell) {
    const Vector3 at = cell.position();
    return {static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.z))};
}

}  // namespace

void addActorTypes(Definitions& definitions, const orrery::Simulation& world) {
    for (const orrery::Table* table : world.all<orrery::Table>()) {
        if (!hasPositions(*table)) continue;
        if (definitions.findType(table->name()) != nullptr) {
            throw GameError(Fault::Name,
                            fmt::format("'{}' is both an entity type and a kind of the world's", table->name()));
        }
        EntityType type;
        type.name = table->name();
        type.isActor = type.hasClient = true;
        type.hasBase = type.persistent = false;
        type.volatiles = {.position = kAnyDistance, .yaw = kAnyDistance};
        for (const auto& column : table->columns().subspan(1)) {
            if (column->options().width != 1 || column->name() == "x" || column->name() == "y") continue;
            const TypeKind kind = orrery::withValueType(
                column->type(), []<class T>(T) { return Plain<T> ? kPlainKind<T> : TypeKind::UInt8; });
            type.properties.push_back({.name = column->name(), .type = DataType::plain(kind), .ghosted = true});
        }
        definitions.add(std::move(type));
    }
}

void Ecosystem::attach() {
    orrery::Simulation* world = realm_.options.world.get();
    if (world == nullptr) return;
    accounts_ = &EnergyAccounts::of(*world);
    for (const Side side : {Side::Base, Side::Cell}) realm_.core(side).takeIdsFrom(*world);
    const auto* area = world->find<orrery::Area>("(area)");
    torus_.reset();
    if (area != nullptr && area->bounds().edges == orrery::Edges::Wrap) torus_ = area->bounds();
    actorTypes_.clear();
    for (const EntityType& type : realm_.definitions.types()) {
        if (!type.isActor) continue;
        realm_.populations[type.id] = populationOf(type, world->find<orrery::Table>(type.name));
        if (realm_.populations[type.id].table != nullptr) actorTypes_.push_back(type.id);
    }
}

std::optional<EntityView> Ecosystem::findActor(EntityId id) const {
    if (id == INVALID_ENTITY_ID) return std::nullopt;
    for (const TypeId type : actorTypes_) {
        if (realm_.populations[type].table->find(id) != orrery::kNoRow) return EntityView(realm_.server, type, id);
    }
    return std::nullopt;
}

std::int64_t Ecosystem::keyOf(EntityId owner) const {
    const Base* base = realm_.lives.base(owner);
    return base != nullptr && base->databaseId() != 0 ? base->databaseId() : unsavedKey(owner);
}

template <class Use>
auto Ecosystem::withAccount(std::int64_t key, const Use& use) {
    const auto account = accounts_->balances.try_emplace(key).first;
    const auto result = use(account->second);
    if (account->second == 0) accounts_->balances.erase(account);
    return result;
}

orrery::Energy Ecosystem::balance(EntityId owner) const {
    if (accounts_ == nullptr) return 0;
    const auto account = accounts_->balances.find(keyOf(owner));
    return account == accounts_->balances.end() ? 0 : account->second;
}

bool Ecosystem::spend(EntityId owner, Energy amount) {
    if (accounts_ == nullptr) return amount == 0;
    return withAccount(keyOf(owner), [&](Energy& own) { return realm_.options.world->ledger().release(own, amount); });
}

bool Ecosystem::give(EntityId owner, EntityId receiver, Energy amount) {
    if (realm_.lives.base(receiver) == nullptr && realm_.lives.cell(receiver) == nullptr) return false;
    if (accounts_ == nullptr || owner == receiver) return amount <= balance(owner);
    return withAccount(keyOf(owner), [&](Energy& own) {
        return withAccount(keyOf(receiver),
                           [&](Energy& other) { return orrery::Ledger::transfer(own, other, amount); });
    });
}

orrery::Energy Ecosystem::harvest(const CellEntity& cell, std::string_view fieldName, Energy most) {
    orrery::EnergyField* field = &fieldOf(realm_.options.world.get(), fieldName);
    const orrery::Coord place = placeOf(cell);
    if (cell.spaceId() != Server::defaultSpace() || !field->bounds().contains(place)) return 0;
    return withAccount(keyOf(cell.id()),
                       [&](Energy& own) { return field->harvest(field->bounds().cellAt(place), own, most); });
}

std::string Ecosystem::survey(const CellEntity& cell, std::string_view fieldName, int radius) const {
    constexpr int kMaxRadius = 127;
    if (radius < 0 || radius > kMaxRadius) {
        throw GameError(Fault::Value,
                        fmt::format("a survey's radius must be from 0 to {}, not {}", kMaxRadius, radius));
    }
    const orrery::EnergyField& field = fieldOf(realm_.options.world.get(), fieldName);
    const int side = (2 * radius) + 1;
    std::string picture(static_cast<std::size_t>(side) * side, '\0');
    if (cell.spaceId() != Server::defaultSpace()) return picture;
    const orrery::Bounds& bounds = field.bounds();
    const auto [width, height] = std::pair<int, int>(bounds.width, bounds.height);
    const auto inside = [&](int at, int size) { return torus_ ? ((at % size) + size) % size : at; };
    const orrery::Coord centre = placeOf(cell);
    const double scale = 255 / std::max(field.ceiling(), 1.0);
    std::vector<double> line(side);
    for (int row = 0; row < side; ++row) {
        std::ranges::fill(line, 0);
        for (int column = 0; column < side;) {
            const orrery::Coord at{inside(centre.x - radius + column, width), inside(centre.y - radius + row, height)};
            const int run = bounds.contains(at) ? std::min(side - column, width - at.x) : 1;
            if (bounds.contains(at)) field.read(bounds.cellAt(at), std::span(line).subspan(column, run));
            column += run;
        }
        std::ranges::transform(line, picture.begin() + (std::ptrdiff_t{row} * side), [&](double held) {
            return static_cast<char>(static_cast<int>(std::min((held * scale) + 0.5, 255.0)));
        });
    }
    return picture;
}

std::optional<orrery::Energy> Ecosystem::hunt(const CellEntity& cell, EntityId actor, float reach) {
    const std::optional<EntityView> prey = findActor(actor);
    if (!prey || cell.spaceId() != prey->spaceId()) return std::nullopt;
    if (!(realm_.spaces.way(cell.spaceId(), cell.position(), prey->position()).length() <= reach)) return std::nullopt;
    const orrery::Table& table = *realm_.populations[prey->type().id].table;
    for (orrery::Mortality* mortality : realm_.options.world->all<orrery::Mortality>()) {
        const std::optional<Energy> meal =
            withAccount(keyOf(cell.id()), [&](Energy& own) { return mortality->hunt(table, table.find(actor), own); });
        if (meal) return meal;
    }
    throw GameError(Fault::Type, fmt::format("the world does not let a {} be hunted", table.name()));
}

void Ecosystem::noteFirstWrite(EntityId owner, DatabaseId id) {
    if (accounts_ == nullptr) return;
    if (const auto account = accounts_->balances.extract(unsavedKey(owner)))
        accounts_->balances[id] += account.mapped();
}

void Ecosystem::close(std::int64_t key) {
    if (accounts_ == nullptr) return;
    withAccount(key, [&](Energy& own) { return realm_.options.world->ledger().release(own, own); });
}

void Ecosystem::closeOwnerless() {
    if (accounts_ == nullptr) return;
    Database* const database = realm_.options.database.get();
    for (const auto& [key, held] : std::map(accounts_->balances)) {
        const bool isOwned = key > 0 ? database != nullptr && database->read(key).has_value()
                                     : realm_.lives.base(-key) != nullptr || realm_.lives.cell(-key) != nullptr;
        if (!isOwned) close(key);
    }
}

}  // namespace apollo::bw
