#include <april/batch/chunk.h>

#include <algorithm>

#include <orrery/space/territory.h>

namespace april {

namespace motion = orrery::motion;

constexpr orrery::Purpose kNearestTies("nearest");

std::span<const std::uint8_t> Chunk::active() const {
    static constexpr auto kAlways = [] {
        std::array<std::uint8_t, kMaxSize> ones{};
        ones.fill(1);
        return ones;
    }();
    return {gate_ != nullptr ? gate_ : kAlways.data(), size()};
}

void Chunk::trigger(const Trigger& trigger, const std::uint8_t* holds) const {
    for (const std::uint32_t gate : trigger.gates) {
        orrery::forEachLane(size(), [holds, open = frame_.gates + (gate * frame_.stride)](std::size_t i) {
            open[i] |= holds[i] != 0 ? 1 : 0;
        });
    }
}

void Chunk::findDirections() {
    if (!std::exchange(directionsKnown_, true))
        motion::directions(size(), heading().data(), east_.data(), north_.data());
}

const Chunk::Array<orrery::Cell>& Chunk::cells(const Probe& probe) {
    const std::size_t place = std::min(probe.number, kProbesKept - 1);
    Array<orrery::Cell>& cells = cells_[place];
    if (cellsKnown_[place]) return cells;
    cellsKnown_[place] = place < kProbesKept - 1;
    if (probe.number == 0) {
        motion::cellsAt(size(), bounds(), x().data(), y().data(), cells.data());
    } else {
        findDirections();
        motion::cellsAt(size(), bounds(), x().data(), y().data(), east_.data(), north_.data(), probe.offset,
                        cells.data());
    }
    return cells;
}

void Chunk::sense(const Presence& presence, const Array<orrery::Cell>& cells, std::span<float> found) const {
    if (frame_.territory != nullptr) frame_.territory->requireInSight({cells.data(), size()});
    presence.occupancy->sense({cells.data(), size()}, {homes_.data(), presence.ownKind ? size() : 0}, found);
}

orrery::PointIndex::Askers Chunk::askers(const Neighbours& neighbours, std::size_t first,
                                         std::span<const float> radii) const {
    for (std::size_t i = 0; frame_.territory != nullptr && i < radii.size(); ++i) {
        frame_.territory->requireInSight(y()[first + i], radii[i]);
    }
    return {.size = radii.size(),
            .x = &x()[first],
            .y = &y()[first],
            .ids = &ids()[first],
            .radii = radii.data(),
            .firstRow = neighbours.ownKind ? static_cast<orrery::Row>(frame_.first + first) : orrery::kNoRow};
}

std::optional<orrery::Neighbour<float>> Chunk::nearest(const Neighbours& neighbours, std::size_t i) const {
    orrery::Neighbour<float> found{};
    neighbours.index->findNearest(askers(neighbours, i, {&neighbours.radius, 1}), draws(kNearestTies), &found);
    return found.id == orrery::kNoId ? std::nullopt : std::optional(found);
}

void Chunk::findNearest(const Neighbours& neighbours, const float* radii,
                        Array<orrery::Neighbour<float>>& found) const {
    neighbours.index->findNearest(askers(neighbours, 0, {radii, size()}), draws(kNearestTies), found.data());
}

void Chunk::findNeighbours(const Neighbours& neighbours, std::size_t i,
                           orrery::ShortList<orrery::Neighbour<float>>& found) const {
    neighbours.index->forEachWithin(askers(neighbours, i, {&neighbours.radius, 1})[0], neighbours.radius,
                                    [&](const orrery::Neighbour<float>& other) { found.push_back(other); });
    // The index's own order depends on how many it holds, and so on the ranks.
    std::ranges::sort(found, {}, &orrery::Neighbour<float>::id);
}

void Chunk::turn(const float* degrees) {
    motion::turn(size(), own(frame_.columns->heading).data(), degrees);
    directionsKnown_ = false;
    cellsKnown_.reset();
}

void Chunk::go(const float* distances) {
    findDirections();
    Array<float> east;
    Array<float> north;
    orrery::forEachLane(size(), [distances, unitEast = east_.data(), unitNorth = north_.data(), east = east.data(),
                                 north = north.data()](std::size_t i) {
        east[i] = unitEast[i] * distances[i];
        north[i] = unitNorth[i] * distances[i];
    });
    move(east.data(), north.data());
}

void Chunk::move(const float* east, const float* north) {
    cellsKnown_.reset();
    motion::displace(size(), bounds(), own(frame_.columns->x).data(), own(frame_.columns->y).data(), east, north);
}

Energy Chunk::spend(std::size_t i, Energy most) {
    Energy& account = own(frame_.columns->energy)[i];
    const Energy paid = std::min(account, most);
    orrery::Ledger::transfer(account, spent_, paid);
    return paid;
}

}  // namespace april
