#include "apollo/bw/server/saved_form.h"

#include <algorithm>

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

/// Gives dicts today's fields. Sets `lostAny` if a saved field is no longer one.
Value adapted(const DataType& type, Value saved, bool& lostAny) {
    if (type.isSequence() && saved.isSequence()) {
        for (Value& item : saved.items()) item = adapted(*type.element, std::move(item), lostAny);
    }
    if (type.kind != TypeKind::FixedDict || saved.kind() != Value::Kind::Dict) return saved;
    Dict entries;
    std::size_t used = 0;
    for (const Field& field : type.fields) {
        const Value* found = field.persistent ? saved.find(field.name) : nullptr;
        used += found == nullptr ? 0 : 1;
        entries.emplace_back(field.name, found ? adapted(*field.type, *found, lostAny) : field.type->defaultValue());
    }
    lostAny = lostAny || used < saved.entries().size();
    return entries;
}

}  // namespace

RecordKey keyFor(const PropertyDef& property, const Value& value) {
    // Any number of entities may have no name yet.
    return {property.name, encodedAny(value), property.unique && value != Value("")};
}

Record recordOf(const EntityType& type, const List& values, Vector3 position, Vector3 direction, const Dict& retired) {
    Record record{.type = type.name};
    ByteWriter out(record.data);
    const auto put = [&](std::string_view name, const Value& value) {
        out.writeString(name);
        out.writeString(encodedAny(value));
    };
    for (const PropertyDef& property : type.properties) {
        if (!property.persistent) continue;
        put(property.name, lastingPartOf(property.type.get(), values[property.index]));
        if (property.indexed) record.keys.push_back(keyFor(property, values[property.index]));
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
        if (property != nullptr && property->persistent) {
            bool lostAny = false;
            loaded.properties.emplace_back(name, adapted(*property->type, saved, lostAny));
            if (lostAny) loaded.retired.emplace_back(name + " (before it lost a field)", std::move(saved));
        } else {
            (name == "position" || name == "direction" ? loaded.properties : loaded.retired)
                .emplace_back(name, std::move(saved));
        }
    }
    return loaded;
}

}  // namespace apollo::bw
