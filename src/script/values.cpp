#include "script/values.h"

#include <fmt/core.h>

#include "apollo/bw/values/fit.h"

namespace orrery::script {
namespace {

using bw::DataType;
using bw::TypeKind;
using bw::Value;

const DataType& anyType() { return *DataType::plain(TypeKind::Python); }

bool takesPickles(const DataType& type) { return type.kind >= TypeKind::Python && type.kind <= TypeKind::PyTuple; }

const DataType& elementType(const DataType& type) {
    if (type.element) return *type.element;
    return type.isVector() ? *DataType::plain(TypeKind::Float32) : anyType();
}

const DataType& fieldType(const DataType& type, const Value& key) {
    if (key.kind() != Value::Kind::Text) return anyType();
    const auto field = std::ranges::find(type.fields, key.bytes(), &bw::Field::name);
    return field == type.fields.end() ? anyType() : *field->type;
}

std::string bytesOf(PyObject* bytes) {
    char* start = nullptr;
    Py_ssize_t size = 0;
    succeeded(PyBytes_AsStringAndSize(bytes, &start, &size));
    return {start, static_cast<std::size_t>(size)};
}

Ref makeBytes(std::string_view bytes) {
    return Ref::own(PyBytes_FromStringAndSize(bytes.data(), static_cast<Py_ssize_t>(bytes.size())));
}

/// Nothing if it takes more than 64 bits.
std::optional<Value> wholeNumber(PyObject* number) {
    int overflow = 0;
    const std::int64_t small = PyLong_AsLongAndOverflow(number, &overflow);
    if (overflow == 0) return small;
    const std::uint64_t large = PyLong_AsUnsignedLong(number);
    if (PyErr_Occurred() == nullptr) return large;
    PyErr_Clear();
    return std::nullopt;
}

/// The budget ends a list that holds itself.
class Reader {
public:
    Value read(PyObject* object, const DataType& type, std::size_t depth) {
        if (type.implementedBy.empty() || (object == Py_None && type.allowNone)) return plain(object, type, depth);
        const char* converter = type.kind == TypeKind::UserType ? "to_stream" : "to_dict";
        return plain(callMethod(game().bridge, converter, type.implementedBy, object), type, depth);
    }

private:
    Value plain(PyObject* object, const DataType& type, std::size_t depth) {
        if (PyLong_CheckExact(object)) {
            if (std::optional<Value> number = wholeNumber(object)) return *std::move(number);
            if (takesPickles(type)) return pickled(object);
            return real(object);
        }
        if (PyFloat_CheckExact(object)) return PyFloat_AS_DOUBLE(object);
        if (PyUnicode_CheckExact(object)) return utf8(object);
        if (object == Py_None) return {};
        if (PyBool_Check(object)) return object == Py_True;
        if (PyBytes_CheckExact(object)) return Value::blob(bytesOf(object));
        if (PyList_CheckExact(object)) return items(object, type, depth);
        if (PyTuple_CheckExact(object)) return Value::tuple(items(object, type, depth));
        if (PyDict_CheckExact(object) || Py_IS_TYPE(object, game().recordClass.asType())) {
            return entries(object, type, depth);
        }
        if (const auto floats = floatsOf(object); !floats.empty()) return Value::vector(floats);
        if (const Value* contents = contentsOf(object)) return *contents;
        if (const auto mailbox = mailboxOf(object)) return *mailbox;
        return type.kind == TypeKind::Python ? pickled(object) : coerced(object, type, depth);
    }

    /// Subclasses and look-alikes, such as an enum, a NumPy number or a defaultdict.
    Value coerced(PyObject* object, const DataType& type, std::size_t depth) {
        if (PyUnicode_Check(object)) return utf8(object);
        if (PyByteArray_Check(object)) return Value::blob(bytesOf(Ref::own(PyBytes_FromObject(object))));
        if (PyDict_Check(object)) return entries(object, type, depth);
        if (PyTuple_Check(object)) return Value::tuple(items(object, type, depth));
        if (PySequence_Check(object) != 0) return items(object, type, depth);
        if (PyIndex_Check(object) != 0) return plain(Ref::own(PyNumber_Index(object)), type, depth);
        if (PyNumber_Check(object) != 0) return real(object);
        fail(PyExc_TypeError, fmt::format("expected {}, not {}", type.name(), Py_TYPE(object)->tp_name));
    }

    static Value real(PyObject* number) { return PyFloat_AS_DOUBLE(Ref::own(PyNumber_Float(number)).get()); }

    static Value pickled(PyObject* object) {
        return Value::pickle(bytesOf(callMethod(game().bridge, "dumps", object)));
    }

    bw::List items(PyObject* sequence, const DataType& type, std::size_t depth) {
        budget_.spend(succeeded(PySequence_Size(sequence)));
        // A copy, because a converter may change the original.
        const Ref tuple = Ref::own(PySequence_Tuple(sequence));
        const DataType& element = elementType(type);
        bw::List list;
        list.reserve(PyTuple_GET_SIZE(tuple.get()));
        for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(tuple.get()); ++index) {
            list.push_back(read(PyTuple_GET_ITEM(tuple.get(), index), element, bw::Budget::below(depth)));
        }
        return list;
    }

    bw::Dict entries(PyObject* dict, const DataType& type, std::size_t depth) {
        budget_.spend(2 * PyDict_Size(dict));
        bw::Dict all;
        all.reserve(PyDict_Size(dict));
        const Ref copy = Ref::own(PyDict_Copy(dict));
        PyObject* key = nullptr;
        PyObject* entry = nullptr;
        for (Py_ssize_t place = 0; PyDict_Next(copy, &place, &key, &entry) != 0;) {
            Value name = read(key, anyType(), bw::Budget::below(depth));
            const DataType& entryType = fieldType(type, name);
            all.emplace_back(std::move(name), read(entry, entryType, bw::Budget::below(depth)));
        }
        return all;
    }

    bw::Budget budget_;
};

const DataType& propertyType(const bw::EntityType& type, std::string_view name) {
    if (const bw::PropertyDef* property = type.findProperty(name)) return *property->type;
    return name == "position" || name == "direction" ? *DataType::plain(TypeKind::Vector3) : anyType();
}

Ref sequenceToPython(const Value& value, const DataType& type) {
    const bw::List& items = value.items();
    const DataType& element = elementType(type);
    Ref list = makeList(items.size(), [&](std::size_t index) { return toPython(items[index], element); });
    return value.kind() == Value::Kind::List ? std::move(list) : Ref::own(PyList_AsTuple(list));
}

Ref dictToPython(const Value& value, const DataType& type) {
    Ref dict = type.kind == TypeKind::FixedDict ? callObject(game().recordClass) : Ref::own(PyDict_New());
    for (const auto& [key, entry] : value.entries()) {
        succeeded(PyDict_SetItem(dict, toPython(key), toPython(entry, fieldType(type, key))));
    }
    return dict;
}

Ref plainToPython(const Value& value, const DataType& type) {
    switch (value.kind()) {
        case Value::Kind::None: return Ref::none();
        case Value::Kind::Bool: return toPython(value.as<bool>());
        case Value::Kind::Int: return toPython(value.as<std::int64_t>());
        case Value::Kind::UInt: return toPython(value.as<std::uint64_t>());
        case Value::Kind::Float: return toPython(value.number());
        case Value::Kind::Text: return toPython(value.bytes());
        case Value::Kind::Blob: return makeBytes(value.bytes());
        case Value::Kind::List:
        case Value::Kind::Tuple: return sequenceToPython(value, type);
        case Value::Kind::Dict: return dictToPython(value, type);
        case Value::Kind::Mailbox: return toPython(bw::Mailbox(value.address()));
        case Value::Kind::Pickle: return callMethod(game().bridge, "loads", makeBytes(value.bytes()));
        default: return makeVector(value.floats(), false);
    }
}

}  // namespace

Value toValue(PyObject* object, const DataType& type) { return Reader().read(object, type, 0); }

Value toValue(PyObject* object) { return toValue(object, anyType()); }

Ref toPython(const Value& value, const DataType& type) {
    Ref plain = plainToPython(value, type);
    if (type.implementedBy.empty() || value.isNone()) return plain;
    const char* converter = type.kind == TypeKind::UserType ? "from_stream" : "from_dict";
    return callMethod(game().bridge, converter, type.implementedBy, plain);
}

Ref toPython(const Value& value) { return plainToPython(value, anyType()); }

bw::Dict toProperties(PyObject* dict, const bw::EntityType& type) {
    const Ref copy = Ref::own(PyDict_New());
    succeeded(PyDict_Update(copy, dict));
    bw::Dict properties;
    PyObject* key = nullptr;
    PyObject* entry = nullptr;
    for (Py_ssize_t place = 0; PyDict_Next(copy, &place, &key, &entry) != 0;) {
        properties.emplace_back(utf8(key), toValue(entry, propertyType(type, utf8(key))));
    }
    return properties;
}

Ref propertiesToPython(const Value& properties, const bw::EntityType& type) {
    Ref dict = Ref::own(PyDict_New());
    if (properties.isNone()) return dict;
    // A copy, because a converter may change the original.
    for (const auto& [name, value] : bw::Dict(properties.entries())) {
        succeeded(PyDict_SetItem(dict, toPython(name), toPython(value, propertyType(type, name.bytes()))));
    }
    return dict;
}

}  // namespace orrery::script
