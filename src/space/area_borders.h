#pragma once

#include <atomic>
#include <vector>

#include <orrery/space/territory.h>

#include "engine/model_ranks.h"

namespace orrery {

/// A Territory as an agent-based model uses it, with a halo that grows to what the rules turn out to look at.
class AreaBorders final : public Borderland {
public:
    explicit AreaBorders(const ModelRanks& spread)
        : spread_(&spread), simulation_(&spread.model().simulation()), territory_(Territory::of(*simulation_)) {}

    /// For a rule, on any worker. Throws if that is beyond the halo, to end a rule that will be run again.
    void look(double y, double radius) {
        constexpr double kMargin = 0.25;
        if (!(y - radius >= own_.first + kMargin && y + radius <= own_.last - kMargin)) lookAbroad(y, radius);
    }

    /// This rank's lines as the rules began. The reference lasts.
    [[nodiscard]] const Lines& own() const { return own_; }

    /// Those that the present round of claims or events may well read: what is claimed, and where the agents are.
    [[nodiscard]] std::vector<Cell> likelyCells() const;

    [[nodiscard]] bool holds(const Table& table) const override;
    [[nodiscard]] Table::Homes homesOf(const Table& table) const override { return territory_->homesOf(table); }
    [[nodiscard]] std::vector<Row> foreignRows(const Table& table) const override {
        return territory_->foreignRows(table);
    }
    void openHalo() override;
    void addGhosts(Table& table) const override;
    [[nodiscard]] bool wasTooNarrow() override;
    bool rebalance(std::span<Table* const> tables, bool fresh) override;

private:
    void lookAbroad(double y, double radius);

    const ModelRanks* spread_;
    const Simulation* simulation_;
    Territory* territory_;
    Lines own_;
    double reach_ = 0;
    std::atomic<double> wanted_ = 0;  ///< 0 unless a rule has looked too far.
};

}  // namespace orrery
