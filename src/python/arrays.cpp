#include "python/arrays.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <orrery/engine/spelling.h>

namespace orrery::python {
namespace {

/// In the order of ValueType.
constexpr std::array kDtypes{"bool",   "int8",  "uint8",  "int16",   "uint16", "int32",
                             "uint32", "int64", "uint64", "float32", "float64"};

const char* dtypeOf(ValueType type) { return kDtypes.at(static_cast<std::size_t>(type)); }

/// Looks it up once. A static's own initialiser would not do: it holds a lock while the import lets go of the GIL.
py::handle numpyFunction(PyObject*& kept, const char* name) {
    if (kept == nullptr) kept = py::object(py::module_::import("numpy").attr(name)).release().ptr();
    return kept;
}

AnyArray expose(py::object array) {
    Py_buffer view;
    if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_SIMPLE) != 0) throw py::error_already_set();
    const std::span bytes(static_cast<std::byte*>(view.buf), static_cast<std::size_t>(view.len));
    PyBuffer_Release(&view);
    return {std::move(array), bytes};
}

const AnyColumn& columnNamed(const Table& table, std::string_view name) {
    if (const AnyColumn* column = table.findColumn(name)) return *column;
    throw py::key_error(
        fmt::format("'{}' has no column '{}'; {}", table.name(), name, suggest(name, columnNames(table))));
}

/// Calls `copy(in the column, in the array, size)` for each row, with a size that the compiler knows if it is usual.
template <class Copy>
void copyRows(const AnyColumn& column, std::span<const Row> rows, std::byte* array, Copy copy) {
    const auto copyAll = [&, values = column.bytes()](auto size) {
        for (std::size_t i = 0; i < rows.size(); ++i) copy(values + (rows[i] * size), array + (i * size), size);
    };
    if (column.options().width != 1) return copyAll(column.rowBytes());
    withValueType(column.type(), [&](auto value) { copyAll(std::integral_constant<std::size_t, sizeof value>()); });
}

}  // namespace

AnyArray AnyArray::make(ValueType type, std::size_t size, std::size_t width) {
    static PyObject* kept = nullptr;
    const py::handle empty = numpyFunction(kept, "empty");
    const py::tuple shape = width == 1 ? py::tuple(py::make_tuple(size)) : py::tuple(py::make_tuple(size, width));
    return expose(empty(shape, dtypeOf(type)));
}

AnyArray AnyArray::from(py::handle values, ValueType type) {
    static PyObject* kept = nullptr;
    const py::handle contiguous = numpyFunction(kept, "ascontiguousarray");
    return expose(contiguous(values, dtypeOf(type)));
}

void AnyArray::require(std::size_t size) const {
    if (bytes.size() != size) throw std::invalid_argument("an array does not have one value for each agent");
}

ValueType valueTypeNamed(std::string_view dtype) {
    const auto* found = std::ranges::find(kDtypes, dtype);
    if (found == kDtypes.end()) throw py::type_error(fmt::format("a column holds numbers or bools, not {}", dtype));
    return static_cast<ValueType>(found - kDtypes.begin());
}

std::vector<std::string> columnNames(const Table& table) {
    std::vector<std::string> names;
    for (const auto& column : table.columns()) names.push_back(column->name());
    for (const NamedValue& value : table.namedValues()) names.push_back(value.name);
    return names;
}

py::object gather(const Table& table, std::string_view name, std::span<const Row> rows) {
    for (const NamedValue& value : table.namedValues()) {
        if (value.name != name) continue;
        const Array<float> values(rows.size());
        std::ranges::transform(rows, values.begin(), [&](Row row) { return value.of(row); });
        return values.object();
    }
    const AnyColumn& column = columnNamed(table, name);
    const AnyArray array = AnyArray::make(column.type(), rows.size(), column.options().width);
    copyRows(column, rows, array.bytes.data(),
             [](auto* kept, auto* shown, auto size) { std::memcpy(shown, kept, size); });
    return array.object;
}

void scatter(const Table& table, std::string_view name, std::span<const Row> rows, py::handle values) {
    const AnyColumn& column = columnNamed(table, name);
    const AnyArray array = AnyArray::from(values, column.type());
    array.require(rows.size() * column.rowBytes());
    copyRows(column, rows, array.bytes.data(),
             [](auto* kept, auto* given, auto size) { std::memcpy(kept, given, size); });
}

py::object drawFor(const Table& table, std::span<const Row> rows, const Draws& draws, bool normal) {
    const Array<double> numbers(rows.size());
    const Id* ids = table.ids().data();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Random random = draws.of(ids[rows[i]]);
        numbers[i] = normal ? random.normal() : random.unit();
    }
    return numbers.object();
}

}  // namespace orrery::python
