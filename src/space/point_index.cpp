#include <orrery/space/point_index.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <orrery/engine/simd.h>

#include "engine/bucket_sort.h"
#include "space/point_search.h"

namespace orrery {
namespace {

PointIndex::Axis cutInto(double buckets, std::uint32_t side, Edges edges) {
    const auto extent = static_cast<float>(side);
    const float slack = extent * 8 * std::numeric_limits<float>::epsilon();
    const int count = static_cast<int>(std::clamp<double>(buckets, 1, extent / (8 * slack)));
    return {.extent = extent,
            .lap = edges == Edges::Wrap ? extent : std::numeric_limits<float>::infinity(),
            .scale = static_cast<float>(count) / extent,
            .slack = slack,
            .count = count};
}

}  // namespace

void PointIndex::chooseBuckets() {
    // Three such buckets seldom overfill a vector, and a circle of their side is seldom empty.
    constexpr double kPointsABucket = 2;
    const double most = std::max(size_ / kPointsABucket, 1.0);
    const double length = std::sqrt(static_cast<double>(bounds_.cells()) / most);
    layout_.axes = {cutInto(std::min(bounds_.width / length, most), bounds_.width, bounds_.edges),
                    cutInto(std::min(bounds_.height / length, most), bounds_.height, bounds_.edges)};
    const auto reachAlong = [](const Axis& axis) {
        return axis.count <= 3 ? 2 * Bounds::kMaxSide : (1 / axis.scale) - (2 * axis.slack);
    };
    layout_.firstReach = std::min(reachAlong(layout_.axes[0]), reachAlong(layout_.axes[1]));
}

void PointIndex::build(std::span<const Id> ids, const float* x, const float* y, const Workers& workers) {
    const auto rows = static_cast<Row>(ids.size());
    std::ranges::copy(ids, ids_.reserve(rows));
    size_ = rows - static_cast<Row>(std::ranges::count(ids, kNoId));
    chooseBuckets();
    const auto [across, up] = layout_.axes;
    const Row gaps = static_cast<Row>(across.count) * static_cast<Row>(up.count);
    Row* buckets = buckets_.reserve(rows);
    forEachLane(rows, [=, across = across, up = up, id = ids.data()](std::size_t row) {
        const auto along = [](const Axis& axis, float place) {
            const int bucket = static_cast<int>(place * axis.scale);
            return static_cast<Row>(bucket < axis.count ? bucket : axis.count - 1);
        };
        const Row bucket = (along(up, y[row]) * static_cast<Row>(across.count)) + along(across, x[row]);
        buckets[row] = id[row] == kNoId ? gaps : bucket;
    });

    // The gaps are in a bucket past the last.
    const std::span starts(layout_.starts.reserve(std::size_t{gaps} + 3), std::size_t{gaps} + 3);
    Row* sorted = layout_.rows.reserve(std::size_t{rows} + Layout::kLanes);
    const Row fullest = sortIntoBuckets(
        rows, starts, [=](Row row) { return buckets[row]; }, [=](Row row, Row slot) { sorted[slot] = row; });

    workers.parallelFor(fullest > Layout::kLeaf ? gaps : 0, 4096, [&](std::size_t first, std::size_t last, int) {
        for (; first < last; ++first) arrange({sorted + starts[first], sorted + starts[first + 1]}, x, y);
    });
    float* sortedX = layout_.x.reserve(std::size_t{size_} + Layout::kLanes);
    float* sortedY = layout_.y.reserve(std::size_t{size_} + Layout::kLanes);
    workers.parallelFor(size_, 16384, [=](std::size_t slot, std::size_t last, int) {
        for (; slot < last; ++slot) {
            sortedX[slot] = x[sorted[slot]];
            sortedY[slot] = y[sorted[slot]];
        }
    });
}

void PointIndex::arrange(std::span<Row> rows, const float* along, const float* across) {
    if (rows.size() <= Layout::kLeaf) return;
    const std::size_t middle = rows.size() / 2;
    std::ranges::nth_element(rows, rows.begin() + (std::ssize(rows) / 2), {}, [along](Row row) { return along[row]; });
    arrange(rows.first(middle), across, along);
    arrange(rows.subspan(middle + 1), across, along);
}

void PointIndex::findWithin(const Asker& asker, float radius, float square, Slots& slots) const {
    if (size_ > 0) findSlotsWithin(layout_, asker, radius, square, slots);
}

Row PointIndex::slotByLot(const Asker& asker, float radius, float square, const Draws& draws) const {
    Slots slots;
    findWithin(asker, radius, square, slots);
    if (slots.size() <= 1) return slots.empty() ? kNoRow : slots[0];
    ShortList<std::uint64_t, 256> lots;
    std::uint64_t* ranks = lots.roomFor(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) ranks[i] = ids_[layout_.rows[slots[i]]];
    const std::uint64_t first = withSimd([ranks, draws, own = asker.id, count = slots.size()] {
        std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
        for (std::size_t i = 0; i < count; ++i) {
            // Put in order here, where it takes no branch.
            const Id other = ranks[i];
            ranks[i] = draws.rank(own < other ? own : other, own < other ? other : own);
            least = ranks[i] < least ? ranks[i] : least;
        }
        return least;
    });
    return slots[std::find(ranks, ranks + slots.size(), first) - ranks];
}

Row PointIndex::pickByLot(Asker asker, float radius, const Draws& draws) const {
    confine(asker);
    const Row slot = slotByLot(asker, radius, radius * radius, draws);
    return slot == kNoRow ? kNoRow : layout_.rows[slot];
}

void PointIndex::findNearest(const Askers& askers, const Draws& draws, Neighbour<float>* found) const {
    std::fill_n(found, askers.size, Neighbour<float>{});
    std::array<NearestSlot, 256> room;
    for (std::size_t done = 0; done < askers.size && size_ > 0;) {
        const std::span<NearestSlot> piece = std::span(room).first(std::min(room.size(), askers.size - done));
        findNearestSlots(layout_, askers, done, piece);
        for (const auto [slot, square, tied] : piece) {
            const Asker asker = askers[done];
            if (slot != kNoRow)
                found[done] = at(tied ? slotByLot(asker, std::sqrt(square), square, draws) : slot, asker);
            ++done;
        }
    }
}

}  // namespace orrery
