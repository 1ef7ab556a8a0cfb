#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "april/archive/archivist.h"
#include "april/batch/batch_runner.h"
#include "april/life/births.h"
#include "april/life/borders.h"
#include "april/life/callbacks.h"
#include "april/life/events.h"
#include "april/life/grazing.h"
#include "april/life/hunting.h"
#include "april/life/kind.h"
#include "april/life/nursery.h"
#include "april/life/parts.h"
#include "april/life/roster.h"
#include "april/life/schedule.h"

namespace april {

/// A row that is to die.
struct Victim {
    Kind* kind;
    Row row;
    Death death;
};

/// The inside of a World: its state, and the pieces that work on it.
class Life {
public:
    Life(World& owner, const WorldSpec& spec);

    [[nodiscard]] static Life& of(const World& world) { return *world.life_; }
    static void tellInserted(Component& component) { component.inserted(); }

    [[nodiscard]] Whereabouts& whereabouts(ID kind) { return whereabouts_.try_emplace(kind, bounds).first->second; }
    /// Null until it is made.
    [[nodiscard]] Kind* findKind(ID kind) const;
    /// Of those that a batch component names. One may yet come, but more likely it is misspelt.
    void warnOfMissingKinds();

    /// Of the kinds.
    [[nodiscard]] std::vector<orrery::Table*> tables() const;

    /// Whoever is born from now on waits for the next tick.
    void beginTick();
    [[nodiscard]] Id firstNewborn() const { return firstNewborn_; }

    /// Runs one stage of a tick, unless another is running. Its exceptions wait for the tick's end, if it is in one.
    template <class Work>
    void runStage(const Work& work) {
        if (inStage_ || (!ticking && callbacks.inside())) return;
        const Callbacks::Scope scope(world);
        inStage_ = true;
        callbacks.guard(work);
        inStage_ = false;
        if (ticking) return;
        if (const std::exception_ptr error = callbacks.takeError()) std::rethrow_exception(error);
    }

    /// Calls `visit(first, size)` for the runs of rows, from `first` up to `last`, that act in this tick.
    template <class Visit>
    void forEachActingRun(const Kind& kind, std::size_t first, std::size_t last, const Visit& visit) const {
        if (kind.table->count() == kind.table->rows() && simulation.nextId() == firstNewborn_) {
            visit(static_cast<Row>(first), static_cast<Row>(last - first));
            return;
        }
        const Id* ids = kind.columns.id.data();
        const auto acts = [&](Id id) { return id != orrery::kNoId && id < firstNewborn_; };
        for (const Id* end = ids + first; end != ids + last;) {
            const Id* begin = std::find_if(end, ids + last, acts);
            end = std::find_if_not(begin, ids + last, acts);
            if (begin != end) visit(static_cast<Row>(begin - ids), static_cast<Row>(end - begin));
        }
    }

    /// Calls `visit(kind, first, last, worker)` for pieces of each kind's first `rowsOf(kind)` rows. The workers share
    /// all kinds as one job, so that small ones keep them busy too.
    template <class RowsOf, class Visit>
    void shareRows(const RowsOf& rowsOf, std::size_t grain, const Visit& visit) const {
        constexpr std::size_t kAligned = 64;
        const auto roomFor = [&](const Kind& kind) { return (rowsOf(kind) + kAligned - 1) / kAligned * kAligned; };
        std::size_t all = 0;
        for (const auto& kind : kinds) all += roomFor(*kind);
        simulation.workers().parallelFor(all, grain, [&](std::size_t first, std::size_t last, int worker) {
            std::size_t start = 0;
            for (auto kind = kinds.begin(); start < last; start += roomFor(**kind++)) {
                const std::size_t end = std::min<std::size_t>(last, start + rowsOf(**kind));
                if (std::max(first, start) < end) visit(**kind, std::max(first, start) - start, end - start, worker);
            }
        });
    }

    /// Whether it pays to keep rows in order of place, and to fetch what they will need ahead of time.
    [[nodiscard]] bool outgrowsCache() const { return bounds.cells() >= (1U << 19); }

    void payUpkeep();
    void commit();

    /// The one way to die: all that the actor holds returns to the free pool. Its row stays as a gap.
    void bury(Kind& kind, Row row, Death death);
    /// Buries those whom workers have put in `victims`.
    void buryVictims();

    /// Closes the tables' gaps, which voids claims that wait.
    void closeGaps();

    /// The kind's rows by band of cells, as they stand in this commit.
    const orrery::CellBands& bandsOf(Kind& kind) const;

    World& world;
    orrery::Bounds bounds;
    orrery::Simulation simulation;
    Archivist* archivist;  ///< A part of the simulation.
    Borders borders{*this};
    std::vector<orrery::EnergyField*> fields;
    std::vector<std::unique_ptr<Kind>> kinds;  ///< Users' code may add to it, so walk it by index around callbacks.
    bool ticking = false;
    bool closing = false;  ///< The world is being destroyed, and takes nothing new.

    Callbacks callbacks;
    Roster roster{*this};
    Schedule schedule{*this};
    Parts parts{*this};
    Nursery nursery{*this};
    BatchRunner batches{*this};
    Events events{*this};
    orrery::PerWorker<std::vector<Victim>> victims;

private:
    /// Returns what some acting rows have paid. Those who must die join `dying`.
    Energy chargeUpkeep(Kind& kind, Row first, Row size, std::vector<Victim>& dying) const;
    void sortScatteredKinds();

    std::map<ID, Whereabouts> whereabouts_;
    Grazing grazing_{*this};
    Hunting hunting_{*this};
    Births births_{*this};
    Id firstNewborn_ = 1;
    bool inStage_ = false;
};

}  // namespace april
