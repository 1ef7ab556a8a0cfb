#include "apollo/bw/server/spaces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {

bool isPosition(Vector3 position) {
    return std::abs(position.x) <= kMaxCoordinate && std::abs(position.y) <= kMaxCoordinate &&
           std::abs(position.z) <= kMaxCoordinate;
}

Vector3 checkedPosition(Vector3 position) {
    if (isPosition(position)) return position;
    throw GameError(Fault::Value, fmt::format("a position's coordinates must be within {} of 0, not {}", kMaxCoordinate,
                                              Value(position).show()));
}

Vector3 checkedDirection(Vector3 direction) {
    if (direction.isFinite()) return direction;
    throw GameError(Fault::Value, fmt::format("a direction must be finite, not {}", Value(direction).show()));
}

float checkedAmount(std::string_view what, float amount) {
    if (amount >= 0) return amount;
    throw GameError(Fault::Value, fmt::format("{} must be 0 or more, not {}", what, amount));
}

Spaces::Spaces(Realm& realm) : realm_(realm), lastSpace_(Server::defaultSpace()) {
    spaces_.try_emplace(lastSpace_);
    for (const EntityType& type : realm.definitions.types()) {
        if (type.isActor) herds_.push_back({.type = type.id});
    }
}

SpaceId Spaces::open() {
    if (lastSpace_ == std::numeric_limits<SpaceId>::max()) return 0;
    return spaces_.try_emplace(++lastSpace_).first->first;
}

Vector3 Spaces::confined(SpaceId space, Vector3 position) const {
    const orrery::Bounds* torus = realm_.ecosystem.torusOf(space);
    return torus == nullptr ? position : Vector3{torus->confineX(position.x), position.y, torus->confineY(position.z)};
}

Vector3 Spaces::way(SpaceId space, Vector3 from, Vector3 to) const {
    const orrery::Bounds* torus = realm_.ecosystem.torusOf(space);
    if (torus == nullptr) return to - from;
    from = confined(space, from);
    to = confined(space, to);
    return {orrery::displacement<float>(from.x, to.x, torus->width, torus->edges), to.y - from.y,
            orrery::displacement<float>(from.z, to.z, torus->height, torus->edges)};
}

void Spaces::write(const CellEntity& cell, Vector3 position, Vector3 direction) {
    const Population& places = placesOf(cell);
    orrery::Column<float>{*places.x}[cell.row()] = position.x;
    places.y[cell.row()] = position.y;
    orrery::Column<float>{*places.z}[cell.row()] = position.z;
    std::ranges::copy(std::array{direction.x, direction.y, direction.z}, places.directions.values(cell.row()).begin());
}

void Spaces::add(CellEntity& cell, SpaceId space, Vector3 position, Vector3 direction) {
    position = confined(space, position);
    placesOf(cell).spaces[cell.row()] = space;
    write(cell, position, direction);
    spaces_.at(space).add({.id = cell.id(), .at = position, .type = cell.type().id, .place = &cell.spot_});
}

void Spaces::move(CellEntity& cell, Vector3 position, Vector3 direction) {
    const SpaceId space = cell.spaceId();
    position = confined(space, position);
    write(cell, position, direction);
    spaces_.at(space).move(cell.spot_, position);
}

void Spaces::transfer(CellEntity& cell, SpaceId space, Vector3 position, Vector3 direction) {
    if (space == cell.spaceId()) {
        move(cell, position, direction);
        return;
    }
    remove(cell);
    add(cell, space, position, direction);
}

void Spaces::remove(CellEntity& cell) {
    cell.lastSpace_ = cell.spaceId();
    cell.lastPosition_ = cell.position();
    cell.lastDirection_ = cell.direction();
    SpotIndex& spots = spaces_.at(cell.lastSpace_);
    spots.remove(cell.spot_);
    if (spots.size() == 0 && cell.lastSpace_ != Server::defaultSpace()) spaces_.erase(cell.lastSpace_);
}

void Spaces::forgetActors() {
    for (Herd& herd : herds_) herd.stamp.reset();
}

void Spaces::refresh(Herd& herd) const {
    const Population& actors = realm_.populations[herd.type];
    const std::array<std::uint64_t, 3> stamp{realm_.options.world->time(), actors.table->added(), actors.table->rows()};
    if (std::exchange(herd.stamp, stamp) == stamp) return;
    herd.spots.clear();
    for (orrery::Row row = 0; row < actors.table->rows(); ++row) {
        if (const Vector3 at = actors.position(row); actors.table->alive(row) && at.isFinite()) {
            herd.spots.add({.id = actors.ids()[row], .at = at, .type = herd.type, .row = row});
        }
    }
}

template <class Visit>
void Spaces::forEachNear(SpaceId space, Vector3 centre, double radius, const EntityType* type, const Visit& visit) {
    const orrery::Bounds* torus = realm_.ecosystem.torusOf(space);
    if (type == nullptr || !type->isActor) spaces_.at(space).forEachNear(torus, centre, radius, hits_, visit);
    if (space != Server::defaultSpace()) return;
    for (Herd& herd : herds_) {
        const orrery::Table* table = realm_.populations[herd.type].table;
        if (table == nullptr || (type != nullptr && type->id != herd.type)) continue;
        refresh(herd);
        herd.spots.forEachNear(torus, centre, radius, hits_, [&](const Spot& spot) {
            if (table->ids()[spot.row] == spot.id) visit(spot);
        });
    }
}

template <class Test>
void Spaces::search(SpaceId space, Vector3 centre, double radius, const EntityType* type, const Test& isWithin,
                    std::vector<EntityView>& found) {
    if (!has(space)) return;
    forEachNear(space, centre, radius, type, [&](const Spot& spot) {
        if ((type == nullptr || type->id == spot.type) && isWithin(way(space, centre, spot.at))) {
            found.emplace_back(realm_.server, spot.type, spot.id);
        }
    });
    std::ranges::sort(found, {}, &EntityView::id);
}

std::vector<EntityView> Spaces::inSphere(SpaceId space, Vector3 centre, float range, const EntityType* type) {
    const auto isWithin = [&](Vector3 way) { return way.length() <= range; };
    std::vector<EntityView> found;
    search(space, centre, range, type, isWithin, found);
    return found;
}

void Spaces::inTrap(const CellEntity& owner, const Trap& trap, std::vector<EntityView>& found) {
    const auto isInside = [&](Vector3 way) {
        return std::abs(way.x) <= trap.range && std::abs(way.z) <= trap.range && std::abs(way.y) <= trap.height;
    };
    found.clear();
    search(owner.spaceId(), owner.position(), trap.range * std::numbers::sqrt2, nullptr, isInside, found);
    std::erase_if(found, [&](const EntityView& each) { return each.id() == owner.id(); });
}

}  // namespace apollo::bw
