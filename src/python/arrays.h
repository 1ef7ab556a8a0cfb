#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <orrery/engine/random.h>
#include <orrery/engine/table.h>

#include "python/bindings.h"

// Arrays cross by the buffer protocol alone. pybind11 2.10's own NumPy types misread NumPy 2's, without an error.
namespace orrery::python {

/// A contiguous NumPy array, kept alive.
struct AnyArray {
    /// Uninitialised, with a second axis unless `width` is 1.
    static AnyArray make(ValueType type, std::size_t size, std::size_t width = 1);
    /// Copies only what is not of that type and contiguous already.
    static AnyArray from(py::handle values, ValueType type);

    /// Throws std::invalid_argument unless it is so large.
    void require(std::size_t size) const;

    py::object object;
    std::span<std::byte> bytes;
};

template <class T>
class Array : public std::span<T> {
public:
    explicit Array(std::size_t size) : Array(AnyArray::make(valueTypeOf<T>(), size)) {}
    explicit Array(py::handle values) : Array(AnyArray::from(values, valueTypeOf<T>())) {}
    Array(py::handle values, std::size_t size) : Array(values) { array_.require(size * sizeof(T)); }

    [[nodiscard]] py::object object() const { return array_.object; }

private:
    explicit Array(AnyArray array)
        : std::span<T>(reinterpret_cast<T*>(array.bytes.data()), array.bytes.size() / sizeof(T)),
          array_(std::move(array)) {}

    AnyArray array_;
};

/// Of a name such as "float32".
[[nodiscard]] ValueType valueTypeNamed(std::string_view dtype);

/// Of its columns, and of its named values such as genes.
[[nodiscard]] std::vector<std::string> columnNames(const Table& table);

/// Both raise KeyError, with the nearest name. Only a column can be written.
[[nodiscard]] py::object gather(const Table& table, std::string_view name, std::span<const Row> rows);
void scatter(const Table& table, std::string_view name, std::span<const Row> rows, py::handle values);

/// A number for each row, which depends only on the draws and its id: Gaussian, or else from 0 up to 1.
[[nodiscard]] py::object drawFor(const Table& table, std::span<const Row> rows, const Draws& draws, bool normal);

}  // namespace orrery::python
