#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <exception>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace apollo::bw {}

/// Ownership and errors for CPython's own interface, which is what makes calls in both directions cheap.
namespace orrery::script {

namespace bw = apollo::bw;

/// Python's error indicator is set.
struct Raised : std::exception {};

[[noreturn]] void fail(PyObject* exceptionType, std::string_view message);

/// One counted reference, or null.
class Ref {
public:
    Ref() = default;
    Ref(Ref&& other) noexcept : object_(other.release()) {}
    Ref& operator=(Ref&& other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() { Py_XDECREF(object_); }

    /// Takes a call's result, and throws Raised if that is null.
    static Ref own(PyObject* result) {
        if (result == nullptr) [[unlikely]]
            throw Raised();
        return Ref(result);
    }
    static Ref share(PyObject* borrowed) { return own(Py_XNewRef(borrowed)); }
    static Ref none() { return share(Py_None); }

    operator PyObject*() const { return object_; }
    [[nodiscard]] PyObject* get() const { return object_; }
    [[nodiscard]] PyTypeObject* asType() const { return reinterpret_cast<PyTypeObject*>(object_); }
    PyObject* release() { return std::exchange(object_, nullptr); }

private:
    explicit Ref(PyObject* object) : object_(object) {}

    PyObject* object_ = nullptr;
};

/// For the calls that fail with a negative number.
template <class Status>
Status succeeded(Status status) {
    if (status < 0) throw Raised();
    return status;
}

/// It lasts as long as `text`.
inline std::string_view utf8(PyObject* text) {
    Py_ssize_t size = 0;
    const char* bytes = PyUnicode_AsUTF8AndSize(text, &size);
    if (bytes == nullptr) throw Raised();
    return {bytes, static_cast<std::size_t>(size)};
}

inline Ref attribute(PyObject* object, const char* name) { return Ref::own(PyObject_GetAttrString(object, name)); }

/// Sets Python's error indicator from the C++ exception that is being handled.
void raiseCurrent();

/// A Python object that holds a T.
template <class T>
struct Box {
    PyObject header;
    T value;

    /// The module keeps it alive.
    static inline PyTypeObject* type = nullptr;

    static T& of(PyObject* object) { return reinterpret_cast<Box*>(object)->value; }
    /// Null if it is no such object.
    static T* find(PyObject* object) { return PyObject_TypeCheck(object, type) ? &of(object) : nullptr; }

    /// Making the T must not throw.
    template <class... Args>
    static Ref make(PyTypeObject* subtype, Args&&... args) {
        Ref object = Ref::own(subtype->tp_alloc(subtype, 0));
        new (&of(object)) T{std::forward<Args>(args)...};
        return object;
    }

    static void define(PyObject* module, const char* name, std::vector<PyType_Slot> slots,
                       unsigned flags = Py_TPFLAGS_DISALLOW_INSTANTIATION) {
        slots.push_back({Py_tp_dealloc, reinterpret_cast<void*>(&destroy)});
        slots.push_back({});
        PyType_Spec spec{name, sizeof(Box), 0, flags, slots.data()};
        const Ref made = Ref::own(PyType_FromSpec(&spec));
        type = made.asType();
        succeeded(PyModule_AddType(module, type));
    }

private:
    static void destroy(PyObject* object) {
        PyTypeObject* own = Py_TYPE(object);
        std::destroy_at(&of(object));
        own->tp_free(object);
        Py_DECREF(own);
    }
};

}  // namespace orrery::script
