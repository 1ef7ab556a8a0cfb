#pragma once

#include <atomic>

#include <orrery/engine/borderland.h>
#include <orrery/engine/model.h>
#include <orrery/space/territory.h>

namespace orrery {

/// A Territory as an agent-based model uses it, with a halo that grows to what the rules turn out to look at.
class Frontier final : public Borderland {
public:
    explicit Frontier(const Simulation& simulation) : simulation_(&simulation), territory_(Territory::of(simulation)) {}

    [[nodiscard]] Territory& territory() const { return *territory_; }

    /// For a rule, on any worker. Throws if that is beyond the halo, to end a rule that will be run again.
    void look(double y, double radius);

    [[nodiscard]] bool holds(const Table& table) const override;
    [[nodiscard]] std::vector<Row> foreignRows(const Table& table) const override {
        return territory_->foreignRows(table);
    }
    void openHalo(std::span<Table* const> tables) override;
    [[nodiscard]] bool wasTooNarrow() override;
    void sendHome(std::span<Table* const> tables, bool mayBalance) override;
    void splitFields() override;

private:
    const Simulation* simulation_;
    Territory* territory_;
    double reach_ = 0;
    std::atomic<double> wanted_ = 0;  ///< 0 unless a rule has looked too far.
};

}  // namespace orrery
