#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <apollo/bw/ids.h>
#include <apollo/bw/vector.h>
#include <orrery/space/point_index.h>

namespace apollo::bw {

/// Where one entity is.
struct Spot {
    EntityId id;
    Vector3 at;
    TypeId type;
    orrery::Row row = 0;             ///< An actor's.
    std::uint32_t* place = nullptr;  ///< Where a cell part keeps the number of its spot.
};

/// Finds who is near, among entities that may move between any two searches. The engine's index holds them as they
/// stood at some time; those who have moved or come since are tried one by one, until that has cost as much as building
/// it again. So a space that nobody searches is never indexed.
class SpotIndex {
public:
    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const Spot& spot);
    void move(std::uint32_t place, Vector3 to);
    void remove(std::uint32_t place);
    void clear();

    /// Calls `visit(spot)` for all within `radius` along the ground, and for some beyond.
    template <class Visit>
    void forEachNear(Vector3 centre, double radius, const orrery::Workers& workers, const Visit& visit) {
        tried_ += spots_.size() - indexed_;
        if (tried_ > kTriesABuild * (size_ + 1)) build(workers);
        const auto offer = [&](const Spot& spot) {
            if (spot.id != INVALID_ENTITY_ID) visit(spot);
        };
        for (const Spot& spot : std::span(spots_).subspan(indexed_)) offer(spot);
        if (indexed_ == 0) return;
        index_->forEachWithin({across(centre.x), up(centre.z)}, reachFor(radius),
                              [&](const orrery::Neighbour<float>& near) { offer(spots_[near.row]); });
    }

private:
    /// Indexing one spot costs about as much as trying this many.
    static constexpr std::size_t kTriesABuild = 8;

    [[nodiscard]] float across(float x) const { return static_cast<float>((x - west_) * scale_); }
    [[nodiscard]] float up(float z) const { return static_cast<float>((z - south_) * scale_); }
    [[nodiscard]] float reachFor(double radius) const;
    void closeGaps();
    void build(const orrery::Workers& workers);

    std::vector<Spot> spots_;  ///< One whose id is 0 is a gap.
    std::size_t size_ = 0;
    std::size_t indexed_ = 0;  ///< The first so many spots.
    std::size_t tried_ = 0;
    std::optional<orrery::PointIndex> index_;  ///< Over the box around the spots, scaled to fit its bounds.
    double west_ = 0;
    double south_ = 0;
    double scale_ = 1;
};

}  // namespace apollo::bw
