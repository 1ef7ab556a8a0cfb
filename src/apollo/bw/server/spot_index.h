#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <apollo/bw/ids.h>
#include <apollo/bw/vector.h>
#include <orrery/space/strip_index.h>

namespace apollo::bw {

/// Where one entity is.
struct Spot {
    EntityId id;
    Vector3 at;
    TypeId type;
    orrery::Row row = 0;             ///< An actor's.
    std::uint32_t* place = nullptr;  ///< Where a cell part keeps the number of its spot.
};

/// The entities of one space, in the engine's index. That is built at the first search, and then follows their moves
/// until it is better built again, so a space that nobody searches costs nothing.
class SpotIndex {
public:
    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const Spot& spot);
    void move(std::uint32_t place, Vector3 to);
    void remove(std::uint32_t place);
    void clear();

    /// Calls `visit(spot)` for all within `radius` along the ground, and for some beyond. Distances go round `torus`
    /// unless that is null.
    template <class Visit>
    void forEachNear(const orrery::Bounds* torus, Vector3 centre, double radius, orrery::Hits& hits,
                     const Visit& visit) {
        search(torus, centre, radius, hits);
        for (std::size_t hit = 0; hit < hits.all.count; ++hit) visit(spots_[orrery::Hits::rowIn(hits.rowBits()[hit])]);
    }

private:
    [[nodiscard]] orrery::Vec2 folded(Vector3 at) const {
        return {torus_.confineX(double{at.x}), torus_.confineY(double{at.z})};
    }
    void search(const orrery::Bounds* torus, Vector3 centre, double radius, orrery::Hits& hits);
    void closeGaps();
    void build();

    std::vector<Spot> spots_;  ///< One whose id is 0 is a gap.
    std::size_t size_ = 0;
    orrery::Bounds torus_;
    std::optional<orrery::StripIndex> index_;
    bool isIndexed_ = false;
};

}  // namespace apollo::bw
