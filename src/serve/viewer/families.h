#pragma once

#include <memory>
#include <vector>

#include <orrery/engine/id_map.h>
#include <orrery/engine/simulation.h>

namespace orrery::viewer {

/// The parents and the family of each living actor, in memory that follows the living. Unlike a run's lineage it knows
/// nothing of the dead, and so costs a tick only an entry at the end of a list for each birth.
class Families final : public TableObserver {
public:
    Families() = default;
    Families(const Families&) = delete;
    Families& operator=(const Families&) = delete;
    ~Families() override { leaveTables(); }

    /// Those who live now are founders.
    void start(std::shared_ptr<Simulation> simulation);
    /// Goes on in a simulation that has the state of the present one, or has gained a table. It observes the tables
    /// that have no observer yet.
    void follow(std::shared_ptr<Simulation> simulation);
    /// Between ticks: forgets the dead, once they are many.
    void tidy();

    /// Between ticks, as is the next.
    [[nodiscard]] Parents parentsOf(Id id) const;
    /// The founder that first parents lead back to.
    [[nodiscard]] Id familyOf(Id id);

    [[nodiscard]] std::size_t size() const { return recent_.size() + older_.size(); }

    void added(const Table& table, std::span<const Id> ids, std::span<const Parents> parents) override;
    void removing(const Table&, Row, Cause) override {}

private:
    struct Descent {
        Parents parents;
        Id family;
    };

    void leaveTables();
    void traceRecent();
    [[nodiscard]] Id tracedFamilyOf(Id id) const;

    std::shared_ptr<Simulation> simulation_;
    std::vector<Table*> observed_;
    Id firstRecent_ = 0;
    std::vector<Parents> recent_;     ///< By id, from firstRecent_.
    std::vector<Id> recentFamilies_;  ///< Of as many of them as have been traced.
    IdMap<Descent> older_;            ///< Founders have no entry.
    std::size_t sizeToTidy_ = 0;
};

}  // namespace orrery::viewer
