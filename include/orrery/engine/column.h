#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/engine/types.h>

namespace orrery {

enum class ValueType : std::uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

template <class T>
[[nodiscard]] constexpr ValueType valueTypeOf() {
    using enum ValueType;
    if constexpr (std::is_enum_v<T>) {
        return valueTypeOf<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return Bool;
    } else if constexpr (std::is_floating_point_v<T>) {
        static_assert(sizeof(T) <= sizeof(double), "a column holds floats or doubles");
        return sizeof(T) == sizeof(float) ? F32 : F64;
    } else {
        static_assert(std::is_integral_v<T>, "a column holds numbers, bools or enums");
        if constexpr (sizeof(T) == 1) return std::is_signed_v<T> ? I8 : U8;
        if constexpr (sizeof(T) == 2) return std::is_signed_v<T> ? I16 : U16;
        if constexpr (sizeof(T) == 4) return std::is_signed_v<T> ? I32 : U32;
        return std::is_signed_v<T> ? I64 : U64;
    }
}

/// Returns `visit(T{})` for the C++ type that `type` stands for.
template <class Visit>
decltype(auto) withValueType(ValueType type, const Visit& visit) {
    switch (type) {
        case ValueType::Bool: return visit(bool{});
        case ValueType::I8: return visit(std::int8_t{});
        case ValueType::U8: return visit(std::uint8_t{});
        case ValueType::I16: return visit(std::int16_t{});
        case ValueType::U16: return visit(std::uint16_t{});
        case ValueType::I32: return visit(std::int32_t{});
        case ValueType::U32: return visit(std::uint32_t{});
        case ValueType::I64: return visit(std::int64_t{});
        case ValueType::U64: return visit(std::uint64_t{});
        case ValueType::F32: return visit(float{});
        case ValueType::F64: break;
    }
    return visit(double{});
}

struct ColumnOptions {
    std::uint32_t width = 1;            ///< Values a row, side by side.
    bool account = false;               ///< Its values are Energy that the audit counts as bound.
    bool averaged = false;              ///< A run records its mean, as TABLE.COLUMN.
    std::vector<std::string> labels{};  ///< The names of the values 0, 1, ..., for pictures. No part of the state.
};

/// One property of every row of a table, described so that code which does not know the model can read it.
class AnyColumn {
public:
    AnyColumn(std::string name, ValueType type, ColumnOptions options);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] ValueType type() const { return type_; }
    [[nodiscard]] const ColumnOptions& options() const { return options_; }
    [[nodiscard]] std::size_t rowBytes() const { return rowBytes_; }

    /// Valid until the table next grows or moves its rows.
    [[nodiscard]] std::byte* bytes(Row row = 0) const { return values_.data() + (row * rowBytes_); }

    /// `index` is below the width.
    [[nodiscard]] Number number(Row row, std::uint32_t index = 0) const;

    /// Calls `visit(bytes a row)`, with a constant for the common sizes so that a copy becomes one instruction.
    template <class Visit>
    void withRowBytes(const Visit& visit) const {
        if (rowBytes_ == 8) return visit(std::integral_constant<std::size_t, 8>{});
        if (rowBytes_ == 4) return visit(std::integral_constant<std::size_t, 4>{});
        if (rowBytes_ == 2) return visit(std::integral_constant<std::size_t, 2>{});
        if (rowBytes_ == 1) return visit(std::integral_constant<std::size_t, 1>{});
        visit(rowBytes_);
    }

private:
    friend class Table;

    void zeroRow(Row row) {
        withRowBytes([&](auto size) { std::memset(values_.data() + (row * size), 0, size); });
    }

    void copyRow(Row from, Row to) {
        withRowBytes(
            [&](auto size) { std::memcpy(values_.data() + (to * size), values_.data() + (from * size), size); });
    }

    Bytes values_;
    std::size_t rowBytes_;
    std::string name_;
    ValueType type_;
    ColumnOptions options_;
};

/// A typed handle to a column, valid as long as its table.
template <class T>
class Column {
public:
    Column() = default;
    explicit Column(const AnyColumn& column) : column_(&column) {}

    explicit operator bool() const { return column_ != nullptr; }
    [[nodiscard]] const AnyColumn& any() const { return *column_; }

    /// Valid until the table next grows or moves its rows.
    [[nodiscard]] T* data() const { return reinterpret_cast<T*>(column_->bytes()); }

    /// For a column of width 1.
    T& operator[](Row row) const { return data()[row]; }

    /// For a column of any width.
    [[nodiscard]] std::span<T> values(Row row) const {
        return {reinterpret_cast<T*>(column_->bytes(row)), column_->options().width};
    }

private:
    const AnyColumn* column_ = nullptr;
};

}  // namespace orrery
