#include "apollo/bw/server/part_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

const orrery::AnyColumn& addColumnFor(const PropertyDef& property, orrery::Table& table) {
    const DataType& type = *property.type;
    const std::string name = "." + property.name;  // So that it can be called "id" or "x".
    if (type.isVector()) return table.addColumn<float>(name, {.width = std::uint32_t(type.floatCount())}).any();
    if (!type.isNumber()) return table.addColumn<std::uint32_t>(name).any();
    return table.addColumn(name, withNumberType(type.kind, []<class T>(T) { return orrery::valueTypeOf<T>(); }), {});
}

}  // namespace

PartTable::PartTable(Realm& realm, const EntityType& type, Side side)
    : realm_(realm),
      type_(type),
      table_(realm.clock.add<orrery::Table>(fmt::format("{}.{}", type.name, nameOf(side)), orrery::RowOrder::Any)) {
    for (const PropertyDef& property : type.properties) {
        columns_.push_back(property.side == side ? &addColumnFor(property, table_) : nullptr);
    }
    if (side != Side::Cell) return;
    places_ = {.type = &type,
               .table = &table_,
               .x = &table_.addColumn<float>("x").any(),
               .z = &table_.addColumn<float>("z").any(),
               .y = table_.addColumn<float>("y"),
               .directions = table_.addColumn<float>("direction", {.width = 3}),
               .spaces = table_.addColumn<SpaceId>("space"),
               .columns = columns_};
}

void PartTable::add(ServerEntity& entity, List values) {
    const orrery::Row row = table_.add(entity.id());
    for (const PropertyDef& property : type_.properties) {
        if (columns_[property.index] == nullptr) continue;
        if (!isOwned(*property.type)) {
            store(row, property, values[property.index]);
            continue;
        }
        if (spare_.empty()) {
            spare_.push_back(owned_.size());
            owned_.emplace_back();
        }
        placeOf(row, property) = spare_.back();
        owned_[spare_.back()] = {std::move(values[property.index])};
        spare_.pop_back();
    }
    entity.type_ = &type_;
    entity.anchor_ = realm_.anchor;
    entity.realm_ = &realm_;
    entity.table_ = this;
    entity.row_ = row;
}

void PartTable::remove(ServerEntity& entity) {
    entity.last_.resize(columns_.size());
    for (const PropertyDef& property : type_.properties) {
        if (columns_[property.index] == nullptr) continue;
        if (isOwned(*property.type)) {
            spare_.push_back(placeOf(entity.row_, property));
            entity.last_[property.index] = std::exchange(owned_[spare_.back()], {}).value;
        } else {
            entity.last_[property.index] = read(entity.row_, property);
        }
    }
    table_.remove(entity.row_);
    gaps_.push_back(entity.row_);
    abandon(entity);
}

void PartTable::abandon(ServerEntity& entity) {
    entity.realm_ = nullptr;
    entity.table_ = nullptr;
    entity.row_ = orrery::kNoRow;
}

void PartTable::commit(const orrery::IdMap<LivePart>& entities, const orrery::Workers& workers) {
    if (gaps_.empty()) return;
    table_.commit(workers);
    for (const orrery::Row filled : gaps_) {
        if (filled < table_.rows()) entities.find(table_.ids()[filled])->entity->row_ = filled;
    }
    gaps_.clear();
}

Value PartTable::read(orrery::Row row, const PropertyDef& property) const {
    const orrery::AnyColumn& column = *columns_[property.index];
    if (property.type->isVector()) return Value::vector(orrery::Column<float>(column).values(row));
    if (!property.type->isNumber()) return owned(row, property);
    return withNumberType(property.type->kind, [&]<class T>(T) { return Value(orrery::Column<T>(column)[row]); });
}

void PartTable::store(orrery::Row row, const PropertyDef& property, const Value& checked) {
    const orrery::AnyColumn& column = *columns_[property.index];
    if (property.type->isVector()) {
        std::ranges::copy(checked.floats(), orrery::Column<float>(column).values(row).begin());
    } else {
        withNumberType(property.type->kind, [&]<class T>(T) { orrery::Column<T>{column}[row] = checked.as<T>(); });
    }
}

bool PartTable::apply(orrery::Row row, const PropertyDef& property, Edit& edit) {
    const DataType& type = *property.type;
    if (isOwned(type)) {
        Owned& own = owned_[placeOf(row, property)];
        return applyEdit(type, own.value, edit, &own.parts);
    }
    if (type.isNumber() && edit.path.empty() && !edit.slice) {
        return withNumberType(type.kind, [&]<class T>(T) {
            const T number = toNumber<T>(edit.value);
            edit.value = number;
            return std::exchange(orrery::Column<T>(*columns_[property.index])[row], number) != number;
        });
    }
    Value value = read(row, property);
    if (!applyEdit(type, value, edit)) return false;
    store(row, property, value);
    return true;
}

}  // namespace apollo::bw
