#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "script/native.h"

// The storage and arithmetic of Math's vectors. orrery_script/vectors.py has the rest.
namespace orrery::script {
namespace {

struct Vector {
    std::array<float, 4> floats{};  ///< Those past `size` are 0.
    std::uint8_t size = 0;
    bool readOnly = false;
};
using VectorBox = Box<Vector>;

/// Nothing unless it is a vector, a list or a tuple of that size.
std::optional<Vector> operand(PyObject* object, std::size_t size) {
    if (const Vector* vector = VectorBox::find(object)) {
        return vector->size == size ? std::optional(*vector) : std::nullopt;
    }
    if (!PyTuple_Check(object) && !PyList_Check(object)) return std::nullopt;
    const Ref items = Ref::own(PySequence_Tuple(object));
    if (std::cmp_not_equal(PyTuple_GET_SIZE(items.get()), size)) return std::nullopt;
    Vector vector{.size = static_cast<std::uint8_t>(size)};
    for (std::size_t axis = 0; axis < size; ++axis) {
        vector.floats[axis] = fromPython<float>(PyTuple_GET_ITEM(items.get(), axis));
    }
    return vector;
}

Vector required(PyObject* object, std::size_t size) {
    if (const auto vector = operand(object, size)) return *vector;
    fail(PyExc_TypeError, fmt::format("expected {} numbers, not {}", size, utf8(Ref::own(PyObject_Repr(object)))));
}

Ref fresh(const Vector& vector) { return makeVector(std::span(vector.floats).first(vector.size), false); }

Ref newVector(PyTypeObject* type, PyObject* args, PyObject* keywords) {
    std::uint8_t size = 2;
    while (size <= 4 && PyType_IsSubtype(type, game().vectorClasses[size - 2].asType()) == 0) ++size;
    if (size > 4 || keywords != nullptr) fail(PyExc_TypeError, "a vector is made from its numbers, or from another");
    const Py_ssize_t count = PyTuple_GET_SIZE(args);
    const Vector given = count == 0 ? Vector() : required(count == 1 ? PyTuple_GET_ITEM(args, 0) : args, size);
    return VectorBox::make(type, given.floats, size);
}

Py_ssize_t vectorSize(PyObject* self) { return VectorBox::of(self).size; }

float& axisOf(PyObject* self, Py_ssize_t axis) {
    Vector& vector = VectorBox::of(self);
    if (axis < 0 || axis >= vector.size) fail(PyExc_IndexError, "vector index out of range");
    return vector.floats[axis];
}

/// Iteration ends here, so it must not cost a C++ exception.
PyObject* getAxis(PyObject* self, Py_ssize_t axis) {
    const Vector& vector = VectorBox::of(self);
    if (axis >= 0 && axis < vector.size) return PyFloat_FromDouble(vector.floats[axis]);
    PyErr_SetString(PyExc_IndexError, "vector index out of range");
    return nullptr;
}

void setAxis(PyObject* self, Py_ssize_t axis, PyObject* number) {
    if (number == nullptr) fail(PyExc_TypeError, "a vector's numbers cannot be deleted");
    if (VectorBox::of(self).readOnly) {
        fail(PyExc_TypeError, "this vector is a property's: assign a new one, or change a copy such as Vector3(v)");
    }
    axisOf(self, axis) = fromPython<float>(number);
}

template <Py_ssize_t Axis>
PyGetSetDef named(const char* name) {
    const getter get = [](PyObject* self, void*) {
        if (Axis < vectorSize(self)) return getAxis(self, Axis);
        return PyErr_Format(PyExc_AttributeError, "a %s has no %c", Py_TYPE(self)->tp_name, "xyzw"[Axis]);
    };
    return {name, get,
            [](PyObject* self, PyObject* number, void*) { return Guarded<setAxis>::call(self, Axis, number); }, nullptr,
            nullptr};
}

template <class Operation>
Ref combine(PyObject* left, PyObject* right) {
    const std::size_t size = VectorBox::of(VectorBox::find(left) == nullptr ? right : left).size;
    std::optional<Vector> a = operand(left, size);
    const std::optional<Vector> b = operand(right, size);
    if (!a || !b) return Ref::share(Py_NotImplemented);
    std::ranges::transform(a->floats, b->floats, a->floats.begin(), Operation());
    return fresh(*a);
}

Ref multiply(PyObject* left, PyObject* right) {
    if (VectorBox::find(left) == nullptr) std::swap(left, right);
    if (PyNumber_Check(right) == 0) return combine<std::multiplies<>>(left, right);
    const auto factor = fromPython<double>(right);
    Vector product = VectorBox::of(left);
    for (float& number : product.floats) number = static_cast<float>(number * factor);
    return fresh(product);
}

/// The sum of `term` over the pairs of numbers.
template <class Term>
double sumOver(PyObject* self, PyObject* other, const Term& term) {
    const Vector* a = VectorBox::find(self);
    if (a == nullptr) fail(PyExc_TypeError, "expected a vector");
    const Vector b = required(other, a->size);
    double sum = 0;
    for (std::size_t axis = 0; axis < b.size; ++axis) sum += term(double{a->floats[axis]}, double{b.floats[axis]});
    return sum;
}

}  // namespace

Ref makeVector(std::span<const float> floats, bool readOnly) {
    Vector vector{.size = static_cast<std::uint8_t>(floats.size()), .readOnly = readOnly};
    std::ranges::copy(floats, vector.floats.begin());
    return VectorBox::make(game().vectorClasses.at(floats.size() - 2).asType(), vector);
}

std::span<const float> floatsOf(PyObject* object) {
    const Vector* vector = VectorBox::find(object);
    return vector == nullptr ? std::span<const float>() : std::span(vector->floats).first(vector->size);
}

void addVectors(PyObject* module) {
    static PyGetSetDef axes[] = {named<0>("x"), named<1>("y"), named<2>("z"), named<3>("w"), {}};
    VectorBox::define(module, "Math.Vector",
                      {slot<newVector>(Py_tp_new),
                       slot<vectorSize>(Py_sq_length),
                       {Py_sq_item, reinterpret_cast<void*>(&getAxis)},
                       slot<setAxis>(Py_sq_ass_item),
                       slot<combine<std::plus<>>>(Py_nb_add),
                       slot<combine<std::minus<>>>(Py_nb_subtract),
                       slot<multiply>(Py_nb_multiply),
                       {Py_tp_getset, axes}},
                      Py_TPFLAGS_BASETYPE);
    define(module, "dot", [](PyObject* a, PyObject* b) { return sumOver(a, b, std::multiplies<>()); });
    define(module, "distance_squared", [](PyObject* a, PyObject* b) {
        return sumOver(a, b, [](double p, double q) { return (p - q) * (p - q); });
    });
}

}  // namespace orrery::script
