#pragma once

#include <map>
#include <vector>

#include <orrery/engine/id_map.h>

#include "apollo/bw/replication/scene.h"

namespace apollo::bw::replication {

/// The scenes of a server, kept in step with its tables. A space has one only while a client is in it.
class Stage {
public:
    struct Seat {
        Scene* scene = nullptr;
        Slot slot = 0;

        [[nodiscard]] Subject& subject() const { return (*scene)[slot]; }
    };

    explicit Stage(Server& server);

    /// Null unless the entity was in a scene at the last round, and still is.
    [[nodiscard]] const Seat* find(EntityId id) const { return seats_.find(id); }
    [[gnu::always_inline]] void prefetch(EntityId id) const { seats_.prefetch(id); }
    /// At once, for one that is destroyed or has left its space: nothing that it does later reaches its old watchers.
    void retire(EntityId id);

    /// A round is: attend() for each client, survey(), the views' reviews, endRound().
    Scene& attend(SpaceId space, double radius);
    void survey(Round round);
    void endRound();

private:
    struct Booking {
        Scene scene;
        std::size_t audience = 0;
        double radii = 0;  ///< Their sum.

        Booking(Server& server, SpaceId space) : scene(server, space) {}
    };

    void survey(const Population& population, Round round);

    Server* server_;
    std::vector<Profile> profiles_;  ///< By TypeId.
    std::map<SpaceId, Booking> bookings_;
    orrery::IdMap<Seat> seats_;
};

}  // namespace apollo::bw::replication
