#pragma once

#include <array>
#include <optional>
#include <set>

#include "april/life/cradle.h"
#include "april/life/kind.h"

namespace april {

class Actor;
class Life;

/// Births that go through a kind's factory and give an Actor. Call it inside a Callbacks::Scope.
class Nursery {
public:
    explicit Nursery(Life& life) : life_(&life) {}

    [[nodiscard]] Ref<Actor> founder(ID kind);
    /// Of living actors of one kind, who are the same for a child of one.
    [[nodiscard]] Ref<Actor> offspring(Actor& parent, Actor& partner);

    /// The base forms of Actor's steps. They do nothing unless that actor's birth is at that step.
    bool decodeDna(Actor& actor);
    void makeAlive(Actor& actor);

    /// Whether whoever pays for the actor has `amount`. If not, and it is being born, its birth fails.
    bool canAfford(const Actor& actor, Energy amount);

private:
    enum class Step : std::uint8_t { Create, Decode, Pay, MakeAlive, Done };

    /// One birth under way. Users' code in it may start others.
    struct Labour {
        ID kindId = InvalidId;
        std::array<Actor*, 2> parents{};  ///< Null for a founder.
        Step step = Step::Create;
        Actor* child = nullptr;
        Kind* kind = nullptr;
        DNA dna = {};
        std::optional<Birthplace> place = std::nullopt;
        std::array<Energy, 2> paid{};  ///< By each parent, or all first by the pool; held until the child has its row.
        bool starved = false;
        Labour* outer = nullptr;
    };

    Ref<Actor> deliver(Labour& labour);
    bool runSteps(Labour& labour, Ref<Actor>& child);
    bool conceive(Labour& labour, const DNA& fromFactory);
    bool fillGenes(Labour& labour, orrery::Random& random) const;
    bool pay(Labour& labour);
    void abandon(Labour& labour);
    [[nodiscard]] Labour* labourOf(const Actor& actor, Step step) const;

    Life* life_;
    Labour* innermost_ = nullptr;
    std::set<ID> warnedOf_;
};

}  // namespace april
