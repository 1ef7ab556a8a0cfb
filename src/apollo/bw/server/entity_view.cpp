#include <apollo/bw/entity_view.h>

#include <fmt/core.h>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {
namespace {

orrery::Row rowOf(const Realm& realm, TypeId type, EntityId id) {
    if (realm.definitions.types()[type].isActor) {
        const orrery::Table* actors = realm.populations[type].table;
        return actors == nullptr ? orrery::kNoRow : actors->find(id);
    }
    const CellEntity* cell = realm.lives.cell(id);
    return cell == nullptr || cell->type().id != type ? orrery::kNoRow : cell->row();
}

}  // namespace

const EntityType& EntityView::type() const { return server_->definitions().types()[type_]; }

bool EntityView::exists() const { return rowOf(Realm::of(*server_), type_, id_) != orrery::kNoRow; }

std::pair<const Population&, orrery::Row> EntityView::locate() const {
    const Realm& realm = Realm::of(*server_);
    const orrery::Row row = rowOf(realm, type_, id_);
    if (row == orrery::kNoRow) throw GameError(Fault::State, fmt::format("{} {} has gone", type().name, id_));
    return {realm.populations[type_], row};
}

Vector3 EntityView::position() const {
    const auto [population, row] = locate();
    return population.position(row);
}

Vector3 EntityView::direction() const {
    const auto [population, row] = locate();
    return population.direction(row);
}

SpaceId EntityView::spaceId() const {
    const auto [population, row] = locate();
    return population.space(row);
}

Value EntityView::get(const PropertyDef& property) const {
    const auto [population, row] = locate();
    if (!type().isActor) return server_->findCell(id_)->get(property);
    if (type().findProperty(property.name) != &property) {
        throw GameError(Fault::Name, fmt::format("'{}' is not a property of {}", property.name, type().name));
    }
    return std::visit([](auto number) { return Value(number); }, population.columns[property.index]->number(row));
}

}  // namespace apollo::bw
