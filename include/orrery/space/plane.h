#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include <orrery/engine/property.h>
#include <orrery/engine/vec2.h>
#include <orrery/space/extent.h>
#include <orrery/space/index_state.h>
#include <orrery/space/neighbours.h>

namespace orrery {

/// A continuous space, in which 0 ≤ x < width and 0 ≤ y < height.
class Plane : public Extent {
public:
    /// `reach` is the usual radius of a search. Any radius gives the right answer; this one is made fast however the
    /// agents crowd. Throws std::invalid_argument unless it is 0 or more.
    Plane(Model& model, std::int64_t width, std::int64_t height, Edges edges, double reach);

    [[nodiscard]] double reach() const { return reach_; }

    /// Around the torus, or up against the wall.
    [[nodiscard]] Vec2 confine(Vec2 place) const { return {bounds().confineX(place.x), bounds().confineY(place.y)}; }

    /// The shortest way between two places.
    [[nodiscard]] Vec2 offset(Vec2 from, Vec2 to) const;
    [[nodiscard]] double distance(Vec2 from, Vec2 to) const { return offset(from, to).length(); }

    [[nodiscard]] Vec2 randomPlace(Random& random) const {
        return confine({random.uniform(0, width()), random.uniform(0, height())});
    }

private:
    double reach_;
};

/// A kind of agent that lives on a Plane. Its columns "x" and "y" change only through the calls here, which confine a
/// place to the plane and throw std::invalid_argument for one that is not finite.
class PlaneAgents : public Agents {
public:
    static constexpr double kAnyDistance = std::numeric_limits<double>::infinity();

    PlaneAgents(const Plane& plane, std::string name);

    [[nodiscard]] const Plane& plane() const { return *plane_; }
    [[nodiscard]] Vec2 position(ConstAgent agent) const { return placeOf(rowToRead(agent)); }

    /// At a random place.
    Agent add() { return add(plane_->randomPlace(model().random())); }
    Agent add(Vec2 place);

    void moveTo(Agent agent, Vec2 place) {
        place = checked(place);
        move(rowToChange(agent), place, longerSide(plane_->offset(position(agent), place)));
    }
    void moveBy(Agent agent, Vec2 step) {
        const Row row = rowToChange(agent);
        const double length = longerSide(step);
        move(row, checked(placeOf(row) + step), length);
    }

    /// These take effect when the simultaneous update ends.
    void moveTo(Turn& agent, Vec2 place);
    void moveBy(Turn& agent, Vec2 step) { moveTo(agent, Vec2{x_[agent], y_[agent]} + step); }

    /// Those of this kind no further than `radius` from a place.
    [[nodiscard]] Neighbours near(Vec2 place, double radius) const { return search(checked(place), radius, kNoRow); }
    /// The same around an agent, which is itself left out.
    [[nodiscard]] Neighbours neighbours(ConstAgent agent, double radius) const {
        return search(position(agent), radius, rowToRead(agent));
    }

    /// Nobody if none is within `radius`. A tie is settled fairly.
    [[nodiscard]] Nearby nearest(Vec2 place, double radius = kAnyDistance) const {
        return searchNearest(checked(place), radius, kNoRow);
    }
    [[nodiscard]] Nearby nearest(ConstAgent agent, double radius = kAnyDistance) const {
        return searchNearest(position(agent), radius, rowToRead(agent));
    }

private:
    [[nodiscard]] Vec2 placeOf(Row row) const { return {x_.values()[row], y_.values()[row]}; }

    [[nodiscard]] Vec2 checked(Vec2 place) const {
        // As unsigned integers, the bits of a negative number or a NaN are above those of any side.
        const auto within = [](double coordinate, double side) {
            return std::bit_cast<std::uint64_t>(coordinate) < std::bit_cast<std::uint64_t>(side);
        };
        if (within(place.x, size_.x) && within(place.y, size_.y)) [[likely]]
            return place;
        return bringInside(place.x, place.y);
    }
    [[nodiscard, gnu::cold]] Vec2 bringInside(double x, double y) const;

    static double longerSide(Vec2 step) { return std::max(std::abs(step.x), std::abs(step.y)); }

    void move(Row row, Vec2 place, double step) {
        if (!table().alive(row)) return;
        x_.values()[row] = place.x;
        y_.values()[row] = place.y;
        if (!state_.noteChange()) return;
        if (!index_.move(row, place, step)) state_.discard();
    }

    void prepareIndex() const;
    [[nodiscard]] const StripIndex& index() const {
        if (!state_.current()) [[unlikely]]
            prepareIndex();
        return index_;
    }

    [[nodiscard]] Neighbours search(Vec2 centre, double radius, Row except) const {
        plane_->look(centre.y, radius);
        return {*this, index(), centre, radius, except};
    }
    [[nodiscard]] Nearby searchNearest(Vec2 centre, double radius, Row asker) const;

    void enter(Row row) final;
    void leave(Row row) final;
    /// A turn with a search is too long to overlap with the next.
    [[nodiscard]] std::size_t bytesWorthFetching() const final { return std::size_t{1} << 20; }
    void fetchSurroundings(Row row) const final;
    void turnedOver() final;
    void loaded() final;
    void reviewDrafts(Row /*rows*/) final { state_.discard(); }
    void refreshIndex() final { state_.newTick(); }
    [[nodiscard]] bool hasLines() const final { return true; }
    [[nodiscard]] std::uint32_t lineOf(Row row) const final { return static_cast<std::uint32_t>(y_.values()[row]); }
    void enterSpace(Row /*first*/) final { state_.discard(); }
    void leaveSpace(Row /*first*/) final { state_.discard(); }

    const Plane* plane_;
    Vec2 size_;
    Property<double> x_{*this, "x"};
    Property<double> y_{*this, "y"};
    mutable IndexState state_;
    mutable StripIndex index_;
};

}  // namespace orrery
