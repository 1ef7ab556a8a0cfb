#include <orrery/engine/table.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "engine/bucket_sort.h"
#include "engine/compaction.h"

namespace orrery {

Table::Table(std::string name, RowOrder order) : Part(std::move(name)), order_(order) { ids_ = addColumn<Id>("id"); }

const AnyColumn& Table::addColumn(std::string name, ValueType type, ColumnOptions options) {
    if (findColumn(name) != nullptr) {
        throw std::invalid_argument(fmt::format("'{}' already has a column '{}'", this->name(), name));
    }
    if (options.width == 0 || (options.account && (type != valueTypeOf<Energy>() || options.width != 1))) {
        throw std::invalid_argument(
            fmt::format("column '{}' needs at least one value a row, and as an account exactly one Energy", name));
    }
    auto column = std::make_unique<AnyColumn>(std::move(name), type, std::move(options));
    column->values_.reserve((capacity_ + kMarkedRows) * column->rowBytes());
    return *columns_.emplace_back(std::move(column));
}

const AnyColumn* Table::findColumn(std::string_view name) const {
    const auto found = std::ranges::find(columns_, name, &AnyColumn::name);
    return found == columns_.end() ? nullptr : found->get();
}

const AnyColumn& Table::column(std::string_view name, ValueType type) const {
    const AnyColumn* found = findColumn(name);
    if (found == nullptr) throw std::invalid_argument(fmt::format("'{}' has no column '{}'", this->name(), name));
    if (found->type() != type) {
        throw std::invalid_argument(fmt::format("column '{}' of '{}' holds another type", name, this->name()));
    }
    return *found;
}

void Table::nameValue(NamedValue value) {
    if (findColumn(value.name) != nullptr || std::ranges::count(namedValues_, value.name, &NamedValue::name) != 0) {
        throw std::invalid_argument(fmt::format("'{}' already has a column or value '{}'", name(), value.name));
    }
    namedValues_.push_back(std::move(value));
}

Cause Table::addCause(std::string cause) {
    constexpr std::size_t kMaxCauses = 255;
    if (tolls_.size() == kMaxCauses || std::ranges::count(tolls_, cause, &Toll::cause) != 0) {
        throw std::invalid_argument(
            fmt::format("'{}' already has the cause '{}', or {} others", name(), cause, kMaxCauses));
    }
    tolls_.push_back({std::move(cause)});
    return static_cast<Cause>(tolls_.size());
}

void Table::tellAdded(Id id, Parents parents) {
    if (counts_ > 0) observer_->added(*this, {&id, 1}, {&parents, 1});
}

void Table::tellCopied(Id id, Row original) {
    tellAdded(id, {alive(original) ? ids_[original] : departed_.reserve(capacity_)[original]});
}

void Table::tellRemoving(Row row, Cause cause) {
    departed_.reserve(capacity_)[row] = ids_[row];
    if (counts_ > 0) observer_->removing(*this, row, cause);
}

void Table::grow(std::size_t needed) {
    if (needed > kMaxRows) throw std::length_error(fmt::format("'{}' cannot hold over {} rows", name(), kMaxRows));
    const auto capacity = std::clamp<std::size_t>(
        std::max<std::size_t>(needed, capacity_ + std::max(capacity_ / 2, std::min<Row>(capacity_, 2048))), 64,
        kMaxRows);
    gaps_.reserve(capacity + 1);
    for (const auto& column : columns_) {
        column->values_.reserve((capacity + kMarkedRows) * column->rowBytes());
        if (onGrowth_) onGrowth_();  // At once, because the next column may not get its memory.
    }
    capacity_ = static_cast<Row>(capacity);
}

Row Table::addUnset(std::span<const Id> ids, std::span<const Parents> parents) {
    makeRoom(ids.size());
    if (observer_ != nullptr && counts_ > 0) observer_->added(*this, ids, parents);
    std::ranges::copy(ids, ids_.data() + rows_);
    return enrol(ids.size());
}

Row Table::addCopies(Id firstId, std::span<const Row> rows) {
    makeRoom(rows.size());
    const Row first = rows_;
    for (const auto& column : columns().subspan(1)) {
        column->withRowBytes([rows, from = column->bytes(), to = column->bytes(first)](auto size) {
            for (std::size_t i = 0; i < rows.size(); ++i) std::memcpy(to + (i * size), from + (rows[i] * size), size);
        });
    }
    std::iota(ids_.data() + first, ids_.data() + first + rows.size(), firstId);
    for (std::size_t i = 0; observer_ != nullptr && i < rows.size(); ++i) tellCopied(firstId + i, rows[i]);
    return enrol(rows.size());
}

/// Makes rows of the ids that have been written past the last.
Row Table::enrol(std::size_t count) {
    added_ += count * counts_;
    const Row first = rows_;
    const auto last = static_cast<Row>(first + count);
    for (; index_ && rows_ < last; ++rows_) index(ids_[rows_], rows_);
    rows_ = last;
    return first;
}

std::vector<Row> Table::rowsById() const {
    std::vector<Row> rows(rows_);
    std::iota(rows.begin(), rows.end(), 0);
    if (gapCount_ > 0) std::erase_if(rows, [this](Row row) { return !alive(row); });
    const auto idOf = [ids = ids_.data()](Row row) { return ids[row]; };
    if (std::ranges::is_sorted(rows, {}, idOf)) return rows;

    // A radix sort, with digits that are about as many as the rows and stay in the cache.
    const auto [oldest, newest] = std::ranges::minmax(rows, {}, idOf);
    const Id least = idOf(oldest);
    const int bits = static_cast<int>(std::bit_width(idOf(newest) - least));
    const int passes = 1 + ((bits - 1) / std::clamp<int>(std::bit_width(rows.size()), 6, 13));
    const int digit = 1 + ((bits - 1) / passes);
    const Id digits = Id{1} << digit;
    for (int shift = 0; shift < bits; shift += digit) {
        sortIntoBuckets(rows, digits, [&](Row row) { return ((idOf(row) - least) >> shift) & (digits - 1); });
    }
    return rows;
}

void Table::buildIndex() const { index_.emplace(ids()); }

}  // namespace orrery
