// What a rank sees of its neighbours.

#include <orrery/space/territory.h>

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>
#include <utility>

#include <orrery/engine/simd.h>
#include <orrery/space/field.h>

#include "engine/machine.h"

namespace orrery {

Territory::Territory(Bounds bounds, Peers peers) : bounds_(bounds), peers_(peers) {
    const int ranks = peers.count();
    if (std::cmp_greater(ranks, bounds.height)) {
        throw std::invalid_argument(fmt::format(
            "a world that is {0} cells high can be spread over at most {0} ranks, not {1}", bounds.height, ranks));
    }
    for (int rank = 0; rank < ranks; ++rank) borders_.push_back(evenBand(bounds, rank, ranks).first);
    borders_.push_back(bounds.height);
}

Territory* Territory::of(const Simulation& simulation) {
    if (!simulation.peers().several()) return nullptr;
    const std::vector<Area*> areas = simulation.all<Area>();
    if (areas.empty()) simulation.peers().requireAlone("a model with no grid or plane");
    Area& area = *areas.front();
    if (!area.territory_) area.territory_ = std::make_shared<Territory>(area.bounds(), simulation.peers());
    return area.territory_.get();
}

std::uint32_t Territory::distance(Lines lines, std::uint32_t line) const {
    if (lines.contains(line)) return 0;
    const std::uint32_t straight = line < lines.first ? lines.first - line : line + 1 - lines.last;
    if (bounds_.edges == Edges::Wall) return straight;
    return std::min(straight, bounds_.height - lines.size() + 1 - straight);
}

void Territory::setReach(double reach) {
    // A little more covers the rounding of floats.
    halo_ = reach > 0 ? static_cast<std::uint32_t>(std::min<double>(std::ceil((reach * 1.0001) + 0.02), bounds_.height))
                      : 0;
}

void Territory::requireInSight(std::span<const Cell> cells) const {
    const std::uint32_t lines = own().size() + (2 * halo_);
    if (lines >= bounds_.height && bounds_.edges == Edges::Wrap) return;
    // As signed numbers, since the halo may begin south of the first line, and end north of the last.
    const auto all = static_cast<std::int64_t>(bounds_.cells());
    const std::int64_t from = (std::int64_t{own().first} - halo_) * bounds_.width;
    const std::int64_t to = from + (std::int64_t{lines} * bounds_.width);
    const std::int64_t lap = bounds_.edges == Edges::Wrap ? all : 0;
    const auto held = [all](std::int64_t cell) { return static_cast<int>(std::clamp<std::int64_t>(cell, 0, all)); };
    const int unseen = forEachLane(cells.size(), [cell = cells.data(), low = held(from), high = held(to),
                                                  south = held(lap == 0 ? all : from + lap),
                                                  north = held(lap == 0 ? 0 : to - lap)](std::size_t i) {
        const auto at = static_cast<int>(cell[i]);
        return (int{at < low} | int{at >= high}) & int{at < south} & int{at >= north};
    });
    if (unseen > 0) refuseSight();
}

double Territory::reachFor(double y, double radius) const {
    const double beyond = std::max({0.0, own().first - y, y - own().last});
    const double around = bounds_.height - own().size() - beyond;
    return (bounds_.edges == Edges::Wrap ? std::min(beyond, around) : beyond) + radius;
}

void Territory::releaseForeignLines(Field& field) const {
    for (const std::span<std::byte> plane : field.planes()) {
        zeroAndRelease(Lines{0, own().first}.of(plane, bounds_));
        zeroAndRelease(Lines{own().last, bounds_.height}.of(plane, bounds_));
    }
}

void Territory::fillAllLines(Field& field) const {
    sendLines(field, [](int, std::uint32_t) { return true; });
}

void Territory::refuseSight() const {
    throw std::logic_error(
        fmt::format("the model looks over {} lines into another rank's part of the world; declare how far it looks and "
                    "moves, or run it as one process",
                    halo_));
}

void Territory::sendLines(Field& field, const std::function<bool(int, std::uint32_t)>& wants) const {
    const std::vector<std::span<std::byte>> planes = field.planes();
    const auto forEachPiece = [&](int from, int to, const auto& visit) {
        for (std::uint32_t line = borders_[from]; from != to && line < borders_[from + 1]; ++line) {
            if (!wants(to, line)) continue;
            for (const std::span<std::byte> plane : planes) visit(Lines{line, line + 1}.of(plane, bounds_));
        }
    };
    Parcels parcels = peers_.parcels();
    for (int rank = 0; rank < peers_.count(); ++rank) {
        forEachPiece(peers_.rank(), rank, [&](std::span<std::byte> cells) { parcels[rank].putBytes(cells); });
    }
    parcels = peers_.exchange(std::move(parcels));
    for (int rank = 0; rank < peers_.count(); ++rank) {
        forEachPiece(rank, peers_.rank(), [&](std::span<std::byte> cells) { parcels[rank].fill(cells); });
    }
}

void Territory::fillHalo(Field& field) const {
    sendLines(field, [this](int rank, std::uint32_t line) { return distance(linesOf(rank), line) <= halo_; });
}

}  // namespace orrery
