#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/engine/types.h>
#include <orrery/engine/vec2.h>
#include <orrery/space/bounds.h>
#include <orrery/space/strip_index.h>

namespace orrery {

/// A square around a watcher. A point comes into view when it is within the radius along both axes, and stays there
/// until it is further than radius + hysteresis along either.
struct Sight {
    Vec2 centre;
    double radius = 0;
    double hysteresis = 0;
};

/// Areas of interest: who comes into a watcher's view, and who leaves it, among points that move as they like.
///
/// A round is: add, move and remove points; index(); review() each view and drop its leavers; recycle(). A view is a
/// list of slots that its owner keeps, so the owner may admit newcomers later, or never.
class Interest {
public:
    /// Names a point from add() until the recycle() after its remove(), however the rows of its table move.
    using Slot = Row;

    struct Newcomer {
        Slot slot;
        float square;  ///< Of its distance.
    };

    /// Valid until the next review().
    struct Review {
        std::span<const float> squares;          ///< Of each member's distance, also if it was removed.
        std::span<const std::uint32_t> leavers;  ///< Places in the view, rising.
        std::span<const Newcomer> newcomers;     ///< In no particular order.
    };

    /// Distances go round `bounds` if its edges wrap. Otherwise the plane has no end.
    explicit Interest(Bounds bounds = {.edges = Edges::Wall});

    /// A point with `appeal` is seen from that much further away.
    Slot add(float x, float y, float appeal = 0);
    /// A point that is not finite is in nobody's view.
    void move(Slot slot, float x, float y);
    void remove(Slot slot);
    /// One more than the highest slot so far.
    [[nodiscard]] Slot slots() const { return static_cast<Slot>(points_.size()); }

    /// Between the last change and the first review. The radius of most views only tunes the search.
    void index(double usualRadius);
    /// Compares a view with what is in sight now, which never includes the point `self`.
    [[nodiscard]] Review review(Sight sight, std::span<const Slot> view, Slot self = kNoRow);
    /// Lets add() use the slots of the removed, once no view has them.
    void recycle();

private:
    struct Point {
        float x;
        float y;
        float appeal;        ///< Minus infinity once it is removed.
        std::uint32_t mark;  ///< The last review since index() whose view had it.
    };

    /// Points with appeal have a layer of their own, so that they do not widen the search for all others.
    struct Layer {
        std::optional<StripIndex> index;
        double reach = 0;     ///< What the index is tuned for.
        float appeal = 0;     ///< The greatest; negative if the layer is empty.
        Buffer<Id> included;  ///< For each slot, as the index takes them.
    };

    void build(Layer& layer, bool appealing, double usualRadius);
    /// Moves the slots that the view does not have to the front, and returns their count.
    std::size_t dropMembers(std::span<std::uint64_t> slots, std::span<const Slot> view);

    Edges edges_;
    /// What the index covers. An endless plane is folded onto the largest torus, and what that finds is measured again.
    Bounds torus_;
    std::vector<Point> points_;
    std::vector<Slot> removed_;
    std::vector<Slot> free_;
    std::uint32_t reviews_ = 0;

    std::array<Layer, 2> layers_;
    Buffer<double> foldedX_;
    Buffer<double> foldedY_;

    Buffer<float> copies_;
    Buffer<Slot> copiedSlots_;
    Buffer<float> squares_;
    Buffer<std::uint32_t> leavers_;
    Buffer<std::uint64_t> strangers_;  ///< Slots, as wide as the index has them.
    Buffer<Newcomer> newcomers_;
};

}  // namespace orrery
