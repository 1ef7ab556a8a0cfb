#include "space/area_borders.h"

#include <stdexcept>

#include <orrery/space/cell_field.h>

namespace orrery {
namespace {

int cellsTo(const AnyColumn& places, Row row) {
    return std::visit([](auto place) { return static_cast<int>(place); }, places.number(row));
}

}  // namespace

void AreaBorders::lookAbroad(double y, double radius) {
    const double reach = territory_->reachFor(y, radius);
    if (territory_->sees(reach)) return;
    for (double wanted = wanted_; wanted < reach && !wanted_.compare_exchange_weak(wanted, reach);) {
    }
    throw std::out_of_range("a rule has looked beyond the halo");
}

std::vector<Cell> AreaBorders::likelyCells() const {
    const Bounds& bounds = simulation_->all<Area>().front()->bounds();
    std::vector<Cell> cells;
    for (const SharedClaim& claim : spread_->claims()) {
        if (claim.what < bounds.cells()) cells.push_back(claim.what);
    }
    spread_->forEachCommonRow(*this, [&](const Table& table, Row row) {
        cells.push_back(
            bounds.cellAt(Coord{cellsTo(*table.findColumn("x"), row), cellsTo(*table.findColumn("y"), row)}));
    });
    return cells;
}

bool AreaBorders::holds(const Table& table) const {
    return std::ranges::any_of(simulation_->all<Area>().front()->maps(),
                               [&](const Area::Map& map) { return std::ranges::count(map.parts, &table) > 0; });
}

void AreaBorders::openHalo() {
    own_ = territory_->own();
    territory_->setReach(reach_);
    for (Field* field : simulation_->all<Field>()) territory_->fillHalo(*field);
}

void AreaBorders::addGhosts(Table& table) const {
    const AnyColumn& heights = *table.findColumn("y");
    territory_->showToWatchers(
        territory_->rowsNearBorders(table), [&](Row row) { return cellsTo(heights, row); },
        [&](Row row, Parcel& parcel) { table.pack(row, parcel); },
        [&](Parcel& parcel) { table.unpack(parcel, Table::Seat::Last); });
}

bool AreaBorders::wasTooNarrow() {
    const double wanted = territory_->peers().fold(wanted_.exchange(0), std::ranges::max);
    if (wanted == 0) return false;
    // Only the first rule to look too far has been heard, so it grows by a share at least.
    reach_ = std::max(wanted, reach_ * 1.25);
    return true;
}

bool AreaBorders::rebalance(std::span<Table* const> tables, bool fresh) {
    for (CellValues* field : simulation_->all<CellValues>()) field->split();
    return territory_->rebalance(*simulation_, tables, fresh);
}

}  // namespace orrery
