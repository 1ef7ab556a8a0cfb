#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <apollo/bw/value.h>

namespace apollo::bw {

/// No value or type nests deeper, and no value has more parts or a longer string.
inline constexpr std::size_t kMaxDepth = 32;
inline constexpr std::size_t kMaxParts = 1U << 20;
inline constexpr std::size_t kMaxStringBytes = (1U << 24) - 1;

/// Clients learn these numbers, so a new kind goes last.
enum class TypeKind : std::uint8_t {
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float32,
    Float64,
    Vector2,
    Vector3,
    Vector4,
    String,   ///< Any bytes: a Text if they are UTF-8, else a Blob.
    Unicode,  ///< A Text.
    Blob,
    Array,
    Tuple,
    FixedDict,  ///< Also CLASS.
    UserType,   ///< A Blob that `implementedBy` writes and reads.
    Python,     ///< Any value at all.
    PyDict,
    PyList,
    PyTuple,
    Mailbox,  ///< Or None.
    UdoRef,   ///< The text of a static object's id.
};

struct DataType;
using TypeRef = std::shared_ptr<const DataType>;

/// A field of a FIXED_DICT, or an argument, whose name may be empty.
struct Field {
    std::string name;
    TypeRef type;
    bool persistent = true;
};

/// The type of a property, an argument or a part of one.
struct DataType {
    TypeKind kind = TypeKind::Int32;
    TypeRef element = {};            ///< Of an Array or a Tuple.
    std::uint32_t size = 0;          ///< Its fixed length; 0 for any.
    std::vector<Field> fields = {};  ///< Of a FixedDict.
    bool allowNone = false;          ///< Likewise.
    std::string implementedBy = {};  ///< "module.object": what stands for such a value in a script.
    std::optional<Value> statedDefault = {};

    /// For the kinds that have no element or fields.
    [[nodiscard]] static const TypeRef& plain(TypeKind kind);

    [[nodiscard]] bool isNumber() const { return kind <= TypeKind::Float64; }
    [[nodiscard]] bool isVector() const { return kind >= TypeKind::Vector2 && kind <= TypeKind::Vector4; }
    [[nodiscard]] bool isSequence() const { return kind == TypeKind::Array || kind == TypeKind::Tuple; }
    /// Of a vector.
    [[nodiscard]] std::size_t floatCount() const {
        return 2 + static_cast<std::size_t>(kind) - static_cast<std::size_t>(TypeKind::Vector2);
    }
    /// Whether it, or any type within it, is of this kind.
    [[nodiscard]] bool contains(TypeKind wanted) const;
    /// As a definition would write it, such as "ARRAY of INT8".
    [[nodiscard]] std::string name() const;

    [[nodiscard]] Value defaultValue() const;
    /// The value as it is stored, and as decoding would give it: 1 becomes 1.0f, (1, 2, 3) a vector, and a dict's
    /// entries take the order of the fields. Throws GameError, with the path, if it does not fit.
    [[nodiscard]] Value checked(const Value& value) const;
};

/// The kind whose encoding is T's own bytes. It is TypeKind::Python for a T that has none.
template <class T>
inline constexpr TypeKind kPlainKind = [] {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        return static_cast<TypeKind>((2 * __builtin_ctz(sizeof(T))) + (std::is_signed_v<T> ? 0 : 1));
    }
    if (std::is_same_v<T, float>) return TypeKind::Float32;
    if (std::is_same_v<T, double>) return TypeKind::Float64;
    if (std::is_same_v<T, Vector2>) return TypeKind::Vector2;
    if (std::is_same_v<T, Vector3>) return TypeKind::Vector3;
    return std::is_same_v<T, Vector4> ? TypeKind::Vector4 : TypeKind::Python;
}();

template <class T>
concept Plain = kPlainKind<T> != TypeKind::Python;

/// Returns `visit(T{})` for the C++ type of a kind of number.
template <class Visit>
decltype(auto) withNumberType(TypeKind kind, const Visit& visit) {
    switch (kind) {
        case TypeKind::Int8: return visit(std::int8_t{});
        case TypeKind::UInt8: return visit(std::uint8_t{});
        case TypeKind::Int16: return visit(std::int16_t{});
        case TypeKind::UInt16: return visit(std::uint16_t{});
        case TypeKind::Int32: return visit(std::int32_t{});
        case TypeKind::UInt32: return visit(std::uint32_t{});
        case TypeKind::Int64: return visit(std::int64_t{});
        case TypeKind::UInt64: return visit(std::uint64_t{});
        case TypeKind::Float32: return visit(float{});
        default: return visit(double{});
    }
}

}  // namespace apollo::bw
