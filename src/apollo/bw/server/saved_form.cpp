#include "apollo/bw/server/saved_form.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include <apollo/bw/codec.h>

namespace apollo::bw {
namespace {

/// Without the fields that are not persistent, and with None for mailboxes, whose ids mean nothing after a restart.
/// `type` is null inside a PYTHON value.
Value lastingPartOf(const DataType* type, Value value) {
    if (value.kind() == Value::Kind::Mailbox) return {};
    if (value.isSequence()) {
        for (Value& item : value.items()) item = lastingPartOf(type ? type->element.get() : nullptr, std::move(item));
    }
    if (value.kind() != Value::Kind::Dict) return value;
    const bool isFixed = type != nullptr && type->kind == TypeKind::FixedDict;
    Dict kept;
    for (std::size_t at = 0; at < value.entries().size(); ++at) {
        auto& [key, entry] = value.entries()[at];
        if (isFixed && !type->fields[at].persistent) continue;
        kept.emplace_back(lastingPartOf(nullptr, std::move(key)),
                          lastingPartOf(isFixed ? type->fields[at].type.get() : nullptr, std::move(entry)));
    }
    return kept;
}

/// Whether lastingPartOf() would leave it as it is.
bool lastsWhole(const DataType* type, const Value& value) {
    if (value.isSequence()) {
        const DataType* element = type != nullptr ? type->element.get() : nullptr;
        return std::ranges::all_of(value.items(), [&](const Value& item) { return lastsWhole(element, item); });
    }
    if (value.kind() != Value::Kind::Dict) return value.kind() != Value::Kind::Mailbox;
    const Field* field = type != nullptr && type->kind == TypeKind::FixedDict ? type->fields.data() : nullptr;
    return std::ranges::all_of(value.entries(), [&](const auto& entry) {
        if (field == nullptr) return lastsWhole(nullptr, entry.first) && lastsWhole(nullptr, entry.second);
        const Field& own = *field++;
        return own.persistent && lastsWhole(own.type.get(), entry.second);
    });
}

/// The names of the fields in which a saved value differs from its type.
struct Drift {
    std::set<std::string> lost;
    std::set<std::string> gained;
};

/// Gives dicts today's fields.
Value adapted(const DataType& type, Value saved, Drift& drift) {
    if (type.isSequence() && saved.isSequence()) {
        for (Value& item : saved.items()) item = adapted(*type.element, std::move(item), drift);
    }
    if (type.kind != TypeKind::FixedDict || saved.kind() != Value::Kind::Dict) return saved;
    Dict entries;
    for (const Field& field : type.fields) {
        const Value* found = field.persistent ? saved.find(field.name) : nullptr;
        if (field.persistent && found == nullptr) drift.gained.insert(field.name);
        entries.emplace_back(field.name, found ? adapted(*field.type, *found, drift) : field.type->defaultValue());
    }
    for (const auto& entry : saved.entries()) {
        const Value& key = entry.first;
        const std::string name = key.kind() == Value::Kind::Text ? std::string(key.bytes()) : key.show();
        const auto field = std::ranges::find(type.fields, name, &Field::name);
        if (field == type.fields.end() || !field->persistent) drift.lost.insert(name);
    }
    return entries;
}

/// Adds to `value` the fields that only `earlier` has. False, with `value` half done, if they differ in anything else:
/// a field of what was once there may then not belong to what is there now.
bool rejoin(const DataType& type, Value& value, const Value& earlier) {
    if (type.isSequence() && value.isSequence() && earlier.isSequence()) {
        if (value.items().size() != earlier.items().size()) return false;
        for (std::size_t at = 0; at < earlier.items().size(); ++at) {
            if (!rejoin(*type.element, value.items()[at], earlier.items()[at])) return false;
        }
        return true;
    }
    if (type.kind != TypeKind::FixedDict || value.kind() != Value::Kind::Dict || earlier.kind() != Value::Kind::Dict) {
        return value == earlier;
    }
    for (const auto& [key, old] : earlier.entries()) {
        const auto entry = std::ranges::find(value.entries(), key, &Dict::value_type::first);
        if (entry == value.entries().end()) {
            value.entries().emplace_back(key, old);
            continue;
        }
        if (key.kind() != Value::Kind::Text) return false;
        const auto field = std::ranges::find(type.fields, key.bytes(), &Field::name);
        if (field == type.fields.end() ? entry->second != old : !rejoin(*field->type, entry->second, old)) return false;
    }
    return true;
}

/// Fits a saved value to its property, with the fields that can come back, and sets aside what it would lose.
void refit(const PropertyDef& property, Value& value, Loaded& loaded) {
    Drift asSaved;
    Value fitted = adapted(*property.type, value, asSaved);
    if (asSaved.lost.empty() && asSaved.gained.empty()) {
        value = std::move(fitted);
        return;
    }
    const std::string aside = property.name + " (before it lost a field)";
    const Value key(aside);
    bool isAnyLeft = false;
    for (std::size_t at = loaded.retired.size(); at-- > 0;) {
        if (loaded.retired[at].first != key) continue;
        if (Value whole = value; rejoin(*property.type, whole, loaded.retired[at].second)) {
            value = std::move(whole);
            loaded.retired.erase(loaded.retired.begin() + static_cast<std::ptrdiff_t>(at));
        } else {
            isAnyLeft = true;
        }
    }
    Drift drift;
    fitted = adapted(*property.type, value, drift);
    if (!asSaved.lost.empty()) {
        loaded.notices.push_back(fmt::format("'{}' no longer has the field '{}'; its value is set aside as '{}'",
                                             property.name, fmt::join(asSaved.lost, "', '"), aside));
    }
    if (isAnyLeft && !drift.gained.empty()) {
        loaded.notices.push_back(
            fmt::format("the field '{}' of '{}' starts from its default, since the value has changed since '{}' was "
                        "set aside",
                        fmt::join(drift.gained, "', '"), property.name, aside));
    }
    if (!drift.lost.empty()) loaded.retired.emplace_back(key, std::move(value));
    value = std::move(fitted);
}

}  // namespace

RecordKey keyFor(const PropertyDef& property, const Value& value) {
    // Any number of entities may have no name yet.
    return {property.name, encodedAny(value), property.unique && value != Value("")};
}

Record recordOf(const EntityType& type, const PropertyReader& read, Vector3 position, Vector3 direction,
                const Dict& retired) {
    Record record{.type = type.name};
    ByteWriter out(record.data);
    std::string bytes;
    const auto put = [&](std::string_view name, const Value& value) {
        bytes.clear();
        ByteWriter inner(bytes);
        encodeAny(value, inner);
        // A database would refuse the whole transaction, and so every other entity too.
        constexpr std::size_t kMaxRecordBytes = std::size_t{256} << 20;
        if (record.data.size() + bytes.size() > kMaxRecordBytes) {
            throw GameError(Fault::Limit,
                            fmt::format("{}.{}: a saved entity may have {} bytes", type.name, name, kMaxRecordBytes));
        }
        out.writeString(name);
        out.writeString(bytes);
    };
    for (const PropertyDef& property : type.properties) {
        if (!property.persistent) continue;
        Value room;
        const Value& value = read(property, room);
        const DataType* own = property.type.get();
        lastsWhole(own, value) ? put(property.name, value) : put(property.name, lastingPartOf(own, value));
        if (property.indexed) record.keys.push_back(keyFor(property, value));
    }
    put("position", position);
    put("direction", direction);
    for (const auto& [name, value] : retired) put(name.bytes(), value);
    return record;
}

Loaded readRecord(const EntityType& type, std::string_view data) {
    Loaded loaded;
    for (ByteReader in(data); !in.atEnd();) {
        const std::string name(in.readString());
        ByteReader bytes(in.readString());
        Value saved = decodeAny(bytes);
        const PropertyDef* property = type.findProperty(name);
        const bool hasPlace =
            (property != nullptr && property->persistent) || name == "position" || name == "direction";
        (hasPlace ? loaded.properties : loaded.retired).emplace_back(name, std::move(saved));
    }
    for (auto& [name, value] : loaded.properties) {
        if (const PropertyDef* property = type.findProperty(name.bytes())) refit(*property, value, loaded);
    }
    return loaded;
}

}  // namespace apollo::bw
