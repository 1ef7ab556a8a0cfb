#pragma once

#include <vector>

#include <april/logic/partlist.h>

#include "april/life/kind.h"

namespace april {

class Life;
class PartFactory;

/// The world's factory for a component, or null.
[[nodiscard]] PartFactory* partFactory(const World& world, Role role, ID id);

/// Puts object components into actors and takes them out, and keeps the ledger in step.
class Parts {
public:
    /// Where a part of a living actor is wired in; `port` is null if it is not.
    struct Socket {
        const Kind* kind = nullptr;
        const Port* port = nullptr;
        Row row = orrery::kNoRow;
    };

    explicit Parts(Life& life) : life_(&life) {}

    /// Null if the part has no actor.
    [[nodiscard]] static PartList::Entry* entryOf(const ActorComp& part);
    [[nodiscard]] static Socket socketOf(const ActorComp& part);

    /// Through the world's factory; null if there is none, or it or the ledger refuses.
    [[nodiscard]] Ref<ActorComp> create(Actor& actor, Role role, ID id);

    /// Does nothing if the actor is dead, or is alive and the free pool cannot pay.
    void attach(Actor& actor, ActorComp& part, Role role, Energy cost, Energy energy);
    bool setEnergy(ActorComp& part, Energy energy, Energy cost);
    /// The actor's reference passes to the caller.
    void detach(ActorComp& part);

    /// Brings a living actor's upkeep and bound energy in line with its parts. One that cannot be paid for is removed.
    void settle(Actor& actor);
    void settleWaiting();
    /// The actors that wait for settleWaiting().
    [[nodiscard]] std::vector<Id>& unsettled() { return unsettled_; }

private:
    static void detachFrom(Actor& actor, std::size_t first);
    static void recount(const Actor& actor);

    Life* life_;
    std::vector<Id> unsettled_;
};

}  // namespace april
