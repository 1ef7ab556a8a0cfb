#include "apollo/bw/server/spot_index.h"

#include <algorithm>

namespace apollo::bw {
namespace {

constexpr double kIndexSide = 1U << 14;

}  // namespace

void SpotIndex::add(const Spot& spot) {
    if (spots_.size() > (3 * size_) + 64) closeGaps();
    if (spot.place != nullptr) *spot.place = spots_.size();
    spots_.push_back(spot);
    ++size_;
}

void SpotIndex::move(std::uint32_t place, Vector3 to) {
    Spot& spot = spots_[place];
    const bool stays = place >= indexed_ || (spot.at.x == to.x && spot.at.z == to.z);
    spot.at = to;
    if (stays) return;
    const Spot moved = spot;
    remove(place);
    add(moved);
}

void SpotIndex::remove(std::uint32_t place) {
    spots_[place].id = INVALID_ENTITY_ID;
    --size_;
}

void SpotIndex::clear() {
    spots_.clear();
    size_ = indexed_ = tried_ = 0;
}

float SpotIndex::reachFor(double radius) const {
    constexpr double kRounding = 0.02;  // Many times what a float can lose within the index's bounds.
    return static_cast<float>(std::min(radius * scale_, 2 * kIndexSide) + kRounding);
}

void SpotIndex::closeGaps() {
    std::erase_if(spots_, [](const Spot& spot) { return spot.id == INVALID_ENTITY_ID; });
    for (std::uint32_t place = 0; place < spots_.size(); ++place) {
        if (spots_[place].place != nullptr) *spots_[place].place = place;
    }
    indexed_ = 0;
}

void SpotIndex::build(const orrery::Workers& workers) {
    closeGaps();
    tried_ = 0;
    if (spots_.empty()) return;
    const auto [west, east] = std::ranges::minmax(spots_, {}, [](const Spot& spot) { return spot.at.x; });
    const auto [south, north] = std::ranges::minmax(spots_, {}, [](const Spot& spot) { return spot.at.z; });
    west_ = west.at.x;
    south_ = south.at.z;
    scale_ = kIndexSide / std::max({east.at.x - west_, north.at.z - south_, 1.0});

    std::vector<EntityId> ids(spots_.size());
    std::vector<float> xs(spots_.size());
    std::vector<float> ys(spots_.size());
    for (std::size_t place = 0; place < spots_.size(); ++place) {
        ids[place] = spots_[place].id;
        xs[place] = across(spots_[place].at.x);
        ys[place] = up(spots_[place].at.z);
    }
    index_.emplace(orrery::Bounds{static_cast<std::uint32_t>(across(east.at.x)) + 1,
                                  static_cast<std::uint32_t>(up(north.at.z)) + 1, orrery::Edges::Wall});
    index_->build(ids, xs.data(), ys.data(), workers);
    indexed_ = spots_.size();
}

}  // namespace apollo::bw
