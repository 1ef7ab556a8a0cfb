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

Ref describeProperties(const bw::EntityType& type, bw::Side side) {
    Ref list = Ref::own(PyList_New(0));
    for (const bw::PropertyDef& property : type.properties) {
        if (property.side != side) continue;
        const Ref descriptor =
            isOpaque(*property.type) ? Ref::none() : Box<Descriptor>::make(Box<Descriptor>::type, &property);
        succeeded(
            PyList_Append(list, makeTuple(property.name, descriptor, property.ownClient || property.otherClients)));
    }
    return list;
}

/// Each type that has this part, as orrery_script.classes.Declared has it.
Ref describeTypes(bw::Side side) {
    Ref list = Ref::own(PyList_New(0));
    for (const bw::EntityType& type : game().server.definitions().types()) {
        if (type.isActor || !(side == bw::Side::Base ? type.hasBase : type.hasCell)) continue;
        const auto methods = type.methods(side);
        const Ref methodNames =
            makeList(methods.size(), [&](std::size_t each) { return toPython(methods[each].name); });
        const Ref components = makeList(type.components.size(), [&](std::size_t each) {
            return makeTuple(type.components[each].name, type.components[each].typeName);
        });
        succeeded(PyList_Append(
            list, makeTuple(type.name, type.hasClient, describeProperties(type, side), methodNames, components)));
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
    define(module, "copy_property", [](const bw::ServerEntity& entity, std::string_view name) {
        const bw::PropertyDef& property = entity.type().property(name);
        return toPython(entity.get(property), *property.type);
    });
    define(module, "set_property", [](bw::ServerEntity& entity, std::string_view name, PyObject* value) {
        const bw::PropertyDef& property = entity.type().property(name);
        entity.set(property, toValue(value, *property.type));
    });
}

}  // namespace orrery::script
