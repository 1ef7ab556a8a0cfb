// The base of a Python model's agents. It is written against Python's own API, because a property must be nearly as
// quick to read as a plain attribute, and a call through pybind11 takes ten times as long.

#include <fmt/core.h>

#include <array>
#include <deque>

#include "python/arrays.h"
#include "python/kind.h"

namespace orrery::python {
namespace {

struct AgentObject {
    PyObject base;
    Kind* kind;  ///< Null once the kind has forgotten it.
    Id id;
    Row row;  ///< Where it was last seen.
};

PyTypeObject* agentType = nullptr;

AgentObject& asAgent(py::handle object) { return *reinterpret_cast<AgentObject*>(object.ptr()); }

bool findRow(AgentObject& object) {
    if (object.kind == nullptr) return false;
    const Table& table = object.kind->table();
    if (object.row >= table.rows() || table.ids()[object.row] != object.id) object.row = table.find(object.id);
    return object.row != kNoRow;
}

/// If not, it sets Python's error.
bool requireAlive(AgentObject& object) {
    if (findRow(object)) return true;
    PyErr_Format(PyExc_ReferenceError, "%s %llu has been removed, or its world is gone", Py_TYPE(&object.base)->tp_name,
                 static_cast<unsigned long long>(object.id));
    return false;
}

/// What a getter and a setter get as their closure.
struct PropertyDefinition {
    std::string name;
    std::size_t column;
    PyGetSetDef accessors{};
};

/// Null, with Python's error set, for a dead agent or for the property of another class.
const AnyColumn* columnOf(AgentObject& object, void* closure) {
    if (!requireAlive(object)) return nullptr;
    const auto& property = *static_cast<const PropertyDefinition*>(closure);
    const auto columns = object.kind->table().columns();
    if (property.column < columns.size()) return columns[property.column].get();
    PyErr_SetString(PyExc_AttributeError, property.name.c_str());
    return nullptr;
}

PyObject* getProperty(PyObject* self, void* closure) {
    const AnyColumn* column = columnOf(asAgent(self), closure);
    if (column == nullptr) return nullptr;
    return withValueType(column->type(),
                         [&]<class T>(T) { return py::cast(Column<T>(*column)[asAgent(self).row]).release().ptr(); });
}

int setProperty(PyObject* self, PyObject* value, void* closure) {
    const AnyColumn* column = columnOf(asAgent(self), closure);
    if (column == nullptr) return -1;
    return withValueType(column->type(), [&]<class T>(T) {
        py::detail::make_caster<T> converted;
        if (!converted.load(value, true)) {
            PyErr_Format(PyExc_ValueError, "the property '%s' cannot hold %R",
                         static_cast<const PropertyDefinition*>(closure)->name.c_str(), value);
            return -1;
        }
        // Converting may have run Python code.
        if (!requireAlive(asAgent(self))) return -1;
        Column<T>{*column}[asAgent(self).row] = py::detail::cast_op<T>(converted);
        return 0;
    });
}

int refusePlace(PyObject* /*self*/, PyObject* /*value*/, void* closure) {
    PyErr_Format(PyExc_AttributeError, "'%s' changes only by a move, such as move_to(), so that searches stay right",
                 static_cast<const PropertyDefinition*>(closure)->name.c_str());
    return -1;
}

PyObject* getId(PyObject* self, void* /*closure*/) { return PyLong_FromUnsignedLongLong(asAgent(self).id); }

PyObject* getAlive(PyObject* self, void* /*closure*/) { return py::bool_(findRow(asAgent(self))).release().ptr(); }

PyObject* getModel(PyObject* self, void* /*closure*/) {
    if (asAgent(self).kind == nullptr && !requireAlive(asAgent(self))) return nullptr;
    try {
        return asAgent(self).kind->script().kept(0).release().ptr();
    } catch (py::error_already_set& error) {
        error.restore();
        return nullptr;
    }
}

py::object makeDescriptor(const std::string& name, std::size_t column, bool writable) {
    static std::deque<PropertyDefinition> definitions;  // Python wants them to outlive their descriptors.
    PropertyDefinition& property = definitions.emplace_back(PropertyDefinition{name, column});
    property.accessors = {property.name.c_str(), getProperty, writable ? setProperty : refusePlace, nullptr, &property};
    return py::reinterpret_steal<py::object>(PyDescr_NewGetSet(agentType, &property.accessors));
}

py::list objectsNear(Kind& kind, Vec2 place, Reach reach, ConstAgent except) {
    std::vector<Agent> found;
    found.reserve(32);
    kind.findNear(place, reach, except, found);
    py::list objects(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        PyList_SET_ITEM(objects.ptr(), static_cast<Py_ssize_t>(i), kind.objectOf(found[i]).release().ptr());
    }
    return objects;
}

void bindAgentCalls(py::module_& module) {
    module.def("remove", [](py::handle who) {
        const Located self = locate(who);
        self.kind->agents().remove(self.agent);
    });
    module.def("clone", [](py::handle who) {
        const Located self = locate(who);
        return self.kind->objectOf(self.kind->agents().clone(self.agent));
    });
    module.def("move_to", [](py::handle who, double x, double y) {
        const Located self = locate(who);
        return self.kind->moveTo(self.agent, {x, y});
    });
    module.def("move_to_free_cell", [](py::handle who) {
        const Located self = locate(who);
        return self.kind->moveToFreeCell(self.agent);
    });
    module.def("walk", [](py::handle who, double radius, bool diamond) {
        const Located self = locate(who);
        self.kind->walk(self.agent, {radius, diamond});
    });
    module.def("neighbours", [](py::handle who, double radius, bool diamond) {
        const Located self = locate(who);
        return objectsNear(*self.kind, self.kind->placeOf(self.agent), {radius, diamond}, self.agent);
    });
    module.def("nearest", [](py::handle who, Kind& kind, double radius) {
        const Located self = locate(who);
        return kind.objectOf(kind.nearest(self.kind->placeOf(self.agent), radius, self.agent));
    });
    module.def("near", [](Kind& kind, double x, double y, double radius, bool diamond) {
        return objectsNear(kind, {x, y}, {radius, diamond}, {});
    });
}

}  // namespace

Kind::~Kind() {
    for (const py::object& object : objects_) asAgent(object).kind = nullptr;
}

void Kind::addProperty(std::string name, const std::string& dtype, bool averaged, std::vector<std::string> labels) {
    properties_.push_back(
        std::make_unique<AnyProperty>(*agents_, std::move(name), valueTypeNamed(dtype),
                                      ColumnOptions{.averaged = averaged, .labels = std::move(labels)}));
}

void Kind::setClass(py::handle type) {
    if (PyObject_IsSubclass(type.ptr(), reinterpret_cast<PyObject*>(agentType)) != 1) {
        throw py::type_error("a kind needs a subclass of orrery.Agent");
    }
    classNumber_ = script_->keep(py::reinterpret_borrow<py::object>(type));
}

py::object Kind::objectOf(Agent agent) {
    const Id id = agent ? agents_->id(agent) : kNoId;
    if (id == kNoId) return py::none();
    if (const py::handle* known = objectsById_.find(id)) {
        asAgent(*known).row = agents_->rowToRead(agent);
        return py::reinterpret_borrow<py::object>(*known);
    }
    if (objects_.size() > (2 * std::size_t{agents_->count()}) + 64) forgetDeadObjects();
    const py::object type = script_->kept(classNumber_);
    auto object =
        py::reinterpret_steal<py::object>(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type.ptr()), 0));
    if (!object) throw py::error_already_set();
    asAgent(object).kind = this;
    asAgent(object).id = id;
    objects_.push_back(object);
    objectsById_.insert(id, object);
    return object;
}

void Kind::forgetDeadObjects() {
    // They are dropped only once all is in order again, because that can run Python code.
    const std::vector<py::object> all = std::exchange(objects_, {});
    for (const py::object& object : all) {
        if (findRow(asAgent(object))) {
            objects_.push_back(object);
        } else {
            objectsById_.erase(asAgent(object).id);
            asAgent(object).kind = nullptr;
        }
    }
}

void Kind::refuse(const char* lack) const { throw py::type_error(fmt::format("'{}' {}", table().name(), lack)); }

Located locate(py::handle object) {
    if (PyObject_TypeCheck(object.ptr(), agentType) == 0) throw py::type_error("expected an agent");
    AgentObject& self = asAgent(object);
    if (!requireAlive(self)) throw py::error_already_set();
    return {self.kind->script().shared_from_this(), self.kind, self.kind->agents().at(self.row)};
}

void bindAgentObjects(py::module_& module) {
    static std::array<PyGetSetDef, 4> accessors{{{"id", getId, nullptr, nullptr, nullptr},
                                                 {"alive", getAlive, nullptr, nullptr, nullptr},
                                                 {"model", getModel, nullptr, nullptr, nullptr},
                                                 {}}};
    std::array<PyType_Slot, 2> slots{{{Py_tp_getset, accessors.data()}, {}}};
    PyType_Spec spec{"orrery._native.Agent", sizeof(AgentObject), 0,
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots.data()};
    const py::handle type = PyType_FromSpec(&spec);
    if (!type) throw py::error_already_set();
    agentType = reinterpret_cast<PyTypeObject*>(type.ptr());
    module.attr("Agent") = type;
    module.def("descriptor", makeDescriptor);
    bindAgentCalls(module);
}

}  // namespace orrery::python
