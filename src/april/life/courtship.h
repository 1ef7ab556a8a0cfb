#pragma once

#include <optional>
#include <span>
#include <vector>

#include "april/life/borders.h"

namespace april {

/// Settles a claim to mate: each willing actor picks one in reach by lot, and those who pick each other are a couple.
class Courtship {
public:
    struct Couple {
        Row parent;  ///< On whose spot the child starts; kNoRow if that is on another rank, which then has the child.
        Row partner;
    };

    explicit Courtship(Life& life) : life_(&life) {}

    /// Among those who hold at least `price`. Valid until the next call.
    std::span<const Couple> pairOff(Kind& kind, const ClaimColumn& claim, Energy price);

    /// A partner from another rank stays as a copy of its row, for its child to inherit from, until this.
    void dismissVisitors();

private:
    void pick(const Kind& kind, const ClaimColumn& claim, const orrery::Draws& draws);
    void pairAcrossBorders(Kind& kind, const orrery::Draws& draws);

    Life* life_;
    std::vector<Row> willing_;
    Points points_;           ///< Of the willing, and then of those in the halo.
    std::vector<Row> picks_;  ///< For each of the willing, a place in points_.
    std::optional<orrery::PointIndex> index_;
    std::vector<Couple> couples_;
    std::vector<std::pair<orrery::Table*, Row>> visitors_;
};

}  // namespace april
