#include <string>

#include "client/c_handles.h"

using orrery::client::Value;
namespace c = orrery::client::c;

orrery_kind orrery_value_kind(const orrery_value* value) {
    const Value* held = c::behind(value);
    if (held == nullptr) return ORRERY_NONE;
    if (held->isWhole()) return ORRERY_INT;
    if (held->isVector()) return ORRERY_VECTOR;
    if (held->isSequence()) return ORRERY_LIST;
    switch (held->kind()) {
        case Value::Kind::Float: return ORRERY_FLOAT;
        case Value::Kind::Text: return ORRERY_TEXT;
        case Value::Kind::Blob: return ORRERY_BLOB;
        case Value::Kind::Dict: return ORRERY_DICT;
        default: return ORRERY_NONE;
    }
}

int64_t orrery_value_int(const orrery_value* value) {
    if (orrery_value_kind(value) != ORRERY_INT) return 0;
    const Value& held = *c::behind(value);
    return held.kind() == Value::Kind::UInt ? static_cast<int64_t>(held.as<uint64_t>()) : held.as<int64_t>();
}

double orrery_value_float(const orrery_value* value) {
    return value != nullptr && c::behind(value)->isNumber() ? c::behind(value)->number() : 0;
}

const char* orrery_value_bytes(const orrery_value* value) {
    const orrery_kind kind = orrery_value_kind(value);
    return kind == ORRERY_TEXT || kind == ORRERY_BLOB ? c::behind(value)->bytes().c_str() : nullptr;
}

const float* orrery_value_floats(const orrery_value* value) {
    return orrery_value_kind(value) == ORRERY_VECTOR ? c::behind(value)->floats().data() : nullptr;
}

size_t orrery_value_size(const orrery_value* value) {
    switch (orrery_value_kind(value)) {
        case ORRERY_TEXT:
        case ORRERY_BLOB: return c::behind(value)->bytes().size();
        case ORRERY_VECTOR: return c::behind(value)->floats().size();
        case ORRERY_LIST: return c::behind(value)->items().size();
        case ORRERY_DICT: return c::behind(value)->entries().size();
        default: return 0;
    }
}

const orrery_value* orrery_value_item(const orrery_value* value, size_t index) {
    if (index >= orrery_value_size(value)) return nullptr;
    if (orrery_value_kind(value) == ORRERY_LIST) return c::lend(&c::behind(value)->items()[index]);
    return orrery_value_kind(value) == ORRERY_DICT ? c::lend(&c::behind(value)->entries()[index].second) : nullptr;
}

const orrery_value* orrery_value_key(const orrery_value* value, size_t index) {
    const bool isThere = orrery_value_kind(value) == ORRERY_DICT && index < orrery_value_size(value);
    return isThere ? c::lend(&c::behind(value)->entries()[index].first) : nullptr;
}

const orrery_value* orrery_value_field(const orrery_value* value, const char* name) {
    return orrery_value_kind(value) == ORRERY_DICT ? c::lend(c::behind(value)->find(name)) : nullptr;
}

orrery_value* orrery_new_none() { return c::give({}); }
orrery_value* orrery_new_int(int64_t number) { return c::give(number); }
orrery_value* orrery_new_uint(uint64_t number) { return c::give(number); }
orrery_value* orrery_new_float(double number) { return c::give(number); }
orrery_value* orrery_new_text(const char* text) { return c::give(text); }

orrery_value* orrery_new_blob(const void* bytes, size_t size) {
    return c::give(Value::blob(std::string(std::string_view(static_cast<const char*>(bytes), size))));
}

orrery_value* orrery_new_list(size_t count, orrery_value* const* items) {
    orrery::client::List list;
    for (orrery_value* item : std::span(items, count)) list.push_back(c::take(item));
    return c::give(std::move(list));
}

orrery_value* orrery_new_dict(size_t count, orrery_value* const* parts) {
    orrery::client::Dict dict;
    for (size_t entry = 0; entry < count; ++entry)
        dict.emplace_back(c::take(parts[2 * entry]), c::take(parts[(2 * entry) + 1]));
    return c::give(std::move(dict));
}

void orrery_value_free(orrery_value* value) { c::take(value); }
