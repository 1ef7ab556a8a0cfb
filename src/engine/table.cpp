#include <orrery/engine/table.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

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
    auto column = std::make_unique<AnyColumn>(std::move(name), type, options);
    column->values_.reserve(capacity_ * column->rowBytes());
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

Row Table::extend(std::size_t count) {
    const std::size_t needed = rows_ + count;
    if (needed > capacity_) {
        if (needed > kMaxRows) throw std::length_error(fmt::format("'{}' cannot hold over {} rows", name(), kMaxRows));
        const auto capacity =
            std::clamp<std::size_t>(std::max<std::size_t>(needed, capacity_ * 3ULL / 2), 64, kMaxRows);
        for (const auto& column : columns_) column->values_.reserve(capacity * column->rowBytes());
        capacity_ = static_cast<Row>(capacity);
    }
    added_ += count;
    return std::exchange(rows_, static_cast<Row>(needed));
}

Row Table::add(Id id) {
    const Row row = addUnset({&id, 1});
    for (const auto& column : columns().subspan(1)) std::memset(column->bytes(row), 0, column->rowBytes());
    return row;
}

Row Table::addUnset(std::span<const Id> ids) {
    const Row first = extend(ids.size());
    std::ranges::copy(ids, ids_.data() + first);
    if (index_) {
        for (Row row = first; row < rows_; ++row) index_->insert(ids_[row], row + 1);
    }
    return first;
}

void Table::remove(Row row) {
    if (!alive(row)) return;
    gaps_.push_back(row);
    if (index_) index_->erase(ids_[row]);
    ids_[row] = kNoId;
}

std::vector<Row> Table::rowsById() const {
    std::vector<std::pair<Id, Row>> living;
    living.reserve(count());
    for (Row row = 0; row < rows_; ++row) {
        if (alive(row)) living.emplace_back(ids_[row], row);
    }
    if (order_ == RowOrder::Any) std::ranges::sort(living);
    std::vector<Row> rows(living.size());
    std::ranges::transform(living, rows.begin(), &std::pair<Id, Row>::second);
    return rows;
}

void Table::buildIndex() const {
    IdMap<Row> index;
    for (const Row row : rowsById()) index.insert(ids_[row], row + 1);
    index_ = std::move(index);
}

}  // namespace orrery
