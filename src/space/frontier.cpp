#include "space/frontier.h"

#include <stdexcept>

#include <orrery/space/cell_field.h>

namespace orrery {

void Frontier::look(double y, double radius) {
    const double reach = territory_->reachFor(y, radius);
    if (territory_->sees(reach)) return;
    for (double wanted = wanted_; wanted < reach && !wanted_.compare_exchange_weak(wanted, reach);) {
    }
    throw std::out_of_range("a rule has looked beyond the halo");
}

bool Frontier::holds(const Table& table) const {
    return std::ranges::any_of(simulation_->all<Area>().front()->maps(),
                               [&](const Area::Map& map) { return std::ranges::count(map.parts, &table) > 0; });
}

void Frontier::openHalo(std::span<Table* const> tables) {
    const Peers& peers = territory_->peers();
    territory_->setReach(reach_);
    for (Field* field : simulation_->all<Field>()) territory_->fillHalo(*field);
    for (Table* table : tables) {
        Parcels parcels = peers.parcels();
        const AnyColumn& heights = *table->findColumn("y");
        for (const Row row : territory_->rowsNearBorders(*table)) {
            const auto line = std::visit([](auto y) { return static_cast<std::uint32_t>(y); }, heights.number(row));
            territory_->forEachWatcher(line, [&](int rank) { table->pack(row, parcels[rank]); });
        }
        for (Parcel& parcel : peers.exchange(std::move(parcels))) {
            while (parcel.hasMore()) table->unpack(parcel, Table::Seat::Last);
        }
    }
}

bool Frontier::wasTooNarrow() {
    const double wanted = territory_->peers().fold(wanted_.exchange(0), std::ranges::max);
    if (wanted == 0) return false;
    // Only the first rule to look too far has been heard, so it grows by a share at least.
    reach_ = std::max(wanted, reach_ * 1.25);
    return true;
}

void Frontier::sendHome(std::span<Table* const> tables, bool mayBalance) {
    // Rows that have just been loaded are evenly dealt, but that says nothing of where they belong.
    const auto hasStrays = [this](const Table* table) { return !foreignRows(*table).empty(); };
    if (mayBalance && (territory_->peers().any(std::ranges::any_of(tables, hasStrays)) || territory_->isUneven(tables)))
        territory_->balance(tables, simulation_->all<Field>());
    for (Table* table : tables) territory_->sendHome(*table);
}

void Frontier::splitFields() {
    for (CellValues* field : simulation_->all<CellValues>()) field->split();
}

}  // namespace orrery
