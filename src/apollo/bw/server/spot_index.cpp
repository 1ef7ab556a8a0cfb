#include "apollo/bw/server/spot_index.h"

#include <algorithm>
#include <cmath>

namespace apollo::bw {

void SpotIndex::add(const Spot& spot) {
    if (spots_.size() > (3 * size_) + 64) closeGaps();
    const auto place = static_cast<std::uint32_t>(spots_.size());
    if (spot.place != nullptr) *spot.place = place;
    spots_.push_back(spot);
    ++size_;
    if (!isIndexed_) return;
    index_->insert(place, folded(spot.at).x, folded(spot.at).y);
    isIndexed_ = index_->tidy();
}

void SpotIndex::move(std::uint32_t place, Vector3 to) {
    const Vector3 from = std::exchange(spots_[place].at, to);
    if (!isIndexed_) return;
    const double step = std::max(std::abs(double{to.x} - from.x), std::abs(double{to.z} - from.z));
    isIndexed_ = index_->move(place, folded(to), step);
}

void SpotIndex::remove(std::uint32_t place) {
    spots_[place].id = INVALID_ENTITY_ID;
    --size_;
    if (isIndexed_) index_->erase(place);
}

void SpotIndex::clear() {
    spots_.clear();
    size_ = 0;
    isIndexed_ = false;
}

void SpotIndex::search(const orrery::Bounds* torus, Vector3 centre, double radius, orrery::Hits& hits) {
    constexpr double kReach = 4;        // Metres. Wider searches lose little by it, and narrower ones need it.
    constexpr double kRounding = 0.25;  // More than floats lose in a way between the furthest positions.
    // A plane with no end is folded onto the largest torus, which only brings points nearer.
    constexpr orrery::Bounds kLargest{orrery::Bounds::kMaxSide, orrery::Bounds::kMaxSide, orrery::Edges::Wrap};
    if (const orrery::Bounds wanted = torus == nullptr ? kLargest : *torus; !index_ || wanted != torus_) {
        index_.emplace(torus_ = wanted, kReach);
        isIndexed_ = false;
    }
    if (!isIndexed_) build();
    index_->find(folded(centre), std::min<double>(radius + kRounding, kLargest.width), orrery::kNoRow, hits);
}

void SpotIndex::closeGaps() {
    isIndexed_ = false;
    if (std::erase_if(spots_, [](const Spot& spot) { return spot.id == INVALID_ENTITY_ID; }) == 0) return;
    for (std::uint32_t place = 0; place < spots_.size(); ++place) {
        if (spots_[place].place != nullptr) *spots_[place].place = place;
    }
}

void SpotIndex::build() {
    closeGaps();
    std::vector<EntityId> ids(spots_.size());
    std::vector<double> xs(spots_.size());
    std::vector<double> ys(spots_.size());
    for (std::size_t place = 0; place < spots_.size(); ++place) {
        const orrery::Vec2 at = folded(spots_[place].at);
        ids[place] = spots_[place].id;
        xs[place] = at.x;
        ys[place] = at.y;
    }
    index_->build(ids, xs.data(), ys.data());
    isIndexed_ = true;
}

}  // namespace apollo::bw
