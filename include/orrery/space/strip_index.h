#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include <orrery/engine/buffer.h>
#include <orrery/engine/vec2.h>
#include <orrery/space/bounds.h>
#include <orrery/space/hits.h>

namespace orrery {

/// One side of a plane, cut into equal buckets. If the world is mostly empty they are folded onto a shorter ring, so
/// that they stay small without being many.
struct RingAxis {
    /// So many buckets from `first` on, around the ring.
    struct Arc {
        std::size_t first;
        std::size_t count;
    };

    [[nodiscard]] std::size_t onRing(std::int64_t bucket) const {
        if (static_cast<std::uint64_t>(bucket) >= ring) [[unlikely]] {
            const auto size = static_cast<std::int64_t>(ring);
            bucket = ((bucket % size) + size) % size;
        }
        return static_cast<std::size_t>(bucket);
    }

    /// Of a confined coordinate.
    [[nodiscard]] std::size_t at(double coordinate) const {
        return onRing(std::min(static_cast<std::int64_t>(coordinate * scale), unfolded - 1));
    }

    /// Each bucket within `reach`, once. At a wall too it goes round the ring, which at worst finds nobody.
    [[nodiscard]] Arc around(double centre, double reach) const {
        reach = std::min(reach, side);
        const auto low = static_cast<std::int64_t>((centre + (side - reach)) * scale);
        const auto high = static_cast<std::int64_t>((centre + (side + reach)) * scale);
        return {onRing(low < unfolded ? low : low - unfolded),
                std::min(static_cast<std::size_t>(high - low + 1), ring)};
    }

    double scale = 1;           ///< Buckets to a unit of length.
    std::int64_t unfolded = 1;  ///< Buckets along the whole side: a multiple of `ring`.
    std::size_t ring = 1;
    double side = 1;
    double half = 1;  ///< Beyond this, the other way round is shorter.
};

/// Finds who is near a place, among points that move between one search and the next.
///
/// build() sorts the points into strips, and along each strip into narrow buckets, so that a search reads one stretch
/// of each strip with SIMD. A point that then moves a little keeps its slot, and searches widen by the furthest drift.
/// One that jumps, or is new, becomes a stray: it gets a slot at the end, chained to its bucket.
class StripIndex {
public:
    /// What a search reads.
    struct Layout {
        std::array<RingAxis, 2> axes;
        double margin = 0;  ///< No point is further outside its bucket.
        Row sorted = 0;     ///< Slots that build() filled; those of strays follow.
        Row used = 0;
        Buffer<double> x;  ///< For each slot. An empty one's is NaN, which is near nothing.
        Buffer<double> y;
        Buffer<std::uint64_t> rows;
        Buffer<Row> starts;         ///< Where each bucket's slots begin, and where the last one's end.
        Buffer<Row> lastStrays;     ///< For each bucket, once there are strays: a slot, or kNoRow.
        Buffer<Row> earlierStrays;  ///< For each stray, the one before it in its bucket.
    };

    /// `reach` is the usual radius of a search.
    StripIndex(Bounds bounds, double reach);

    /// Row `i` is at (`x[i]`, `y[i]`), which is confined, unless `ids[i]` is kNoId.
    void build(std::span<const Id> ids, const double* x, const double* y) {
        build(ids, x, y, static_cast<Row>(ids.size()));
    }
    /// With the buckets of a world of `population` points, so that some of them give the same order as all.
    void build(std::span<const Id> ids, const double* x, const double* y, Row population);

    void insert(Row row, double x, double y);
    void erase(Row row) { layout_.x[tracks_[row].slot] = std::nan(""); }

    /// The point has gone no further than `step` along either axis. False if the index is now better built again.
    [[nodiscard]] bool move(Row row, Vec2 to, double step) {
        Track& track = tracks_[row];
        track.drift += step;
        layout_.x[track.slot] = to.x;
        layout_.y[track.slot] = to.y;
        // A branch, seldom taken, rather than a maximum: the next search need not wait for this move's arithmetic.
        if (track.drift <= drift_) [[likely]]
            return true;
        drifted(row);
        return tidy();
    }

    /// Fills empty `hits` with those no further than `radius` from a confined place, but for row `except`.
    void find(Vec2 centre, double radius, Row except, Hits& hits) const {
        find_(layout_, centre.x, centre.y, radius, except, hits);
    }

    /// Starts to load what a usual search around this point reads, and what moving it changes.
    void fetch(Row row, Vec2 place) const;

    [[nodiscard]] const Layout& layout() const { return layout_; }
    /// A radius around a confined place within which there are usually a few points.
    [[nodiscard]] double grainAt(Vec2 place) const;
    /// Whether few enough have strayed.
    [[nodiscard]] bool tidy() const { return layout_.used - layout_.sorted <= (layout_.sorted / 4) + 8; }

    using Find = void (*)(const Layout&, double x, double y, double radius, Row except, Hits&);

private:
    struct Track {
        Row slot;
        double drift;  ///< How far it has gone along either axis since it got its slot, at most.
    };

    [[nodiscard]] static Find findForThisCpu();
    [[nodiscard]] std::size_t buckets() const { return layout_.axes[0].ring * layout_.axes[1].ring; }
    void chooseBuckets(Row count);
    void reserveSlots(Row count);
    void setDrift(double drift);
    [[gnu::cold]] void drifted(Row row);

    Layout layout_;
    Buffer<Track> tracks_;  ///< For each row.
    double drift_ = 0;      ///< No track's is greater.
    Find find_;
    Bounds bounds_;
    double reach_;
    double stripHeight_ = 1;
};

}  // namespace orrery
