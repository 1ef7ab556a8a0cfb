#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <apollo/bw/data_type.h>
#include <apollo/bw/value.h>

namespace apollo::bw {

template <>
struct Convert<std::string> {
    static std::string fromValue(const Value& value) { return value.bytes(); }
};

template <>
struct Convert<List> {
    static List fromValue(const Value& value) { return value.items(); }
};

template <>
struct Convert<Dict> {
    static Dict fromValue(const Value& value) { return value.entries(); }
};

/// A vector may also be given as a sequence of numbers.
template <class T>
    requires std::same_as<T, Vector2> || std::same_as<T, Vector3> || std::same_as<T, Vector4>
struct Convert<T> {
    static T fromValue(const Value& value) {
        const Value vector = DataType::plain(kPlainKind<T>)->checked(value);
        const std::span<const float> floats = vector.floats();
        if constexpr (std::same_as<T, Vector2>) {
            return {floats[0], floats[1]};
        } else if constexpr (std::same_as<T, Vector3>) {
            return {floats[0], floats[1], floats[2]};
        } else {
            return {floats[0], floats[1], floats[2], floats[3]};
        }
    }
};

template <class T>
    requires std::is_enum_v<T>
struct Convert<T> {
    static Value toValue(T choice) { return static_cast<std::underlying_type_t<T>>(choice); }
    static T fromValue(const Value& value) { return static_cast<T>(value.as<std::underlying_type_t<T>>()); }
};

template <class T>
    requires(!std::same_as<std::vector<T>, List> && !std::same_as<std::vector<T>, Dict>)
struct Convert<std::vector<T>> {
    static Value toValue(const std::vector<T>& items) { return List(items.begin(), items.end()); }
    static std::vector<T> fromValue(const Value& value) {
        std::vector<T> items;
        for (const Value& item : value.items()) items.push_back(item.as<T>());
        return items;
    }
};

template <class T>
struct Convert<std::optional<T>> {
    static Value toValue(const std::optional<T>& maybe) { return maybe ? Value(*maybe) : Value(); }
    static std::optional<T> fromValue(const Value& value) {
        return value.isNone() ? std::nullopt : std::optional(value.as<T>());
    }
};

}  // namespace apollo::bw
