#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/space/network.h>

#include "run/report/maps.h"
#include "run/table_cells.h"
#include "serve/viewer/network_layout.h"

namespace orrery::viewer {

/// A table from outside the simulation that is shown on its first map, as a game's players are.
struct Guest {
    /// In cells, and degrees to the left of east. Whoever is elsewhere has NaN.
    struct Stance {
        float x;
        float y;
        float heading;
    };

    const Table* table;
    std::string name;
    std::vector<TableCell> cells;
    std::function<Stance(Row)> stanceOf;
};

/// A grid, a plane or a network that has been laid out.
struct Map : WorldMap {
    const NetworkLinks* network = nullptr;
    const NetworkLayout* layout = nullptr;
    std::span<const Guest> guests = {};  ///< Their tables are among its own.
};

/// Where a table's rows are on a map, in cells, and which way they face.
class Placement {
public:
    Placement(const Map& map, const Table& table);

    /// The middle of the cell, for a whole number.
    void read(Row first, Row count, float* x, float* y) const;
    [[nodiscard]] bool hasHeading() const { return guest_ != nullptr || heading_ != nullptr || velocity_ != nullptr; }
    /// Degrees to the left of east.
    [[nodiscard]] float headingOf(Row row) const;

private:
    const Table* table_;
    const Guest* guest_ = nullptr;
    const NetworkLayout* layout_;
    bool sharesNodes_;
    const AnyColumn* x_;  ///< On a network, the node.
    const AnyColumn* y_;
    const AnyColumn* heading_;
    const AnyColumn* velocity_;
};

/// All that can be shown of a simulation, found from its parts and their columns.
class Atlas {
public:
    static constexpr std::size_t kMaxCells = 512;  ///< That are shown of one table.

    struct Kind {
        const Table* table;
        std::string name;
        std::vector<TableCell> cells;
    };

    /// For a simulation that goes on from the last one, or follows forget(). Networks keep their layouts.
    void survey(const Simulation& simulation);
    /// From the next survey() on. The table must last.
    void invite(Guest guest) { guests_.push_back(std::move(guest)); }
    void forget() { layouts_.clear(); }
    /// Whether parts or nodes have been added since.
    [[nodiscard]] bool isStale() const;

    [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
    [[nodiscard]] const std::vector<Map>& maps() const { return maps_; }
    /// Every table, also those on no map.
    [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
    [[nodiscard]] std::size_t numberOf(const Table* table) const;
    /// A column, where one kind is all there is and it falls into groups; else "kind".
    [[nodiscard]] const std::string& usualColour() const { return usualColour_; }

private:
    const Simulation* simulation_ = nullptr;
    std::size_t parts_ = 0;
    std::vector<Map> maps_;
    std::vector<Kind> kinds_;
    std::vector<Guest> guests_;
    std::map<std::string, NetworkLayout> layouts_;
    std::string usualColour_;
};

/// The name that a column gives one of its values; null if it gives none.
[[nodiscard]] const std::string* labelOf(const AnyColumn& column, double value);

/// Whether it is one of a table's named values, or of its column "genes".
[[nodiscard]] bool isGene(const TableCell& cell);

}  // namespace orrery::viewer
