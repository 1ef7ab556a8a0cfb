#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/engine/id_map.h>
#include <orrery/run/run.h>

namespace orrery {

class CsvRows;

/// Who descends from whom in all the tables of a simulation. It only watches, and is no part of the state.
///
/// Of several ranks, each keeps the records of the ids that are dealt to it, wherever those actors live.
class Lineage final : private TableObserver {
public:
    /// Those who live now are its roots.
    Lineage(std::shared_ptr<Simulation> simulation, LineageScope scope);
    Lineage(const Lineage&) = delete;
    Lineage& operator=(const Lineage&) = delete;
    ~Lineage() override;

    /// Goes on in a simulation that has been filled with the state of the present one.
    void follow(std::shared_ptr<Simulation> simulation);

    /// Null for nobody.
    void relayBirths(TableObserver* observer) { relay_ = observer; }

    /// Call it after each tick.
    void endTick();

    /// Between ticks, as are the next two. The archive borrows the records.
    void save(Archive& archive);
    /// Replaces the records by those that were saved with the simulation's present state.
    void load(const Archive& archive);

    /// In the ALife data standard, in order of id.
    void write(const std::filesystem::path& file);

    /// How many actors it remembers now.
    [[nodiscard]] std::size_t size() const { return lives_.size(); }

private:
    static constexpr Tick kAlive = ~Tick{0};

    struct Life {
        Id id;
        Parents parents;
        Tick origin;
        Tick destruction;
        std::uint32_t table;
        std::uint32_t cause;
    };

    void added(const Table& table, std::span<const Id> ids, std::span<const Parents> parents) override;
    void removing(const Table& table, Row row, Cause cause) override;

    /// How an actor ended, or that it still lives.
    struct Fate {
        Id id;
        Tick destruction;
        std::uint64_t cause;
    };

    [[nodiscard]] const Peers& peers() const { return simulation_->peers(); }
    [[nodiscard]] int keeperOf(Id id) const { return static_cast<int>(id % peers().count()); }

    /// Each hands its news to the rank that keeps the record: at once in one process, else at the next deliver().
    void tell(const Life& life, std::span<const float> values = {});
    void tell(const Fate& fate, const Table& table, Row row);
    void deliver();
    void append(const Life& life, std::span<const float> values);
    void note(const Fate& fate);

    /// For each record, whether it is of one of the living or their ancestors.
    [[nodiscard]] std::vector<std::uint8_t> findAncestors() const;
    /// Forgets the others.
    void prune();
    void reindex();
    void leaveTables();
    void writeLife(CsvRows& csv, std::size_t place, std::span<const std::size_t> shown) const;
    [[nodiscard]] std::vector<std::size_t> placesById() const;

    std::shared_ptr<Simulation> simulation_;
    LineageScope scope_;
    TableObserver* relay_ = nullptr;
    std::vector<Table*> tables_;
    std::vector<Life> lives_;
    std::size_t valuesALife_ = 0;  ///< The most named values that a table has.
    std::vector<float> values_;    ///< Of each life, as at its death.
    IdMap<std::size_t> places_;    ///< In lives_.
    std::size_t sizeToPrune_ = 0;
    std::vector<float> valuesInHand_;  ///< Those of one life.
    Parcels newLives_;
    Parcels newFates_;
};

}  // namespace orrery
