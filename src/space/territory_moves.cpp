// How rows cross the borders between ranks, and how the borders move.

#include <orrery/space/territory.h>

#include <array>
#include <numeric>

#include <orrery/engine/simd.h>
#include <orrery/space/field.h>

#include "engine/flags.h"

namespace orrery {
namespace {

/// Calls `visit(values)` with the table's column "y".
template <class Visit>
void withHeights(const Table& table, const Visit& visit) {
    switch (table.findColumn("y")->type()) {
        case ValueType::F32: visit(table.column<float>("y").data()); break;
        case ValueType::F64: visit(table.column<double>("y").data()); break;
        default: visit(table.column<std::uint16_t>("y").data());
    }
}

std::vector<Row> rowsOutside(const Table& table, Lines lines) {
    std::vector<Row> rows;
    withHeights(table, [&]<class Y>(const Y* heights) {
        alignas(64) std::array<std::uint8_t, 1024> outside;
        for (Row first = 0; first < table.rows(); first += outside.size()) {
            const std::size_t size = std::min<std::size_t>(outside.size(), table.rows() - first);
            forEachLane(size, [y = heights + first, low = static_cast<decltype(+Y{})>(lines.first),
                               high = static_cast<decltype(+Y{})>(lines.last), flags = outside.data()](std::size_t i) {
                flags[i] = int{y[i] < low} | int{y[i] >= high};
            });
            forEachSet(outside.data(), size, [&](Row i) {
                if (table.alive(first + i)) rows.push_back(first + i);
            });
        }
    });
    return rows;
}

}  // namespace

std::vector<Row> Territory::foreignRows(const Table& table) const { return rowsOutside(table, own()); }

std::vector<Row> Territory::rowsNearBorders(const Table& table) const {
    return rowsOutside(table, {own().first + halo_, own().last - std::min(halo_, own().last)});
}

Table::Homes Territory::homesOf(const Table& table) const {
    Table::Homes homes;
    withHeights(table, [&]<class Y>(const Y*) {
        homes = [this, y = table.column<Y>("y")](Row row) { return ownerOf(static_cast<std::uint32_t>(y[row])); };
    });
    return homes;
}

bool Territory::rebalance(const Simulation& simulation, std::span<Table* const> tables, bool fresh) {
    constexpr Tick kTicksBetweenBalances = 8;
    // Rows that have just been loaded are evenly dealt, but that says nothing of where they belong.
    const bool due = fresh || (simulation.time() % kTicksBetweenBalances == 0 && isUneven(tables));
    if (due) balance(tables, simulation.all<Field>());
    return due;
}

/// In rows. It keeps a rank from taking on a vast empty land.
std::uint64_t Territory::workOfCells(std::uint32_t lines) const {
    constexpr std::uint64_t kCellsARow = 128;
    return lines * (1 + (bounds_.width / kCellsARow));
}

bool Territory::isUneven(std::span<Table* const> tables) const {
    std::uint64_t work = workOfCells(own().size());
    for (const Table* table : tables) work += table->count();
    const std::vector<std::uint64_t> all = peers_.gather(work);
    constexpr double kTolerated = 1.03;
    return static_cast<double>(std::ranges::max(all) * all.size()) >
           kTolerated * static_cast<double>(std::reduce(all.begin(), all.end()));
}

void Territory::balance(std::span<Table* const> tables, std::span<Field* const> fields) {
    std::vector<std::uint64_t> work(bounds_.height, peers_.leads() ? workOfCells(1) : 0);
    for (const Table* table : tables) {
        withHeights(*table, [&](const auto* heights) {
            for (Row row = 0; row < table->rows(); ++row) {
                if (table->alive(row)) ++work[static_cast<std::uint32_t>(heights[row])];
            }
        });
    }
    peers_.sumEach(work);
    std::partial_sum(work.begin(), work.end(), work.begin());
    std::vector<std::uint32_t> borders = borders_;
    const auto ranks = static_cast<std::uint32_t>(peers_.count());
    for (std::uint32_t rank = 1; rank < ranks; ++rank) {
        const auto line = std::ranges::upper_bound(work, work.back() * rank / ranks) - work.begin();
        borders[rank] = std::clamp<std::uint32_t>(line, borders[rank - 1] + 1, bounds_.height - (ranks - rank));
    }
    const auto willOwn = [&](int rank, std::uint32_t line) {
        return Lines{borders[rank], borders[rank + 1]}.contains(line);
    };
    for (Field* field : fields) sendLines(*field, willOwn);
    borders_ = std::move(borders);
    for (Field* field : fields) releaseForeignLines(*field);
}

}  // namespace orrery
