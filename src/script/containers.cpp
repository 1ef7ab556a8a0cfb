#include <algorithm>

#include "script/entities.h"
#include "script/places.h"

// A property's ARRAYs and FIXED_DICTs as Python objects. orrery_script/containers.py has the methods of lists and
// dicts.
namespace orrery::script {

namespace {

using PlaceBox = Box<Place>;

bw::Path below(const bw::Path& path, std::uint32_t step) {
    bw::Path longer(path.size() + 1, step);
    std::ranges::copy(path, longer.begin());
    return longer;
}

Ref joined(const std::shared_ptr<Root>& root, bw::Path path, const bw::DataType& type, const bw::Value& value) {
    if (value.isVector()) return makeVector(value.floats(), true);
    if (type.kind == bw::TypeKind::Tuple) {
        // Making an object may collect garbage, and so run a script that changes the value.
        const bw::List items = value.items();  // NOLINT(performance-unnecessary-copy-initialization)
        return Ref::own(PyList_AsTuple(makeList(items.size(), [&](std::uint32_t index) {
            return joined(root, below(path, index), *type.element, items[index]);
        })));
    }
    if (value.isNone() || (type.kind != bw::TypeKind::Array && type.kind != bw::TypeKind::FixedDict)) {
        return toPython(value, type);
    }
    const Ref& itsClass = type.isSequence() ? game().arrayClass : game().fixedDictClass;
    return PlaceBox::make(itsClass.asType(), root, std::move(path), type);
}

/// `x.items += more` ends by assigning the array to its own place.
bool isAt(PyObject* object, const Root* root, const bw::Path& path) {
    const Place* place = PlaceBox::find(object);
    return place != nullptr && place->root.get() == root && place->path == path;
}

std::optional<std::uint32_t> findStep(const Place& place, PyObject* key) {
    if (place.type->isSequence()) {
        const auto index = fromPython<std::int64_t>(key);
        const auto size = static_cast<std::int64_t>(place.size());
        if (index < -size || index >= size) return std::nullopt;
        return index < 0 ? index + size : index;
    }
    if (!PyUnicode_Check(key)) return std::nullopt;
    const auto field = std::ranges::find(place.type->fields, utf8(key), &bw::Field::name);
    if (field == place.type->fields.end()) return std::nullopt;
    return field - place.type->fields.begin();
}

std::uint32_t stepFor(const Place& place, PyObject* key) {
    if (const auto step = findStep(place, key)) return *step;
    if (place.type->isSequence()) fail(PyExc_IndexError, "array index out of range");
    PyErr_SetObject(PyExc_KeyError, makeTuple(key));
    throw Raised();
}

Ref getPart(const Place& place, std::uint32_t step, const bw::Value& part) {
    if (part.kind() == bw::Value::Kind::Int) return toPython(part.as<std::int64_t>());
    if (part.isNumber()) return toPython(part);
    return joined(place.root, below(place.path, step), place.typeOf(step), part);
}

Ref getStep(const Place& place, std::uint32_t step) {
    const bw::Value& whole = place.value();
    return getPart(place, step, whole.isSequence() ? whole.items()[step] : whole.entries()[step].second);
}

void setStep(const Place& place, std::uint32_t step, PyObject* object) {
    bw::Value value = toValue(object, place.typeOf(step));
    bw::Path path = below(place.path, step);
    if (!isAt(object, place.root.get(), path)) change(place.root, {.path = std::move(path), .value = std::move(value)});
}

Py_ssize_t containerSize(PyObject* self) { return static_cast<Py_ssize_t>(PlaceBox::of(self).size()); }

Ref getItem(PyObject* self, PyObject* key) {
    if (PySlice_Check(key)) return callMethod(self, "_get_slice", key);
    return getStep(PlaceBox::of(self), stepFor(PlaceBox::of(self), key));
}

void setItem(PyObject* self, PyObject* key, PyObject* value) {
    if (value == nullptr) {
        callMethod(self, "_delete", key);
    } else if (PySlice_Check(key)) {
        callMethod(self, "_set_slice", key, value);
    } else {
        setStep(PlaceBox::of(self), stepFor(PlaceBox::of(self), key), value);
    }
}

/// A dict's own methods come before its fields.
std::optional<std::uint32_t> fieldNamed(PyObject* self, PyObject* name) {
    const Place& place = PlaceBox::of(self);
    if (place.type->isSequence() || _PyType_Lookup(Py_TYPE(self), name) != nullptr) return std::nullopt;
    return findStep(place, name);
}

Ref getField(PyObject* self, PyObject* name) {
    if (const auto step = fieldNamed(self, name)) return getStep(PlaceBox::of(self), *step);
    return Ref::own(PyObject_GenericGetAttr(self, name));
}

void setField(PyObject* self, PyObject* name, PyObject* value) {
    const auto step = fieldNamed(self, name);
    if (!step || value == nullptr)
        fail(PyExc_AttributeError, "there is no field '" + std::string(utf8(name)) + "' to set");
    setStep(PlaceBox::of(self), *step, value);
}

struct Iterator {
    Ref array;
    std::uint32_t next = 0;
};

Ref nextItem(PyObject* self) {
    auto& [array, next] = Box<Iterator>::of(self);
    const Place& place = PlaceBox::of(array);
    const bw::List& items = place.value().items();
    if (next >= items.size()) return {};
    const std::uint32_t step = next++;
    return getPart(place, step, items[step]);
}

const Place& placeOf(PyObject* object) {
    if (PlaceBox::find(object) == nullptr) fail(PyExc_TypeError, "expected a property's array or dict");
    return PlaceBox::of(object);
}

}  // namespace

Ref readJoined(const Held& held, const bw::PropertyDef& property) {
    std::vector<std::weak_ptr<Root>>& roots = held.link->roots;
    if (roots.size() <= property.index) roots.resize(property.index + 1);
    std::shared_ptr<Root> root = roots[property.index].lock();
    if (!root) roots[property.index] = root = std::make_shared<Root>(Root{held.entity, &property, property.type.get()});
    return joined(root, {}, *property.type, root->value());
}

void assignJoined(const Held& held, const bw::PropertyDef& property, PyObject* object) {
    const std::vector<std::weak_ptr<Root>>& roots = held.link->roots;
    const auto root = property.index < roots.size() ? roots[property.index].lock() : nullptr;
    if (!root) {
        held.entity->set(property, toValue(object, *property.type));
    } else if (!isAt(object, root.get(), {})) {
        change(root, {.value = toValue(object, *property.type)});
    }
}

const bw::Value* contentsOf(PyObject* object) {
    const Place* place = PlaceBox::find(object);
    return place == nullptr ? nullptr : &place->value();
}

void addContainers(PyObject* module) {
    PlaceBox::define(
        module, "BigWorld.Container",
        {slot<containerSize>(Py_mp_length), slot<getItem>(Py_mp_subscript), slot<setItem>(Py_mp_ass_subscript),
         slot<getField>(Py_tp_getattro), slot<setField>(Py_tp_setattro)},
        Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION);
    Box<Iterator>::define(module, "BigWorld.Iterator",
                          {{Py_tp_iter, reinterpret_cast<void*>(&PyObject_SelfIter)}, slot<nextItem>(Py_tp_iternext)});
    define(module, "iterate", [](PyObject* object) {
        placeOf(object);
        return Box<Iterator>::make(Box<Iterator>::type, Ref::share(object));
    });
    define(module, "copy_container", [](PyObject* object) {
        const Place& place = placeOf(object);
        return toPython(bw::Value(place.value()), *place.type);
    });
    define(module, "field_names", [](PyObject* object) {
        const std::vector<bw::Field>& fields = placeOf(object).type->fields;
        return makeList(fields.size(), [&](std::size_t index) { return toPython(fields[index].name); });
    });
    define(module, "append", [](PyObject* object, PyObject* item) {
        const Place& place = placeOf(object);
        bw::List added;
        added.push_back(toValue(item, place.typeOf(0)));
        const auto end = static_cast<std::uint32_t>(place.size());
        change(place.root, {.path = place.path, .slice = bw::Slice{end, end}, .value = std::move(added)});
    });
    define(module, "pop", [](PyObject* object, PyObject* index) {
        const Place& place = placeOf(object);
        const std::uint32_t step = stepFor(place, index);
        Ref item = getStep(place, step);
        change(place.root, {.path = place.path, .slice = bw::Slice{step, step + 1}, .value = bw::List()});
        return item;
    });
    define(module, "splice", [](PyObject* object, std::uint32_t first, std::uint32_t last, PyObject* items) {
        const Place& place = placeOf(object);
        bw::Value added = toValue(items, *place.type);
        change(place.root, {.path = place.path, .slice = bw::Slice{first, last}, .value = std::move(added)});
    });
}

}  // namespace orrery::script
