#pragma once

#include <numbers>
#include <span>

#include <apollo/bw/definitions.h>
#include <orrery/engine/table.h>

namespace apollo::bw {

/// All of one type that have a place: its cell parts, or a world's actors. It reads the table's own columns, so a row
/// holds only until the next tick of the server or the world. A row whose id is 0 is a gap.
struct Population {
    const EntityType* type = nullptr;
    const orrery::Table* table = nullptr;
    /// BigWorld's x and z, which are a world's x and y. Floats for cell parts and April's actors.
    const orrery::AnyColumn* x = nullptr;
    const orrery::AnyColumn* z = nullptr;
    /// These are for cell parts only.
    orrery::Column<float> y = {};
    orrery::Column<float> directions = {};  ///< Three a row.
    orrery::Column<SpaceId> spaces = {};
    /// For actors: degrees anticlockwise from east, if they have any, and the world's space.
    orrery::Column<float> headings = {};
    SpaceId worldSpace = 0;
    /// By a property's index; null for one of the base. A cell part's holds the value only if it is a number or a
    /// vector.
    std::vector<const orrery::AnyColumn*> columns = {};

    [[nodiscard]] std::span<const EntityId> ids() const { return table->ids(); }
    [[nodiscard]] SpaceId space(orrery::Row row) const { return spaces ? spaces[row] : worldSpace; }
    [[nodiscard]] Vector3 position(orrery::Row row) const { return {read(*x, row), y ? y[row] : 0, read(*z, row)}; }

    [[nodiscard]] Vector3 direction(orrery::Row row) const {
        if (directions) return {directions[3 * row], directions[(3 * row) + 1], directions[(3 * row) + 2]};
        if (!headings) return {};
        const float degrees = 90 - headings[row];
        return {0, 0, (degrees > 180 ? degrees - 360 : degrees) * (std::numbers::pi_v<float> / 180)};
    }

private:
    static float read(const orrery::AnyColumn& column, orrery::Row row) {
        if (column.type() == orrery::ValueType::F32) [[likely]]
            return orrery::Column<float>(column)[row];
        return std::visit([](auto number) { return static_cast<float>(number); }, column.number(row));
    }
};

}  // namespace apollo::bw
