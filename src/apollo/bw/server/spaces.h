#pragma once

#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <apollo/bw/cell.h>

#include "apollo/bw/server/part_table.h"
#include "apollo/bw/server/spot_index.h"

namespace apollo::bw {

inline constexpr float kDefaultHysteresis = 5;

[[nodiscard]] bool isPosition(Vector3 position);
/// These give back what they are given, or throw GameError. An amount is not negative, and may be infinite.
Vector3 checkedPosition(Vector3 position);
Vector3 checkedDirection(Vector3 direction);
float checkedAmount(std::string_view what, float amount);

/// Where the cell parts are, and who is near a place.
class Spaces {
public:
    explicit Spaces(Realm& realm);

    [[nodiscard]] static const Population& placesOf(const CellEntity& cell) { return cell.table_->places(); }

    [[nodiscard]] bool has(SpaceId space) const { return spaces_.contains(space); }
    /// A new space, for an entity that is about to enter it.
    SpaceId open();

    /// The shortest way, which in the space of a world that wraps may cross an edge.
    [[nodiscard]] Vector3 way(SpaceId space, Vector3 from, Vector3 to) const;

    /// In that space, these bring a position within the world.
    void add(CellEntity& cell, SpaceId space, Vector3 position, Vector3 direction);
    void move(CellEntity& cell, Vector3 position, Vector3 direction);
    void transfer(CellEntity& cell, SpaceId space, Vector3 position, Vector3 direction);
    void remove(CellEntity& cell);

    /// Both give cell parts and actors, by id. A null type means all.
    [[nodiscard]] std::vector<EntityView> inSphere(SpaceId space, Vector3 centre, float range, const EntityType* type);
    void inTrap(const CellEntity& owner, const Trap& trap, std::vector<EntityView>& found);

    /// For when actors may have moved although the world's clock has not.
    void forgetActors();

private:
    /// One table of actors, as it stood when it was last searched.
    struct Herd {
        TypeId type = 0;
        SpotIndex spots = {};
        std::optional<std::array<std::uint64_t, 3>> stamp = {};
    };

    [[nodiscard]] Vector3 confined(SpaceId space, Vector3 position) const;
    static void write(const CellEntity& cell, Vector3 position, Vector3 direction);
    void refresh(Herd& herd) const;
    template <class Visit>
    void forEachNear(SpaceId space, Vector3 centre, double radius, const EntityType* type, const Visit& visit);
    /// `isWithin` is given the way from the centre.
    template <class Test>
    void search(SpaceId space, Vector3 centre, double radius, const EntityType* type, const Test& isWithin,
                std::vector<EntityView>& found);

    Realm& realm_;
    std::unordered_map<SpaceId, SpotIndex> spaces_;
    SpaceId lastSpace_;
    std::vector<Herd> herds_;
    orrery::Hits hits_;
};

}  // namespace apollo::bw
