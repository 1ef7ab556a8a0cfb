#include <orrery/space/strip_index.h>

#include <cstring>
#include <utility>

#include "engine/bucket_sort.h"

namespace orrery {
namespace {

RingAxis ringAxis(std::uint32_t side, Edges edges, double bucketLength, std::int64_t folds) {
    const auto ring = std::max<std::int64_t>(static_cast<std::int64_t>(side / bucketLength) / folds, 1);
    const std::int64_t unfolded = ring * folds;
    return {.scale = static_cast<double>(unfolded) / side,
            .unfolded = unfolded,
            .ring = static_cast<std::size_t>(ring),
            .side = static_cast<double>(side),
            .half = edges == Edges::Wrap ? side / 2.0 : side};
}

Row bucketOf(const std::array<RingAxis, 2>& axes, double x, double y) {
    return static_cast<Row>((axes[1].at(y) * axes[0].ring) + axes[0].at(x));
}

}  // namespace

void Hits::grow(std::size_t count, std::size_t needed) {
    const std::size_t room = std::max(needed, 2 * room_);
    columns_.roomFor(3 * (room - room_));
    columns_.keep(3 * (room - room_));
    for (const std::size_t column : {2, 1}) {
        std::memmove(dx() + (column * room), dx() + (column * room_), count * sizeof(double));
    }
    room_ = room;
}

StripIndex::StripIndex(Bounds bounds, double reach) : find_(findForThisCpu()), bounds_(bounds), reach_(reach) {}

void StripIndex::chooseBuckets(Row count) {
    constexpr int kBucketsAHeight = 3;
    constexpr double kLowestStrip = 0x1p-10;
    // With a few points to a square of its height, a strip fills a vector well. But a crowd may be far denser than the
    // mean, so a strip is also not much higher than a search, with some drift, is wide.
    const double spacing = std::sqrt(static_cast<double>(bounds_.cells()) / std::max<Row>(count, 1));
    stripHeight_ = std::max(std::min(2.5 * spacing, 2.45 * reach_), kLowestStrip);
    auto& axes = layout_.axes;
    for (std::array<std::int64_t, 2> folds{1, 1};;
         folds[axes[0].ring > axes[1].ring * kBucketsAHeight || axes[1].ring == 1 ? 0 : 1] *= 2) {
        axes = {ringAxis(bounds_.width, bounds_.edges, stripHeight_ / kBucketsAHeight, folds[0]),
                ringAxis(bounds_.height, bounds_.edges, stripHeight_, folds[1])};
        if (buckets() <= std::min((4ULL * count) + 64, 1ULL << 31)) return;
    }
}

void StripIndex::reserveSlots(Row count) {
    const std::size_t size = std::size_t{count} + Hits::kBlock;
    layout_.x.reserve(size);
    layout_.y.reserve(size);
    layout_.rows.reserve(size);
}

void StripIndex::build(std::span<const Id> ids, const double* x, const double* y, Row population) {
    const auto rows = static_cast<Row>(ids.size());
    chooseBuckets(population);
    reserveSlots(rows);
    Track* tracks = tracks_.reserve(rows);
    // The gaps are in a bucket past the last. Until it is sorted, a row's track has its bucket.
    const auto gaps = static_cast<Row>(buckets());
    const auto axes = layout_.axes;
    for (Row row = 0; row < rows; ++row) {
        tracks[row] = {.slot = ids[row] == kNoId ? gaps : bucketOf(axes, x[row], y[row]), .drift = 0};
    }
    const std::span starts(layout_.starts.reserve(std::size_t{gaps} + 3), std::size_t{gaps} + 3);
    sortIntoBuckets(
        rows, starts, [=](Row row) { return tracks[row].slot; },
        [=, this](Row row, Row slot) {
            tracks[row].slot = slot;
            layout_.x[slot] = x[row];
            layout_.y[slot] = y[row];
            layout_.rows[slot] = row;
        });
    layout_.used = layout_.sorted = starts[gaps];
    setDrift(0);
}

void StripIndex::insert(Row row, double x, double y) {
    const Row stray = layout_.used - layout_.sorted;
    const Row slot = layout_.used;
    if (stray == 0) std::fill_n(layout_.lastStrays.reserve(buckets()), buckets(), kNoRow);
    reserveSlots(slot + 1);
    tracks_.reserve(std::size_t{row} + 1)[row] = {.slot = slot, .drift = 0};
    Row& last = layout_.lastStrays[bucketOf(layout_.axes, x, y)];
    layout_.earlierStrays.reserve(std::size_t{stray} + 1)[stray] = std::exchange(last, slot);
    layout_.x[slot] = x;
    layout_.y[slot] = y;
    layout_.rows[slot] = row;
    ++layout_.used;
}

double StripIndex::grainAt(Vec2 place) const {
    constexpr double kUsualCrowd = 4;
    const Row bucket = bucketOf(layout_.axes, place.x, place.y);
    const double crowd = layout_.starts[bucket + 1] - layout_.starts[bucket];
    return crowd <= kUsualCrowd ? stripHeight_ / 2 : stripHeight_ * std::sqrt(kUsualCrowd / crowd) / 2;
}

void StripIndex::fetch(Row row, Vec2 place) const {
    constexpr std::size_t kMostStrips = 4;
    asm volatile("");  // Or GCC finds that the function does nothing, and drops its calls.
    __builtin_prefetch(&tracks_[row]);
    const auto& [across, up] = layout_.axes;
    const double reach = reach_ + layout_.margin;
    const std::size_t west = across.around(place.x, reach).first;
    const RingAxis::Arc strips = up.around(place.y, reach);
    std::size_t strip = strips.first;
    for (std::size_t left = std::min(strips.count, kMostStrips); left > 0; --left) {
        const Row first = layout_.starts[(strip * across.ring) + west];
        for (const std::size_t slot : {std::size_t{first}, first + Hits::kBlock - 1}) {
            __builtin_prefetch(&layout_.x[slot]);
            __builtin_prefetch(&layout_.y[slot]);
            __builtin_prefetch(&layout_.rows[slot]);
        }
        strip = strip + 1 == up.ring ? 0 : strip + 1;
    }
}

void StripIndex::setDrift(double drift) {
    drift_ = drift;
    // A little more covers all rounding.
    layout_.margin = drift + ((bounds_.width + bounds_.height) * 0x1p-36);
}

void StripIndex::drifted(Row row) {
    const Track track = tracks_[row];
    if (track.drift <= stripHeight_) {
        setDrift(track.drift * 1.015625);
        return;
    }
    insert(row, layout_.x[track.slot], layout_.y[track.slot]);
    layout_.x[track.slot] = std::nan("");
}

}  // namespace orrery
