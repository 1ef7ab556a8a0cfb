#include "apollo/bw/server/controllers.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numbers>

#include <orrery/engine/math.h>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {
namespace {

/// Calls `visit(id, controller)` for those that are there at the start and still there at their turn.
template <class Controller, class Visit>
void forEachController(std::map<ControllerId, Controller>& controllers, const Visit& visit) {
    const ControllerId newest = controllers.empty() ? 0 : controllers.rbegin()->first;
    for (auto next = controllers.begin(); next != controllers.end() && next->first <= newest;) {
        const ControllerId id = next->first;
        visit(id, next->second);
        next = controllers.upper_bound(id);
    }
}

}  // namespace

/// One that a timer had, since cancel() takes either.
ControllerId Controllers::newId() {
    const ControllerId id = realm_.clock.timers().after(1, [] {});
    realm_.clock.timers().cancel(id);
    return id;
}

ControllerId Controllers::addMovement(CellEntity& owner, EntityId target, Vector3 destination, float speed,
                                      MoveOptions options) {
    if (!(speed > 0)) throw GameError(Fault::Value, fmt::format("a speed must be above 0, not {}", speed));
    checkedAmount("a range", options.range);
    movements_.erase(std::exchange(owner.movement_, newId()));
    movements_.emplace(owner.movement_,
                       Movement{&owner, target, destination, speed / realm_.options.ticksPerSecond, options});
    return owner.movement_;
}

ControllerId Controllers::addTrap(CellEntity& owner, Trap trap) {
    if (owner.traps_.size() >= kMaxTrapsAnEntity) {
        throw GameError(Fault::Limit, fmt::format("an entity may have {} traps", kMaxTrapsAnEntity));
    }
    trap.id = newId();
    traps_.emplace(trap.id, SetTrap{&owner, trap});
    return owner.traps_.emplace_back(trap.id);
}

bool Controllers::cancel(CellEntity& owner, ControllerId id) {
    if (id == owner.movement_) return movements_.erase(std::exchange(owner.movement_, 0)) != 0;
    return std::erase(owner.traps_, id) != 0 && traps_.erase(id) != 0;
}

void Controllers::cancelAll(CellEntity& owner) {
    cancel(owner, owner.movement_);
    for (const ControllerId trap : std::exchange(owner.traps_, {})) traps_.erase(trap);
}

Controllers::Progress Controllers::step(const Movement& movement) {
    CellEntity& cell = *movement.owner;
    const Vector3 from = cell.position();
    Vector3 goal = movement.destination;
    if (movement.target != INVALID_ENTITY_ID) {
        const std::optional<EntityView> target = realm_.server.view(movement.target);
        if (!target || target->spaceId() != cell.spaceId()) return Progress::Failed;
        goal = target->position();
    }
    if (!movement.options.moveVertically) goal.y = from.y;
    const Vector3 way = realm_.spaces.way(cell.spaceId(), from, goal);
    const double distance = way.length();
    const double left = distance - movement.options.range;
    if (left <= 0) return Progress::Arrived;

    // Without the allowance, the rounding of the steps so far could leave a hair for one more tick.
    const bool arrives = left <= movement.stride * (1 + 1e-4);
    const Vector3 to = arrives ? goal - (way * static_cast<float>(movement.options.range / distance))
                               : from + (way * static_cast<float>(movement.stride / distance));
    // Far from the origin, a tiny step is lost in a float, and would never arrive.
    if (!isPosition(to) || (to == from && !arrives)) return Progress::Failed;
    Vector3 direction = cell.direction();
    if (movement.options.faceMovement && (way.x != 0 || way.z != 0)) {
        direction.z = static_cast<float>(orrery::math::bearing(way.z, way.x) * (std::numbers::pi / 180));
    }
    realm_.spaces.move(cell, to, direction);
    if (cell.controller_) realm_.observer->placed(cell, false);
    return arrives ? Progress::Arrived : Progress::Underway;
}

void Controllers::moveAll() {
    forEachController(movements_, [&](ControllerId id, const Movement& movement) {
        CellEntity& cell = *movement.owner;
        const std::int32_t userArg = movement.options.userArg;
        const Progress progress = step(movement);
        if (progress != Progress::Underway) cancel(cell, id);
        realm_.run(Side::Cell, [&] {
            switch (progress) {
                case Progress::Underway: cell.onMoveStep(id, userArg); break;
                case Progress::Arrived: cell.onMove(id, userArg); break;
                case Progress::Failed: cell.onMoveFailure(id, userArg); break;
            }
        });
    });
}

void Controllers::spring(SetTrap& set) {
    realm_.spaces.inTrap(*set.owner, set.trap, found_);
    if (found_ == set.inside) return;
    std::vector<EntityView> left;
    std::vector<EntityView> came;
    std::ranges::set_difference(set.inside, found_, std::back_inserter(left), {}, &EntityView::id, &EntityView::id);
    std::ranges::set_difference(found_, set.inside, std::back_inserter(came), {}, &EntityView::id, &EntityView::id);
    set.inside = found_;

    // Any callback may end the trap, and `set` with it.
    CellEntity& owner = *set.owner;
    const Trap trap = set.trap;
    for (const EntityView& other : left) {
        if (traps_.contains(trap.id)) realm_.run(Side::Cell, [&] { owner.onLeaveTrap(other, trap); });
    }
    for (const EntityView& other : came) {
        if (!traps_.contains(trap.id)) return;
        if (other.exists()) {
            realm_.run(Side::Cell, [&] { owner.onEnterTrap(other, trap); });
        } else {
            std::erase(set.inside, other);
        }
    }
}

void Controllers::springTraps() {
    forEachController(traps_, [&](ControllerId, SetTrap& set) { spring(set); });
}

}  // namespace apollo::bw
