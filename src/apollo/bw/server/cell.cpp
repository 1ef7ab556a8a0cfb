#include <apollo/bw/cell.h>

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {

Mailbox CellEntity::clientEntity(EntityId other) const {
    if (other == id()) return client();
    const std::optional<EntityView> seen = realm().server.view(other);
    if (!seen) throw GameError(Fault::Value, fmt::format("there is no entity {} with a cell part", other));
    return Mailbox({other, seen->type().id, Route::Client, id(), &server()});
}

Vector3 CellEntity::position() const { return isDestroyed() ? lastPosition_ : Spaces::placesOf(*this).position(row()); }

Vector3 CellEntity::direction() const {
    return isDestroyed() ? lastDirection_ : Spaces::placesOf(*this).direction(row());
}

SpaceId CellEntity::spaceId() const { return isDestroyed() ? lastSpace_ : Spaces::placesOf(*this).space(row()); }

void CellEntity::setPosition(Vector3 position) {
    realm().spaces.move(*this, checkedPosition(position), direction());
    realm().observer->placed(*this, false);
}

void CellEntity::setDirection(Vector3 direction) {
    realm().spaces.move(*this, position(), checkedDirection(direction));
    realm().observer->placed(*this, false);
}

void CellEntity::teleport(const Mailbox& nearby, Vector3 position, Vector3 direction) {
    SpaceId space = spaceId();
    if (nearby) {
        const std::optional<EntityView> other = realm().server.view(nearby.id());
        if (!other) throw GameError(Fault::State, fmt::format("entity {} has no cell part to go to", nearby.id()));
        space = other->spaceId();
    }
    realm().spaces.transfer(*this, space, checkedPosition(position), checkedDirection(direction));
    cancelMovement();
    realm().observer->placed(*this, true);
}

std::vector<EntityView> CellEntity::entitiesInRange(float range, std::string_view typeName,
                                                    std::optional<Vector3> centre) const {
    std::vector<EntityView> found =
        realm().server.entitiesInRange(spaceId(), centre.value_or(position()), range, typeName);
    std::erase_if(found, [&](const EntityView& each) { return each.id() == id(); });
    return found;
}

Vector3 CellEntity::wayTo(Vector3 place) const { return realm().spaces.way(spaceId(), position(), place); }

ControllerId CellEntity::addProximity(float range, std::int32_t userArg, float height) {
    return realm().controllers.addTrap(
        *this,
        {.range = checkedAmount("a range", range), .height = checkedAmount("a height", height), .userArg = userArg});
}

ControllerId CellEntity::moveToPoint(Vector3 destination, float speed, MoveOptions options) {
    return realm().controllers.addMovement(*this, INVALID_ENTITY_ID, checkedPosition(destination), speed, options);
}

ControllerId CellEntity::moveToEntity(EntityId target, float speed, MoveOptions options) {
    if (target == INVALID_ENTITY_ID) throw GameError(Fault::Value, "there is no entity 0 to move to");
    return realm().controllers.addMovement(*this, target, {}, speed, options);
}

bool CellEntity::cancel(ControllerId controller) {
    return delTimer(controller) || (!isDestroyed() && realm().controllers.cancel(*this, controller));
}

bool CellEntity::cancelMovement() { return movement_ != 0 && cancel(movement_); }

void CellEntity::setControlledBy(const Mailbox& player) {
    const Realm& home = realm();
    controller_ = player ? player.base() : Mailbox();
    home.observer->viewChanged(*this);
}

void CellEntity::setTopSpeed(float speed) { topSpeed_ = checkedAmount("a speed", speed); }

void CellEntity::setAoIRadius(float radius, float hysteresis) {
    const float most = realm().options.maxAoiRadius;
    std::tie(aoiRadius_, aoiHysteresis_) = std::pair<float, float>(
        std::min(checkedAmount("a radius", radius), most), std::min(checkedAmount("a hysteresis", hysteresis), most));
    realm().observer->viewChanged(*this);
}

orrery::Energy CellEntity::harvest(std::string_view field, orrery::Energy most) {
    return realm().ecosystem.harvest(*this, field, most);
}

std::string CellEntity::survey(std::string_view field, int radius) const {
    return realm().ecosystem.survey(*this, field, radius);
}

std::optional<orrery::Energy> CellEntity::hunt(EntityId actor, float reach) {
    return realm().ecosystem.hunt(*this, actor, checkedAmount("a reach", reach));
}

}  // namespace apollo::bw
