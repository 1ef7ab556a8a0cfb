// How a table's rows change places.

#include <orrery/engine/table.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <numeric>

#include "engine/compaction.h"

namespace orrery {
namespace {

constexpr Row kRowsAtOnce = 16384;

void prefetchRow(const std::byte* row, std::size_t bytes) {
    for (std::size_t offset = 0; offset < bytes; offset += 64) __builtin_prefetch(row + offset);
    __builtin_prefetch(row + bytes - 1);
}

/// A permutation as one walk through its cycles: each row of the walk takes the contents of the next, and the last of
/// a cycle those of its first. With the walk known, rows can be fetched ahead and stretches given to workers.
class Cycles {
public:
    explicit Cycles(std::span<Row> order) {
        walk_.reserve(order.size());
        for (Row start = 0; start < order.size(); ++start) {
            if (order[start] == start) continue;
            std::size_t begin = walk_.size();
            for (Row row = start; order[row] != row; row = std::exchange(order[row], row)) {
                if (walk_.size() - begin == kStretch) {
                    stretches_.push_back({.begin = begin, .end = walk_.size(), .lastSource = row});
                    begin = walk_.size();
                }
                walk_.push_back(row);
            }
            stretches_.push_back({.begin = begin, .end = walk_.size(), .lastSource = start});
        }
    }

    /// In place, because a second copy of a wide column would nearly double the table.
    void apply(const AnyColumn& column, const Workers& workers) const {
        const std::size_t bytes = column.rowBytes();
        std::vector<std::byte> saved(stretches_.size() * bytes);
        for (std::size_t i = 0; i < stretches_.size(); ++i) {
            std::memcpy(&saved[i * bytes], column.bytes(stretches_[i].lastSource), bytes);
        }
        workers.parallelFor(stretches_.size(), 2, [&](std::size_t first, std::size_t last, int) {
            for (std::size_t i = first; i < last; ++i) shift(column, stretches_[i], &saved[i * bytes]);
        });
    }

private:
    static constexpr std::size_t kStretch = 2048;
    static constexpr std::size_t kFetchAhead = 8;

    struct Stretch {
        std::size_t begin;
        std::size_t end;
        Row lastSource;
    };

    void shift(const AnyColumn& column, const Stretch& stretch, const std::byte* last) const {
        const std::size_t bytes = column.rowBytes();
        for (std::size_t at = stretch.begin; at + 1 < stretch.end; ++at) {
            if (at + kFetchAhead < stretch.end) prefetchRow(column.bytes(walk_[at + kFetchAhead]), bytes);
            std::memcpy(column.bytes(walk_[at]), column.bytes(walk_[at + 1]), bytes);
        }
        std::memcpy(column.bytes(walk_[stretch.end - 1]), last, bytes);
    }

    std::vector<Row> walk_;
    std::vector<Stretch> stretches_;
};

/// Moves each of the `late` rows, which are the column's last, to before the row that is now at its place.
void mergeIn(const AnyColumn& column, std::span<const Row> late, std::span<const Row> places) {
    const std::size_t bytes = column.rowBytes();
    std::vector<std::byte> saved(late.size() * bytes);
    Row end = std::ranges::min(late);
    for (std::size_t i = 0; i < late.size(); ++i) std::memcpy(&saved[i * bytes], column.bytes(late[i]), bytes);
    for (auto i = static_cast<Row>(late.size()); i-- > 0; end = places[i]) {
        std::memmove(column.bytes(places[i] + i + 1), column.bytes(places[i]), (end - places[i]) * bytes);
        std::memcpy(column.bytes(places[i] + i), &saved[i * bytes], bytes);
    }
}

}  // namespace

void Table::reindex(Row row) {
    if (index_) index_->move(ids_[row], row);
}

void Table::commit(const Workers& workers) {
    if (gapCount_ == 0) return;
    if (order_ == RowOrder::ById) {
        closeGapsInOrder();
    } else {
        fillGapsFromEnd(workers);
    }
    everUsed_ = std::max<Row>(everUsed_, rows_ + kMarkedRows);
    rows_ = count();
    gapCount_ = 0;
    if (index_ && index_->tooLargeFor(rows_)) buildIndex();
}

void Table::closeGapsInOrder() {
    const Row first = std::ranges::min(gaps());
    const Row later = rows_ - first;
    std::uint8_t* living = livingBits_.reserve((later / kMarkedRows) + 1);
    markLiving({ids_.data() + first, later}, living);
    for (const auto& column : columns_) keepMarked(column->bytes(first), column->rowBytes(), later, living);
    if (!index_) return;
    for (Row row = first; row < count(); ++row) reindex(row);
}

void Table::fillGapsFromEnd(const Workers& workers) {
    const Row kept = count();
    std::ranges::partition(gaps(), [kept](Row gap) { return gap < kept; });
    fillers_.clear();
    for (Row row = kept; row < rows_; ++row) {
        if (alive(row)) fillers_.push_back(row);
    }
    workers.parallelFor(fillers_.size(), 512, [&](std::size_t first, std::size_t last, int) {
        for (const auto& column : columns_) {
            std::byte* values = column->bytes();
            column->withRowBytes([&](auto bytes) {
                for (std::size_t i = first; i < last; ++i) {
                    if (bytes > 64 && i + 4 < last) prefetchRow(values + (gaps_[i + 4] * bytes), bytes);
                    std::memcpy(values + (gaps_[i] * bytes), values + (fillers_[i] * bytes), bytes);
                }
            });
        }
    });
    for (std::size_t i = 0; i < fillers_.size(); ++i) reindex(gaps_[i]);
}

void Table::sortById(const Workers& workers) {
    commit(workers);
    const auto sorted = static_cast<Row>(std::ranges::is_sorted_until(ids()) - ids().begin());
    if (sorted == rows_) return;
    std::vector<Row> late(rows_ - sorted);
    std::iota(late.begin(), late.end(), sorted);
    std::ranges::sort(late, {}, [this](Row row) { return ids_[row]; });
    // For each of those, how many of the sorted rows come before it.
    std::vector<Row> places;
    places.reserve(late.size());
    for (Row place = 0; const Row row : late) {
        while (place < sorted && ids_[place] < ids_[row]) ++place;
        places.push_back(place);
    }
    workers.parallelFor(columns_.size(), 1 + (kRowsAtOnce / rows_), [&](std::size_t first, std::size_t last, int) {
        for (std::size_t i = first; i < last; ++i) mergeIn(*columns_[i], late, places);
    });
    for (Row row = places.front(); row < rows_; ++row) reindex(row);
}

void Table::reorder(std::span<Row> order, const Workers& workers) {
    assert(gapCount_ == 0 && order.size() == rows_);
    const auto narrow = [](const auto& column) { return column->rowBytes() <= sizeof(Id); };
    {
        Bytes copy;
        copy.reserve(rows_ * sizeof(Id));
        for (const auto& column : columns_) {
            if (!narrow(column)) continue;
            std::byte* values = column->bytes();
            column->withRowBytes([&](auto bytes) {
                workers.parallelFor(rows_, kRowsAtOnce, [&](std::size_t first, std::size_t last, int) {
                    std::memcpy(copy.data() + (first * bytes), values + (first * bytes), (last - first) * bytes);
                });
                workers.parallelFor(rows_, kRowsAtOnce, [&](std::size_t first, std::size_t last, int) {
                    const std::byte* source = copy.data();
                    for (std::size_t row = first; row < last; ++row) {
                        std::memcpy(values + (row * bytes), source + (order[row] * bytes), bytes);
                    }
                });
            });
        }
    }
    if (!std::ranges::all_of(columns_, narrow)) {
        const Cycles cycles(order);
        for (const auto& column : columns_) {
            if (!narrow(column)) cycles.apply(*column, workers);
        }
    }
    for (Row row = 0; row < rows_; ++row) reindex(row);
}

}  // namespace orrery
