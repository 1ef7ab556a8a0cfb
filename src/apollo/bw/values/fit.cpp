#include "apollo/bw/values/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::bw {
namespace {

[[noreturn]] void refuseFields(const DataType& type, const Value& value) {
    for (const Field& field : type.fields) {
        if (value.find(field.name) == nullptr) {
            throw GameError(Fault::Type, fmt::format("the field '{}' is missing from {}", field.name, value.show()));
        }
    }
    for (const auto& [key, unused] : value.entries()) {
        if (std::ranges::none_of(type.fields, [&](const Field& field) { return key == Value(field.name); })) {
            throw GameError(Fault::Type, fmt::format("there is no field {}", key.show()));
        }
    }
    throw GameError(Fault::Type, fmt::format("{} has a field twice", value.show()));
}

void checkAny(const Value& value, std::size_t depth, Budget& budget) {
    if (value.isSequence()) {
        budget.spend(value.items().size());
        for (const Value& item : value.items()) checkAny(item, Budget::below(depth), budget);
    } else if (value.kind() == Value::Kind::Dict) {
        budget.spend(2 * value.entries().size());
        for (const auto& [key, entry] : value.entries()) {
            checkAny(key, Budget::below(depth), budget);
            checkAny(entry, Budget::below(depth), budget);
        }
    } else if (value.kind() == Value::Kind::Text) {
        static_cast<void>(bytesFor(TypeKind::Unicode, value));
    } else if (value.kind() == Value::Kind::Blob || value.kind() == Value::Kind::Pickle) {
        checkLength(value.bytes());
    }
}

Value checkedPart(const DataType& type, const Value& value, std::size_t depth, Budget& budget);

Value checkedItems(const DataType& type, const Value& value, std::size_t depth, Budget& budget) {
    const List& given = itemsFor(type, value);
    budget.spend(given.size());
    List items;
    items.reserve(given.size());
    within([&] { return fmt::format("item {}", items.size()); },
           [&] {
               for (const Value& item : given) {
                   items.push_back(checkedPart(*type.element, item, Budget::below(depth), budget));
               }
           });
    return type.kind == TypeKind::Array ? Value(std::move(items)) : Value::tuple(std::move(items));
}

Value checkedFields(const DataType& type, const Value& value, std::size_t depth, Budget& budget) {
    if (type.allowNone && value.isNone()) return {};
    budget.spend(2 * type.fields.size());
    Dict entries;
    entries.reserve(type.fields.size());
    for (const Field& field : type.fields) {
        const Value& given = fieldOf(type, value, entries.size());
        within(
            [&] { return field.name; },
            [&] { entries.emplace_back(field.name, checkedPart(*field.type, given, Budget::below(depth), budget)); });
    }
    return entries;
}

Value checkedPart(const DataType& type, const Value& value, std::size_t depth, Budget& budget) {
    if (type.isNumber()) return withNumberType(type.kind, [&]<class T>(T) { return Value(toNumber<T>(value)); });
    if (type.isVector()) return toVector(type, value);
    switch (type.kind) {
        case TypeKind::Array:
        case TypeKind::Tuple: return checkedItems(type, value, depth, budget);
        case TypeKind::FixedDict: return checkedFields(type, value, depth, budget);
        case TypeKind::Python:
        case TypeKind::PyDict:
        case TypeKind::PyList:
        case TypeKind::PyTuple:
            checkPythonKind(type.kind, value);
            checkAny(value, depth, budget);
            return value;
        case TypeKind::Mailbox: return value.isNone() ? Value() : Value(value.address());
        default: return stringOf(type.kind, bytesFor(type.kind, value));
    }
}

}  // namespace

void Budget::spend(std::size_t parts) {
    if (parts > left_) throw GameError(Fault::Limit, fmt::format("a value may have at most {} parts", kMaxParts));
    left_ -= parts;
}

std::size_t Budget::below(std::size_t depth) {
    if (depth >= kMaxDepth) throw GameError(Fault::Limit, fmt::format("a value may nest at most {} deep", kMaxDepth));
    return depth + 1;
}

float toFloat(const Value& value) {
    const double number = value.number();
    if (std::isfinite(number) && std::abs(number) > std::numeric_limits<float>::max()) {
        throw GameError(Fault::Value, fmt::format("{} is too large for a FLOAT32", value.show()));
    }
    return static_cast<float>(number);
}

Value toVector(const DataType& type, const Value& value) {
    const std::size_t count = type.floatCount();
    if (value.isVector() && value.floats().size() == count) return value;
    if (!value.isSequence() || value.items().size() != count) value.refuse(fmt::format("{} numbers", count));
    std::array<float, 4> floats{};
    std::ranges::transform(value.items(), floats.begin(), toFloat);
    return Value::vector(std::span(floats).first(count));
}

void checkLength(std::string_view bytes) {
    if (bytes.size() > kMaxStringBytes) {
        throw GameError(Fault::Limit, fmt::format("a string may have {} bytes, not {}", kMaxStringBytes, bytes.size()));
    }
}

const std::string& bytesFor(TypeKind kind, const Value& value) {
    if (value.kind() == Value::Kind::Pickle) value.refuse("a string");
    const std::string& bytes = value.bytes();
    checkLength(bytes);
    if ((kind == TypeKind::Unicode || kind == TypeKind::UdoRef) && !isUtf8(bytes)) {
        throw GameError(Fault::Value, fmt::format("{} is not UTF-8", value.show()));
    }
    return bytes;
}

Value stringOf(TypeKind kind, std::string bytes) {
    const bool isBlob =
        kind == TypeKind::Blob || kind == TypeKind::UserType || (kind == TypeKind::String && !isUtf8(bytes));
    return isBlob ? Value::blob(std::move(bytes)) : Value(std::move(bytes));
}

const List& itemsFor(const DataType& type, const Value& value) {
    const List& items = value.items();
    if (type.size != 0 && items.size() != type.size) {
        throw GameError(Fault::Value, fmt::format("expected {} items, not {}", type.size, items.size()));
    }
    return items;
}

const Value& fieldOf(const DataType& type, const Value& value, std::size_t field) {
    const Dict& entries = value.entries();
    if (entries.size() != type.fields.size()) refuseFields(type, value);
    const std::string& name = type.fields[field].name;
    const auto& [key, inPlace] = entries[field];
    const Value* found = key.kind() == Value::Kind::Text && key.bytes() == name ? &inPlace : value.find(name);
    if (found == nullptr) refuseFields(type, value);
    return *found;
}

void checkPythonKind(TypeKind kind, const Value& value) {
    if (kind == TypeKind::PyDict && value.kind() != Value::Kind::Dict) value.refuse("a dict");
    if (kind == TypeKind::PyList && value.kind() != Value::Kind::List) value.refuse("a list");
    if (kind == TypeKind::PyTuple && value.kind() != Value::Kind::Tuple) value.refuse("a tuple");
}

Value checkedAtDepth(const DataType& type, const Value& value, std::size_t depth) {
    Budget budget;
    return checkedPart(type, value, depth, budget);
}

}  // namespace apollo::bw
