#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "april/life/kind.h"

namespace april {

class Actor;
class ActorComp;
class Life;

/// Every object component of a world in one array, in the order in which they run: oldest actor first. A tick walks it
/// and touches no Actor, so it can fetch parts ahead instead of chasing links.
class Schedule {
public:
    using Deal = std::function<void(std::span<Actor* const>)>;

    explicit Schedule(Life& life) : life_(&life) {}

    /// Takes in those born before this tick, and parts added to the living. Call it before the batch components run,
    /// because it tells each kind where its objects come among them.
    void update();

    void run();
    /// Lets `deal` call runActor().
    void run(const Deal& deal);
    void runActor(Actor* actor);

    void noteNewPart(const Actor& actor);
    void forget(Actor& actor);
    void forget(const Actor& actor, const ActorComp* part);

private:
    /// One call, in one word: a part, or the batch components of one role for an actor.
    class Turn {
    public:
        /// Batch is followed by one for each further role.
        enum class Sort : std::uint8_t { Part, Empty, GatedPart, Batch };

        Turn(void* target, Sort sort, std::size_t role = 0)
            : address_(static_cast<std::byte*>(target) + static_cast<std::size_t>(sort) + role) {}

        [[nodiscard]] Sort sort() const {
            return static_cast<Sort>(reinterpret_cast<std::uintptr_t>(address_) % alignof(void*));
        }
        [[nodiscard]] void* target() const { return address_ - static_cast<std::size_t>(sort()); }
        /// Within a few bytes of the target, and for a Part the target itself.
        [[nodiscard]] void* address() const { return address_; }

    private:
        std::byte* address_;
    };

    /// Returns whether a kind's passes changed.
    bool noteObjectRoles();
    void admit(Actor& actor);
    void compact();
    void take(Turn turn);
    void takeRare(Turn turn);
    [[nodiscard]] Turn emptyTurn() { return {this, Turn::Sort::Empty}; }
    [[nodiscard]] std::span<Turn> turnsOf(const Actor& actor);

    Life* life_;
    std::vector<Turn> turns_;
    std::vector<Actor*> actors_;             ///< Null for the dead.
    std::vector<std::size_t> starts_ = {0};  ///< Of each actor's turns, and the end of the last.
    std::size_t dead_ = 0;
    Id admittedBelow_ = 1;
    bool stale_ = false;
    bool anyParts_ = false;
    bool dealing_ = false;
};

}  // namespace april
