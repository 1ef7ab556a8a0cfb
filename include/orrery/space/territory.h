#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <orrery/engine/simulation.h>
#include <orrery/space/bounds.h>

namespace orrery {

class Field;

/// How a world is divided among ranks: each owns a band of whole lines of cells, the lowest rank the southernmost, and
/// the rows whose "y" is in it. It also sees a halo of its neighbours' lines. No result depends on the borders.
///
/// The calls that send anything must be made on every rank.
class Territory {
public:
    /// In even bands. Throws std::invalid_argument if there are more ranks than lines.
    Territory(Bounds bounds, Peers peers);

    /// The lines that a rank begins with.
    [[nodiscard]] static Lines evenBand(const Bounds& bounds, int rank, int ranks) {
        const auto border = [&](std::uint64_t nth) { return static_cast<std::uint32_t>(bounds.height * nth / ranks); };
        return {border(rank), border(rank + 1)};
    }

    /// That of the simulation's Area; null unless it is spread.
    [[nodiscard]] static Territory* of(const Simulation& simulation);

    [[nodiscard]] const Peers& peers() const { return peers_; }
    [[nodiscard]] Lines linesOf(int rank) const { return {borders_[rank], borders_[rank + 1]}; }
    [[nodiscard]] Lines own() const { return linesOf(peers_.rank()); }
    [[nodiscard]] int ownerOf(std::uint32_t line) const {
        return static_cast<int>(std::ranges::upper_bound(borders_, line) - borders_.begin() - 1);
    }

    // The halo

    /// Makes it wide enough for all that is within `reach` of this rank's own lines; 0 for none.
    void setReach(double reach);

    /// The reach that it takes to see all within `radius` of a height.
    [[nodiscard]] double reachFor(double y, double radius) const;
    [[nodiscard]] bool sees(double reach) const { return reach <= halo_ || halo_ == bounds_.height; }

    /// Both throw std::logic_error for what lies beyond the halo. The number `bounds.cells()` is in sight.
    void requireInSight(std::span<const Cell> cells) const;
    void requireInSight(double y, double radius) const {
        if (!sees(reachFor(y, radius))) refuseSight();
    }

    /// Shows each item to the ranks but this one that own its line, `lineOf(item)`, or have it in their halo:
    /// `put(item, parcel)` packs it here, and `take(parcel)` unpacks it there.
    template <class Items, class LineOf, class Put, class Take>
    void showToWatchers(const Items& items, const LineOf& lineOf, const Put& put, const Take& take) const {
        Parcels parcels = peers_.parcels();
        for (const auto& item : items) {
            forEachWatcher(static_cast<std::uint32_t>(lineOf(item)), [&](int rank) { put(item, parcels[rank]); });
        }
        peers_.deliver(std::move(parcels), take);
    }

    /// The living rows that are not on this rank's lines, in order.
    [[nodiscard]] std::vector<Row> foreignRows(const Table& table) const;
    /// Every living row that may be in another rank's halo.
    [[nodiscard]] std::vector<Row> rowsNearBorders(const Table& table) const;

    /// Brings a field's halo up to date.
    void fillHalo(Field& field) const;
    void fillAllLines(Field& field) const;
    void releaseForeignLines(Field& field) const;

    // Moving

    [[nodiscard]] Table::Homes homesOf(const Table& table) const;

    /// Call it in each tick, and for tables that are `fresh` from set-up or a snapshot. If it is time, and some rank
    /// has clearly more than its share of the work, it moves the borders and the fields' cells with them, and returns
    /// true. Send the foreign rows home next.
    bool rebalance(const Simulation& simulation, std::span<Table* const> tables, bool fresh);

private:
    template <class Visit>
    void forEachWatcher(std::uint32_t line, const Visit& visit) const {
        // Northwards from its owner and then southwards, as far as any sees it.
        const int owner = ownerOf(line);
        int left = peers_.count();
        for (const int step : {1, peers_.count() - 1}) {
            int rank = step == 1 ? owner : (owner + step) % peers_.count();
            for (; left > 0 && distance(linesOf(rank), line) <= halo_; --left, rank = (rank + step) % peers_.count()) {
                if (rank != peers_.rank()) visit(rank);
            }
        }
    }

    [[nodiscard]] bool isUneven(std::span<Table* const> tables) const;
    void balance(std::span<Table* const> tables, std::span<Field* const> fields);
    /// In lines; 0 for one of them.
    [[nodiscard]] std::uint32_t distance(Lines lines, std::uint32_t line) const;
    [[nodiscard]] std::uint64_t workOfCells(std::uint32_t lines) const;
    /// Gives each rank those of the others' own lines that it `wants`.
    void sendLines(Field& field, const std::function<bool(int, std::uint32_t)>& wants) const;
    [[noreturn]] void refuseSight() const;

    Bounds bounds_;
    Peers peers_;
    std::vector<std::uint32_t> borders_;  ///< Each rank's first line, and then the height.
    std::uint32_t halo_ = 0;              ///< Lines on each side.
};

}  // namespace orrery
