#include "script/entities.h"

// The descriptors through which a script reads and writes its entity's declared properties.
namespace orrery::script {
namespace {

struct Descriptor {
    const bw::PropertyDef* property;
};

/// A class may serve other types too, as their scripts' base class.
const bw::PropertyDef& propertyFor(PyObject* descriptor, const bw::ServerEntity& entity) {
    const bw::PropertyDef& property = *Box<Descriptor>::of(descriptor).property;
    if (property.owner == entity.type().id) [[likely]]
        return property;
    const bw::PropertyDef* own = entity.type().findProperty(property.name);
    if (own == nullptr) fail(PyExc_AttributeError, entity.typeName() + " does not declare '" + property.name + "'");
    return *own;
}

bool hasParts(const bw::DataType& type) { return type.isSequence() || type.kind == bw::TypeKind::FixedDict; }

/// Whether a script sees any of it as objects of its own, whose changes the server cannot hear of.
bool isOpaque(const bw::DataType& type) {
    return !type.implementedBy.empty() || (type.kind >= bw::TypeKind::Python && type.kind <= bw::TypeKind::PyTuple) ||
           (type.element && isOpaque(*type.element)) ||
           std::ranges::any_of(type.fields, [](const bw::Field& field) { return isOpaque(*field.type); });
}

Ref getProperty(PyObject* self, PyObject* object, PyObject* /*type*/) {
    if (object == nullptr) return Ref::share(self);
    const bw::ServerEntity& entity = entityOf(object);
    const bw::PropertyDef& property = propertyFor(self, entity);
    const bw::DataType& type = *property.type;
    if (type.isVector()) return makeVector(entity.get(property).floats(), true);
    if (type.isNumber()) return toPython(entity.get(property), type);
    return hasParts(type) ? readJoined(Box<Held>::of(object), property) : toPython(entity.peek(property), type);
}

void setProperty(PyObject* self, PyObject* object, PyObject* value) {
    bw::ServerEntity& entity = entityOf(object);
    const bw::PropertyDef& property = propertyFor(self, entity);
    if (value == nullptr) fail(PyExc_AttributeError, "a declared property cannot be deleted");
    if (hasParts(*property.type)) {
        assignJoined(Box<Held>::of(object), property, value);
    } else {
        entity.set(property, toValue(value, *property.type));
    }
}

/// What a value stores by its name or address, or what cannot change.
bool hasNoInside(PyObject* object) {
    return object == Py_None || PyLong_Check(object) || PyFloat_Check(object) || PyUnicode_Check(object) ||
           PyBytes_Check(object) || PyType_Check(object) || PyFunction_Check(object) || PyModule_Check(object) ||
           mailboxOf(object).has_value();
}

/// Whether anything that can change, in or below an item of a dict, has a second reference. If not, a script can change
/// the item only by reading it from the dict.
bool isReachable(PyObject* dict, PyObject* key) {
    PyObject* item = PyDict_GetItem(dict, key);
    if (item == nullptr) return false;
    std::vector<std::pair<PyObject*, bool>> ahead{{item, false}};
    std::vector<PyObject*> parts;
    const visitproc note = [](PyObject* part, void* list) {
        if (!hasNoInside(part)) static_cast<std::vector<PyObject*>*>(list)->push_back(part);
        return 0;
    };
    for (std::size_t visits = 0; !ahead.empty(); ++visits) {
        const auto [object, isBelowShared] = ahead.back();
        ahead.pop_back();
        if (hasNoInside(object)) continue;
        const bool isShared = isBelowShared || Py_REFCNT(object) > 1;
        if ((isShared && !PyTuple_CheckExact(object)) || visits > bw::kMaxParts) return true;
        if (PyObject_IS_GC(object) != 0) Py_TYPE(object)->tp_traverse(object, note, &parts);
        for (PyObject* part : parts) ahead.emplace_back(part, isShared);
        parts.clear();
    }
    return false;
}

Ref describeProperties(const bw::EntityType& type, bw::Side side) {
    Ref list = Ref::own(PyList_New(0));
    for (const bw::PropertyDef& property : type.properties) {
        if (property.side != side) continue;
        const Ref descriptor =
            isOpaque(*property.type) ? Ref::none() : Box<Descriptor>::make(Box<Descriptor>::type, &property);
        succeeded(PyList_Append(list, makeTuple(property.name, descriptor, property.ownClient || property.otherClients,
                                                property.persistent)));
    }
    return list;
}

/// Each type that has this part, as orrery_script.classes.Declared has it.
Ref describeTypes(bw::Side side) {
    Ref list = Ref::own(PyList_New(0));
    for (const bw::EntityType& type : game().server.definitions().types()) {
        if (type.isActor || !(side == bw::Side::Base ? type.hasBase : type.hasCell)) continue;
        const Ref components = makeList(type.components.size(), [&](std::size_t each) {
            return makeTuple(type.components[each].name, type.components[each].typeName);
        });
        succeeded(PyList_Append(list, makeTuple(type.name, type.hasClient, describeProperties(type, side),
                                                describeMethods(type, side), components)));
    }
    return list;
}

}  // namespace

void addProperties(PyObject* module) {
    Box<Descriptor>::define(module, "BigWorld.Property",
                            {slot<getProperty>(Py_tp_descr_get), slot<setProperty>(Py_tp_descr_set)});
    define(module, "declared_types", [](bw::Side side) { return describeTypes(side); });
    define(module, "declares", [](std::string_view typeName, std::string_view name) {
        return game().server.definitions().type(typeName).findProperty(name) != nullptr;
    });
    define(module, "is_persistent", [](const bw::ServerEntity& entity, std::string_view name) {
        return entity.type().property(name).persistent;
    });
    define(module, "is_reachable", [](PyObject* dict, PyObject* key) { return isReachable(dict, key); });
    define(module, "copy_property", [](PyObject* part, std::string_view name) {
        const bw::ServerEntity& entity = entityOf(part);
        const bw::PropertyDef& property = entity.type().property(name);
        if (isOpaque(*property.type)) Box<Held>::of(part).link->keepsObjects = true;
        return toPython(entity.get(property), *property.type);
    });
    define(module, "set_property", [](bw::ServerEntity& entity, std::string_view name, PyObject* value) {
        const bw::PropertyDef& property = entity.type().property(name);
        entity.set(property, toValue(value, *property.type));
    });
}

}  // namespace orrery::script
