#include <orrery/space/plane.h>

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>
#include <utility>

#include <orrery/space/nearest.h>

namespace orrery {

Plane::Plane(Model& model, std::int64_t width, std::int64_t height, Edges edges, double reach)
    : Extent(model, width, height, edges), reach_(reach) {
    if (!(reach >= 0)) throw std::invalid_argument(fmt::format("a plane's reach is 0 or more, not {}", reach));
}

Vec2 Plane::offset(Vec2 from, Vec2 to) const {
    from = confine(from);
    to = confine(to);
    return {displacement<double>(from.x, to.x, width(), bounds().edges),
            displacement<double>(from.y, to.y, height(), bounds().edges)};
}

PlaneAgents::PlaneAgents(const Plane& plane, std::string name)
    : Agents(plane.model(), std::move(name)),
      plane_(&plane),
      size_{static_cast<double>(plane.width()), static_cast<double>(plane.height())},
      index_(plane.bounds(), plane.reach()) {
    plane.show(table());
    model().scratch(*this);
}

Vec2 PlaneAgents::bringInside(double x, double y) const {
    if (std::isfinite(x) && std::isfinite(y)) return plane_->confine({x, y});
    throw std::invalid_argument(fmt::format("'{}' was given the place ({}, {})", table().name(), x, y));
}

Agent PlaneAgents::add(Vec2 place) {
    place = checked(place);
    const Row row = addRow();
    x_.values()[row] = place.x;
    y_.values()[row] = place.y;
    return admit(row);
}

void PlaneAgents::moveTo(Turn& agent, Vec2 place) {
    place = checked(place);
    x_[agent] = place.x;
    y_[agent] = place.y;
}

void PlaneAgents::prepareIndex() const {
    state_.ensure(table(), [this] {
        index_.build(table().ids(), x_.values(), y_.values(), count());
        setWatched(true);
    });
}

Nearby PlaneAgents::searchNearest(Vec2 centre, double radius, Row asker) const {
    static constexpr Purpose kTies("nearest");
    if (!(radius >= 0)) return {};
    const Id* ids = table().ids().data();
    NearestSearch<double> nearest(asker == kNoRow ? kNoId : ids[asker], model().simulation().draws(kTies));
    const auto scan = [&](double reach) {
        plane_->look(centre.y, reach);
        Hits hits;
        index().find(centre, reach, asker, hits);
        for (std::size_t i = 0; i < hits.all.count; ++i) {
            const Vec2 offset{hits.dx()[i], hits.dy()[i]};
            if (offset.lengthSquared() > hits.leastSquare) continue;
            const auto row = static_cast<Row>(Hits::rowIn(hits.rowBits()[i]));
            nearest.offer({.id = ids[row], .row = row, .dx = offset.x, .dy = offset.y});
        }
    };
    const auto found =
        nearest.widen(index().grainAt(centre), std::min<double>(radius, plane_->width() + plane_->height()), scan);
    return found ? Nearby{at(found->row), {found->dx, found->dy}} : Nearby{};
}

void PlaneAgents::enter(Row row) {
    if (!state_.noteChange()) return;
    index_.insert(row, x_.values()[row], y_.values()[row]);
    if (!index_.tidy()) state_.discard();
}

void PlaneAgents::leave(Row row) {
    if (state_.noteChange()) index_.erase(row);
}

void PlaneAgents::fetchSurroundings(Row row) const {
    __builtin_prefetch(&table().ids()[row]);
    if (state_.current()) index_.fetch(row, placeOf(row));
}

void PlaneAgents::turnedOver() {
    state_.newTick();
    setWatched(state_.listens());
}

void PlaneAgents::loaded() {
    state_.discard();
    for (const Agent agent : *this) {
        if (plane_->confine(position(agent)) != position(agent)) refuseLoaded();
    }
}

}  // namespace orrery
