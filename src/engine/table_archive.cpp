#include <orrery/engine/table.h>

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/archive.h>

namespace orrery {
namespace {

bool hasRepeatedId(std::span<const Id> ids) {
    if (ids.empty()) return false;
    const auto [least, most] = std::ranges::minmax(ids);
    if ((most - least) / 256 > ids.size()) {
        std::vector<Id> sorted(ids.begin(), ids.end());
        std::ranges::sort(sorted);
        return std::ranges::adjacent_find(sorted) != sorted.end();
    }
    std::vector<bool> seen(most - least + 1);
    for (const Id id : ids) {
        if (seen[id - least]) return true;
        seen[id - least] = true;
    }
    return false;
}

void checkColumns(const Table& table, const Archive& archive, std::size_t rows) {
    const Archive& values = archive.group("columns");
    for (const std::string& saved : values.names()) {
        if (table.findColumn(saved) == nullptr)
            archive.refuse(fmt::format("the model lacks the saved column '{}'", saved));
    }
    for (const auto& column : table.columns()) {
        const std::string& name = column->name();
        if (!values.has(name)) archive.refuse(fmt::format("the model has a column '{}', which was not saved", name));
        const auto width = archive.group("widths").get<std::uint32_t>(name);
        if (width != column->options().width) {
            archive.refuse(
                fmt::format("the number of '{}' cannot change from {} to {}", name, width, column->options().width));
        }
        if (values.count(name, column->type()) != rows * width) {
            archive.refuse(fmt::format("'{}' has not as many rows as 'id'", name));
        }
    }
}

}  // namespace

void Table::save(Archive& archive) const {
    archive.put("added", peers().sum(added_));
    for (const Toll& toll : tolls_) archive.put("deaths." + toll.cause, peers().sum(toll.count));
    Archive& values = archive.addGroup("columns");
    Archive& widths = archive.addGroup("widths");
    for (const auto& column : columns_) {
        widths.put(column->name(), column->options().width);
        values.lendShare(column->name(), column->type(), {column->bytes(), rows_ * column->rowBytes()}, peers());
    }
}

void Table::load(const Archive& archive) {
    const Archive& values = archive.group("columns");
    const std::size_t savedRows = values.count("id", valueTypeOf<Id>());
    checkColumns(*this, archive, savedRows);
    // Each rank takes some rows. It is for the model to send them on to where they belong.
    const auto [first, last] = peers().shareOf(savedRows);
    std::vector<Id> ids(last - first);
    values.fillShare("id", valueTypeOf<Id>(), first * sizeof(Id), std::as_writable_bytes(std::span(ids)));
    std::vector<Id> living = ids;
    std::erase(living, kNoId);
    if (hasRepeatedId(living)) archive.refuse("an id is there twice");
    const auto added = archive.get<std::uint64_t>("added");
    if (added < living.size() || ids.size() > kMaxRows) archive.refuse("there are too many rows");

    index_.reset();
    for (Row row = 0; row < rows_; ++row) remove(row);
    commit(Workers(1));
    addUnset(ids);
    added_ = peers().leads() ? added : 0;
    for (Toll& toll : tolls_) {
        const std::string key = "deaths." + toll.cause;
        toll.count = archive.has(key) && peers().leads() ? archive.get<std::uint64_t>(key) : 0;
    }
    for (Row row = 0; row < rows_; ++row) {
        if (alive(row)) continue;
        ids_[row] = ~kNoId;
        remove(row);
    }
    for (const auto& column : columns().subspan(1)) {
        const std::size_t bytes = column->rowBytes();
        values.fillShare(column->name(), column->type(), first * bytes, {column->bytes(), rows_ * bytes});
    }
    // Several ranks save their rows one rank after another.
    if (order_ == RowOrder::ById && !std::ranges::is_sorted(living)) sortById(Workers(1));
    // The model may have been built with narrower bounds than the saved one.
    for (const NamedValue& value : namedValues_) {
        for (Row row = 0; row < rows_; ++row) value.of(row) = std::max(value.min, std::min(value.of(row), value.max));
    }
}

}  // namespace orrery
