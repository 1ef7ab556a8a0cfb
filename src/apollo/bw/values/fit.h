#pragma once

#include <cstddef>
#include <string>

#include <apollo/bw/data_type.h>

/// What checking and encoding share: whether one level of a value fits its type.
namespace apollo::bw {

/// Runs `work`, and puts `place()` before the message of a GameError that it throws.
template <class Place, class Work>
decltype(auto) within(const Place& place, const Work& work) {
    try {
        return work();
    } catch (const GameError& error) {
        throw GameError(error.fault(), std::string(place()) + ": " + error.what());
    }
}

/// Holds a walk through a value to kMaxParts and kMaxDepth.
class Budget {
public:
    void spend(std::size_t parts);
    /// Returns the depth of a container's contents.
    [[nodiscard]] static std::size_t below(std::size_t depth);

private:
    std::size_t left_ = kMaxParts;
};

[[nodiscard]] float toFloat(const Value& value);

template <class Number>
[[nodiscard]] Number toNumber(const Value& value) {
    if constexpr (std::same_as<Number, float>) {
        return toFloat(value);
    } else {
        return value.as<Number>();
    }
}

[[nodiscard]] Value toVector(const DataType& type, const Value& value);
void checkLength(std::string_view bytes);
/// For the kinds that are strings of bytes.
[[nodiscard]] const std::string& bytesFor(TypeKind kind, const Value& value);
[[nodiscard]] Value stringOf(TypeKind kind, std::string bytes);
[[nodiscard]] const List& itemsFor(const DataType& type, const Value& value);
/// Of a dict that has exactly the type's fields, in any order.
[[nodiscard]] const Value& fieldOf(const DataType& type, const Value& value, std::size_t field);
/// PY_DICT, PY_LIST and PY_TUPLE take only their own kind.
void checkPythonKind(TypeKind kind, const Value& value);

/// DataType::checked() for a value that lies so deep within another.
[[nodiscard]] Value checkedAtDepth(const DataType& type, const Value& value, std::size_t depth);

}  // namespace apollo::bw
