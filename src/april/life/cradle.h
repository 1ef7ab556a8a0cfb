#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <orrery/engine/simulation.h>

#include "april/life/kind.h"

namespace april {

/// Where and in which generation a child starts: its parent's spot.
struct Birthplace {
    [[nodiscard]] static Birthplace beside(const Kind& kind, Row parent, Row partner) {
        const auto& generations = kind.columns.generation;
        return {.x = kind.columns.x[parent],
                .y = kind.columns.y[parent],
                .generation = 1 + std::max(generations[parent], generations[partner])};
    }

    float x;
    float y;
    std::uint64_t generation;
};

/// What two parents pay for a child. The first pays the odd unit.
[[nodiscard]] inline std::array<Energy, 2> halves(Energy price) { return {price - (price / 2), price / 2}; }

[[nodiscard]] inline Energy saturatingSum(Energy a, Energy b) {
    return a + std::min(b, std::numeric_limits<Energy>::max() - a);
}

/// The one way to be born: fills a new row, all but its id and genes. Workers may use it.
class Cradle {
public:
    /// `dna` gives the newborns' numbers. Their energy must already have been taken from whoever pays.
    Cradle(const orrery::Simulation& simulation, const orrery::Bounds& bounds, const Kind& kind, const DNA& dna)
        : draws_(simulation.draws(orrery::Purpose("birth"))),
          bounds_(bounds),
          kind_(&kind),
          time_(simulation.time()),
          energy_(dna.energy()),
          cost_(dna.cost()),
          age_(dna.age()) {}

    /// With no birthplace it is a founder, anywhere.
    void fill(Row row, const std::optional<Birthplace>& place) const {
        const LifeColumns& columns = kind_->columns;
        const Lot lot = lotOf(columns.id[row], place);
        columns.heading[row] = lot.heading;
        columns.span[row] = lot.span;
        columns.x[row] = lot.x;
        columns.y[row] = lot.y;
        columns.generation[row] = place ? place->generation : 0;
        columns.birth[row] = time_;
        columns.age[row] = 0;
        columns.energy[row] = energy_;
        columns.cost[row] = cost_;
        columns.partsEnergy[row] = 0;
        for (const auto& own : kind_->table->columns().subspan(kind_->firstOwnColumn)) {
            if (!columns.genes || own.get() != &columns.genes.any()) std::memset(own->bytes(row), 0, own->rowBytes());
        }
    }

    [[nodiscard]] std::uint32_t lineOfFounder(Id id) const {
        return static_cast<std::uint32_t>(lotOf(id, std::nullopt).y);
    }

private:
    struct Lot {
        float heading;
        std::uint64_t span;
        float x;
        float y;
    };

    [[nodiscard]] Lot lotOf(Id id, const std::optional<Birthplace>& place) const {
        orrery::Random random = draws_.of(id);
        return {.heading = static_cast<float>(random.uniform(-180, 180)),
                .span = saturatingSum(age_ - (age_ / 16), random.below((age_ / 16 * 2) + 1)),
                .x = place ? place->x : anywhere(bounds_.width, random),
                .y = place ? place->y : anywhere(bounds_.height, random)};
    }

    static float anywhere(std::uint32_t extent, orrery::Random& random) {
        return std::min(static_cast<float>(random.uniform(0, extent)), orrery::justBelow(static_cast<float>(extent)));
    }

    orrery::Draws draws_;
    orrery::Bounds bounds_;
    const Kind* kind_;
    orrery::Tick time_;
    Energy energy_;
    Energy cost_;
    std::uint64_t age_;
};

}  // namespace april
