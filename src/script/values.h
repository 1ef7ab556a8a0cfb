#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "script/game.h"

/// Between Python's objects and the server's values. These only convert: the server checks.
namespace orrery::script {

/// The type says where `implementedBy` applies and what may be pickled. It is PYTHON unless given.
[[nodiscard]] bw::Value toValue(PyObject* object, const bw::DataType& type);
[[nodiscard]] bw::Value toValue(PyObject* object);
/// A copy that shares nothing with the value.
[[nodiscard]] Ref toPython(const bw::Value& value, const bw::DataType& type);
[[nodiscard]] Ref toPython(const bw::Value& value);

/// Dicts whose keys may name properties of the type, such as cellData.
[[nodiscard]] bw::Dict toProperties(PyObject* dict, const bw::EntityType& type);
[[nodiscard]] Ref propertiesToPython(const bw::Value& properties, const bw::EntityType& type);

/// A read-only one stands for a property, so that a change to it is refused rather than lost.
[[nodiscard]] Ref makeVector(std::span<const float> floats, bool readOnly);
/// Empty unless it is a Math vector.
[[nodiscard]] std::span<const float> floatsOf(PyObject* object);
/// Null unless it is an ARRAY or a FIXED_DICT within a property.
[[nodiscard]] const bw::Value* contentsOf(PyObject* object);
/// Nothing unless it is a mailbox or an entity.
[[nodiscard]] std::optional<bw::Mailbox> mailboxOf(PyObject* object);

inline Ref toPython(PyObject* object) { return Ref::share(object); }
inline Ref toPython(const Ref& object) { return Ref::share(object); }
inline Ref toPython(std::string_view text) {
    return Ref::own(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}
inline Ref toPython(const char* text) { return toPython(std::string_view(text)); }
inline Ref toPython(const std::string& text) { return toPython(std::string_view(text)); }
inline Ref toPython(bw::Side side) { return toPython(nameOf(side)); }
inline Ref toPython(bw::Vector3 vector) { return makeVector(std::array{vector.x, vector.y, vector.z}, true); }

template <class T>
    requires std::is_arithmetic_v<T>
Ref toPython(T number) {
    if constexpr (std::same_as<T, bool>) {
        return Ref::share(number ? Py_True : Py_False);
    } else if constexpr (std::floating_point<T>) {
        return Ref::own(PyFloat_FromDouble(number));
    } else if constexpr (std::same_as<T, std::uint64_t>) {
        return Ref::own(PyLong_FromUnsignedLong(number));
    } else {
        return Ref::own(PyLong_FromLong(number));
    }
}

/// None for one that reaches nobody.
[[nodiscard]] Ref toPython(const bw::Mailbox& mailbox);
/// Its script's object if it has one. Otherwise a base's mailbox, or a read-only view. None for null.
[[nodiscard]] Ref toPython(bw::ServerEntity* entity);
[[nodiscard]] Ref toPython(const bw::EntityView& view);

template <class T>
Ref toPython(const std::optional<T>& maybe) {
    return maybe ? toPython(*maybe) : Ref::none();
}

/// A list of `make(index)`.
template <class Make>
Ref makeList(std::size_t size, const Make& make) {
    Ref list = Ref::own(PyList_New(0));
    for (std::size_t index = 0; index < size; ++index) succeeded(PyList_Append(list, make(index)));
    return list;
}

template <class T>
Ref toPython(const std::vector<T>& items) {
    return makeList(items.size(), [&](std::size_t index) { return toPython(items[index]); });
}

template <class... Items>
Ref makeTuple(const Items&... items) {
    return Ref::own(PyTuple_Pack(sizeof...(Items), toPython(items).get()...));
}

template <class... Args>
Ref callObject(PyObject* callable, const Args&... args) {
    return Ref::own(PyObject_CallFunctionObjArgs(callable, toPython(args).get()..., nullptr));
}

template <class... Args>
Ref callMethod(PyObject* object, const char* name, const Args&... args) {
    const Ref interned = Ref::own(PyUnicode_InternFromString(name));
    return Ref::own(PyObject_CallMethodObjArgs(object, interned, toPython(args).get()..., nullptr));
}

}  // namespace orrery::script
