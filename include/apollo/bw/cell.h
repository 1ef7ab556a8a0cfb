#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/entity_view.h>
#include <apollo/bw/server_entity.h>

namespace apollo::bw {

/// No coordinate of a position is larger, in metres.
inline constexpr float kMaxCoordinate = 1e6;

/// A square on the ground around its owner.
struct Trap {
    ControllerId id = 0;
    float range = 0;
    float height = kAnyDistance;  ///< How far above and below it reaches.
    std::int32_t userArg = 0;
};

struct MoveOptions {
    float range = 0;  ///< It has arrived when it is this near.
    std::int32_t userArg = 0;
    bool faceMovement = true;
    bool moveVertically = false;  ///< Otherwise it keeps its height, and distances are along the ground.
};

/// The part of an entity that has a place in a space. Calls throw GameError for a place, range or speed that makes no
/// sense.
class CellEntity : public ServerEntity {
public:
    CellEntity() : ServerEntity(Side::Cell) {}

    /// Null for an entity that has only a cell part.
    [[nodiscard]] Mailbox base() const { return hasBase_ ? mailbox().base() : Mailbox(); }
    /// ClientMethods, for those who see it and its own client; for those who see it; and for another entity, on this
    /// one's client only.
    [[nodiscard]] Mailbox allClients() const { return mailbox().by(Route::AllClients); }
    [[nodiscard]] Mailbox otherClients() const { return mailbox().by(Route::OtherClients); }
    [[nodiscard]] Mailbox clientEntity(EntityId other) const;

    [[nodiscard]] Vector3 position() const;
    [[nodiscard]] Vector3 direction() const;
    [[nodiscard]] SpaceId spaceId() const;
    void setPosition(Vector3 position);
    void setDirection(Vector3 direction);
    /// At once, into the space of `nearby` unless that is null. It ends a movement. Throws GameError if `nearby` has no
    /// cell part.
    void teleport(const Mailbox& nearby, Vector3 position, Vector3 direction);

    /// The others within a sphere, by id. An empty `typeName` means all types.
    [[nodiscard]] std::vector<EntityView> entitiesInRange(float range, std::string_view typeName = {},
                                                          std::optional<Vector3> centre = {}) const;
    /// The shortest way, which in a world that wraps may cross an edge.
    [[nodiscard]] Vector3 wayTo(Vector3 place) const;

    /// Traps are looked at once a tick, after movement.
    ControllerId addProximity(float range, std::int32_t userArg = 0, float height = kAnyDistance);
    /// In a straight line, at metres a second, in place of any other movement. They end in onMove() or, if the target
    /// goes or leaves the space, onMoveFailure().
    ControllerId moveToPoint(Vector3 destination, float speed, MoveOptions options = {});
    ControllerId moveToEntity(EntityId target, float speed, MoveOptions options = {});
    /// Stops one of its timers, traps or movements, and no callback follows. False if there is none.
    bool cancel(ControllerId controller);
    bool cancelMovement();

    /// The base of the player whose client may move it, or null. A player's cell part starts as its own.
    [[nodiscard]] Mailbox controlledBy() const { return controller_; }
    void setControlledBy(const Mailbox& player);
    /// The metres a second that a client's moves may not exceed; 0 for no limit.
    [[nodiscard]] float topSpeed() const { return topSpeed_; }
    void setTopSpeed(float speed);

    /// The client that sees the world through it; 0 for none.
    [[nodiscard]] ClientId witness() const { return witness_; }
    /// Half the side of the square that its client sees, and how much further an entity goes before it is lost.
    [[nodiscard]] float aoiRadius() const { return aoiRadius_; }
    [[nodiscard]] float aoiHysteresis() const { return aoiHysteresis_; }
    /// Held to ServerOptions::maxAoiRadius.
    void setAoIRadius(float radius, float hysteresis = 5);
    /// Whether any other entity's client sees it.
    [[nodiscard]] bool isWitnessed() const { return witnessed_; }

    /// Moves up to `most` from the world's field, in the cell where it stands, to its account. Returns what moved.
    orrery::Energy harvest(std::string_view field, orrery::Energy most);
    /// The world's field in the square of cells that reaches `radius` from its own, for a client to draw: a byte a
    /// cell, in rows from south to north, with 255 for the field's ceiling and 0 beyond the world.
    [[nodiscard]] std::string survey(std::string_view field, int radius) const;
    /// Kills an actor within `reach` metres and takes its energy. Nothing if it is out of reach, or has gone.
    std::optional<orrery::Energy> hunt(EntityId actor, float reach);

    /// `other` may no longer exist when it leaves.
    virtual void onEnterTrap(const EntityView& /*other*/, const Trap& /*trap*/) {}
    virtual void onLeaveTrap(const EntityView& /*other*/, const Trap& /*trap*/) {}
    /// A movement has arrived; has failed; has made one tick's step and goes on.
    virtual void onMove(ControllerId /*controller*/, std::int32_t /*userArg*/) {}
    virtual void onMoveFailure(ControllerId /*controller*/, std::int32_t /*userArg*/) {}
    virtual void onMoveStep(ControllerId /*controller*/, std::int32_t /*userArg*/) {}
    virtual void onGetWitness() {}
    virtual void onLoseWitness() {}
    virtual void onWitnessed(bool /*isWitnessed*/) {}

private:
    friend class Players;
    friend class Controllers;
    friend class Lives;
    friend class Spaces;

    bool hasBase_ = false;
    bool witnessed_ = false;
    std::uint32_t spot_ = 0;  ///< Its place in its space's index.
    SpaceId lastSpace_ = 0;   ///< These three are set when it is destroyed.
    Vector3 lastPosition_;
    Vector3 lastDirection_;
    ClientId witness_ = 0;
    float aoiRadius_ = 0;
    float aoiHysteresis_ = 0;
    Mailbox controller_;
    float topSpeed_ = 0;
    double travelledUntil_ = 0;  ///< The time that its client's moves so far would have taken at top speed.
    ControllerId movement_ = 0;
    std::vector<ControllerId> traps_;
};

}  // namespace apollo::bw
