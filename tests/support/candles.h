#pragma once

#include <cstdint>
#include <stdexcept>

#include <orrery/engine/parameters.h>
#include <orrery/engine/simulation.h>

namespace orrery {

/// A model whose every number is known in advance: candle n starts with n units of wax, and burns one a tick.
inline void buildCandles(Simulation& simulation, Parameters& parameters) {
    const auto count = parameters.declare<Energy>("count", 30, {0, 1000}, "Candles at the start");
    const auto stopAt = parameters.declare<Tick>("stop.at", 0, "The tick at which to finish");
    const auto leakAt = parameters.declare<Tick>("leak_at", 0, "The tick at which wax appears from nowhere");
    if (count == 13) throw std::invalid_argument("thirteen is unlucky");

    auto& table = simulation.add<Table>(parameters.declare("kind", "candle", "Their name"), RowOrder::Any);
    const auto wax = table.addColumn<Energy>("wax", {.account = true, .averaged = true});
    const auto flame = table.addColumn<float>("flame", {.width = 2});
    simulation.ledger().setTotal(1000000);
    for (Energy n = 1; n <= count; ++n) {
        const Row row = table.add(simulation.takeIds());
        simulation.ledger().draw(wax[row], n);
        flame.values(row)[1] = 0.1F;
    }
    simulation.addMeasure("hour", [&simulation] { return static_cast<double>(simulation.time()) / 2; });
    simulation.setTick([&simulation, &table, wax, stopAt, leakAt] {
        simulation.stepTime();
        for (Row row = 0; row < table.rows(); ++row) {
            simulation.ledger().release(wax[row], 1);
            if (wax[row] == 0) table.remove(row);
        }
        table.commit(simulation.workers());
        if (simulation.time() == leakAt) ++wax[0];
        if (simulation.time() == stopAt) simulation.finish("dawn");
    });
}

}  // namespace orrery
