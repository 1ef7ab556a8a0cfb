#pragma once

#include <vector>

#include <orrery/engine/simulation.h>
#include <orrery/space/field.h>

// What there is to draw in a simulation, for the report's pictures and for the viewer.

namespace orrery {

/// A grid or a plane, with its fields and the tables that have columns "x" and "y" in it.
struct WorldMap {
    Bounds bounds;
    std::vector<const Field*> fields{};
    std::vector<const Table*> tables{};
};

/// Those with something in them.
[[nodiscard]] std::vector<WorldMap> mapsOf(const Simulation& simulation);

/// Whether a column is of a type that may sort rows into groups, as an enum does.
[[nodiscard]] bool mayHoldGroups(const AnyColumn& column);

struct Grouping {
    const AnyColumn* column = nullptr;  ///< Null if there is none.
    std::vector<double> values{};
};

/// By the first column that sorts the living into a few groups.
[[nodiscard]] Grouping groupingOf(const Table& table);

}  // namespace orrery
