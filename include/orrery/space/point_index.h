#pragma once

#include <array>
#include <span>

#include <orrery/engine/buffer.h>
#include <orrery/engine/random.h>
#include <orrery/engine/short_list.h>
#include <orrery/engine/workers.h>
#include <orrery/space/bounds.h>
#include <orrery/space/nearest.h>

namespace orrery {

/// Finds who is near a place, among points as they stood at the last build(). Any number of threads may search at once.
///
/// Points lie in buckets sized to their number, so that a search reads a vector or so from each of three lines. A
/// crowded bucket is arranged as a k-d tree, so a swarm in one corner of a huge world costs little more than an even
/// spread.
class PointIndex {
public:
    /// One side of the world, cut into equal buckets.
    struct Axis {
        float extent = 1;
        float lap = 1;    ///< The way round: the extent, or infinite between walls.
        float scale = 1;  ///< Buckets to a unit of length.
        float slack = 0;  ///< Covers all rounding of a place or a distance.
        int count = 1;
    };

    /// What a search reads. A bucket's points have consecutive slots.
    struct Layout {
        /// No search reads a wider vector.
        static constexpr Row kLanes = 16;
        /// More points than this in a bucket are a tree: its middle one parts the others, by x and by y in turns.
        static constexpr Row kLeaf = 96;

        std::array<Axis, 2> axes;
        float firstReach = 1;  ///< Takes in the buckets next to the asker's, and nearly always holds someone.
        Buffer<Row> starts;    ///< Where each bucket begins, and where the last ends.
        Buffer<float> x;
        Buffer<float> y;
        Buffer<Row> rows;
    };

    /// Who asks, and from where.
    struct Asker {
        float x;
        float y;
        Id id = kNoId;
        Row row = kNoRow;  ///< Its own, if it is one of the points, which is then left out.
    };

    /// Several askers at confined places, each with a radius of its own.
    struct Askers {
        std::size_t size;
        const float* x;
        const float* y;
        const Id* ids;
        const float* radii;
        Row firstRow = kNoRow;  ///< If they are consecutive rows of the points.

        Asker operator[](std::size_t i) const {
            return {x[i], y[i], ids[i], firstRow == kNoRow ? kNoRow : firstRow + static_cast<Row>(i)};
        }
    };

    explicit PointIndex(Bounds bounds) : bounds_(bounds) {}

    /// Row `i` is `ids[i]` at (`x[i]`, `y[i]`), which is confined; it is left out if its id is kNoId. Allocates only
    /// when there are more of them than ever before.
    void build(std::span<const Id> ids, const float* x, const float* y, const Workers& workers);

    [[nodiscard]] Row size() const { return size_; }

    /// Calls `visit(const Neighbour<float>&)` once for each point no further than `radius`.
    template <class Visit>
    void forEachWithin(Asker asker, float radius, const Visit& visit) const {
        confine(asker);
        Slots slots;
        findWithin(asker, radius, radius * radius, slots);
        for (const Row slot : slots) visit(at(slot, asker));
    }

    /// For each asker, the nearest point within its radius, which may be infinite; else one whose id is kNoId, with no
    /// offset. Ties are settled as by pickByLot(). Many at once overlap in the CPU, which makes each quicker.
    void findNearest(const Askers& askers, const Draws& draws, Neighbour<float>* found) const;

    /// Of those no further than `radius`, the row whose pair with the asker ranks first in `draws`; else kNoRow.
    [[nodiscard]] Row pickByLot(Asker asker, float radius, const Draws& draws) const;

    using Slots = ShortList<Row, 256>;

private:
    void chooseBuckets();
    static void arrange(std::span<Row> rows, const float* along, const float* across);

    void confine(Asker& asker) const {
        asker.x = bounds_.confineX(asker.x);
        asker.y = bounds_.confineY(asker.y);
    }

    [[nodiscard]] Neighbour<float> at(Row slot, const Asker& asker) const {
        const Row row = layout_.rows[slot];
        return {.id = ids_[row],
                .row = row,
                .dx = displacement(asker.x, layout_.x[slot], layout_.axes[0].extent, bounds_.edges),
                .dy = displacement(asker.y, layout_.y[slot], layout_.axes[1].extent, bounds_.edges)};
    }

    /// Those whose squared distance is at most `square`, which is about that of `radius`.
    void findWithin(const Asker& asker, float radius, float square, Slots& slots) const;
    [[nodiscard]] Row slotByLot(const Asker& asker, float radius, float square, const Draws& draws) const;

    Bounds bounds_;
    Row size_ = 0;
    Layout layout_;
    Buffer<Id> ids_;       ///< By row.
    Buffer<Row> buckets_;  ///< By row, while building.
};

}  // namespace orrery
