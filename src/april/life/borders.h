#pragma once

#include <vector>

#include <orrery/space/territory.h>

#include "april/life/kind.h"

namespace april {

class Life;

/// Places of actors, as a spatial index takes them.
struct Points {
    void add(Id id, float east, float north) {
        ids.push_back(id);
        x.push_back(east);
        y.push_back(north);
    }
    void add(const Kind& kind, Row row) { add(kind.columns.id[row], kind.columns.x[row], kind.columns.y[row]); }
    void clear() {
        ids.clear();
        x.clear();
        y.clear();
    }

    std::vector<Id> ids;
    std::vector<float> x;
    std::vector<float> y;
};

/// What crosses between the ranks of a world that is spread. Every rank must make each call; in one process none does
/// anything.
class Borders {
public:
    explicit Borders(Life& life);

    /// Null in one process.
    [[nodiscard]] orrery::Territory* territory() const { return territory_; }

    /// Lets batch components look as far as they have declared, and fetches the fields there.
    void openHalo() const;
    void closeHalo() const;

    /// The other ranks' actors of a kind that are in the halo.
    [[nodiscard]] Points ghostsOf(const Kind& kind) const;
    /// Shows `shown` to the ranks that have them in their halo, and adds what they show to `seen`.
    void swapGhosts(const Points& shown, Points& seen) const;

    /// Sends those who have crossed a border to their new rank, with their claims. Now and then it moves the borders.
    void migrate() const;
    /// For a world that has just been peopled or loaded, so that its rows may be on any rank.
    void settle() const;

private:
    void migrate(bool fresh) const;

    Life* life_;
    orrery::Territory* territory_;
};

}  // namespace april
