#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <orrery/engine/table.h>
#include <orrery/space/bounds.h>

#include "engine/prefetch.h"

namespace orrery {

/// A table's rows, dealt into bands of consecutive cells. One worker can settle all that happens inside a band's
/// cells, with working space that stays in its cache.
class CellBands {
public:
    static constexpr Cell kCellsPerBand = Cell{1} << 16;

    struct Entry {
        Row row;
        Cell cell;  ///< Counted from the band's first.
    };

    [[nodiscard]] static std::size_t count(const Bounds& bounds) {
        return (bounds.cells() + kCellsPerBand - 1) / kCellsPerBand;
    }

    /// Calls `visit(band, worker)` for every band, on all workers if `rows` rows in all make that worth while.
    template <class Visit>
    static void forEachBand(const Bounds& bounds, std::size_t rows, const Workers& workers, const Visit& visit) {
        constexpr std::size_t kRowsPerGrain = 8192;
        const std::size_t grain = 1 + (count(bounds) * kRowsPerGrain / (rows + 1));
        workers.parallelFor(count(bounds), grain, [&](std::size_t first, std::size_t last, int worker) {
            for (; first < last; ++first) visit(first, worker);
        });
    }

    /// How many cells a band has; the last may have fewer.
    [[nodiscard]] static std::size_t size(const Bounds& bounds) {
        return std::min<std::size_t>(bounds.cells(), kCellsPerBand);
    }

    [[nodiscard]] std::size_t rowsIn(std::size_t band) const {
        std::size_t rows = 0;
        forEachPiece(band, [&](std::span<const Entry> entries) { rows += entries.size(); });
        return rows;
    }

    /// `marks` has a byte for each cell of the band. Zeroes at least those where a row stands.
    void unmark(std::size_t band, std::span<std::uint8_t> marks) const;

    /// Starts to bring into the cache the values of the band's cells where a row stands.
    template <class Value>
    void prefetch(std::size_t band, std::span<const Value> values) const {
        if (rowsIn(band) > values.size_bytes() / 64) return orrery::prefetch(values.data(), values.size());
        forEachPiece(band, [&](std::span<const Entry> entries) {
            for (const Entry& entry : entries) orrery::prefetch(&values[entry.cell]);
        });
    }

    /// Of the living, by the table's float columns "x" and "y".
    void build(const Bounds& bounds, const Table& table, const Workers& workers);

    /// Calls `visit(entries)` for the pieces of a band. They come in no defined order.
    template <class Visit>
    void forEachPiece(std::size_t band, const Visit& visit) const {
        bins_.forEach([&](const std::vector<Bin>& bins) { visit(bins[band].entries()); });
    }

private:
    /// A vector whose push is two instructions shorter, and which grows by less.
    class Bin {
    public:
        void clear() { end_ = storage_.data(); }
        void push(Entry entry) {
            if (end_ == limit_) [[unlikely]]
                grow();
            *end_++ = entry;
        }
        /// Returns `count` more entries, to be filled.
        Entry* extend(std::size_t count) {
            while (std::cmp_less(limit_ - end_, count)) grow();
            return std::exchange(end_, end_ + count);
        }
        [[nodiscard]] std::span<const Entry> entries() const { return {storage_.data(), end_}; }

    private:
        void grow();

        Entry* end_ = nullptr;
        Entry* limit_ = nullptr;
        std::vector<Entry> storage_;
    };

    PerWorker<std::vector<Bin>> bins_;
};

/// Puts the rows of a table with no gaps near those of their neighbours in space, by its float columns "x" and "y".
void sortByPlace(const Bounds& bounds, Table& table, const Workers& workers);

}  // namespace orrery
