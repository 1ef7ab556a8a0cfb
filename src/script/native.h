#pragma once

#include <list>
#include <memory>
#include <tuple>

#include "script/values.h"

/// How the module orrery_script.native is made from C++ functions. orrery_script/native.pyi lists what it has.
namespace orrery::script {

void addVectors(PyObject* module);
void addMailboxes(PyObject* module);
void addEntities(PyObject* module);
void addProperties(PyObject* module);
void addContainers(PyObject* module);
void addCalls(PyObject* module);

/// A part's methods, as a list of orrery_script.signatures.Method.
[[nodiscard]] Ref describeMethods(const bw::EntityType& type, bw::Side side);

/// Every way in from Python: it gives `work()` as a slot does, so a Ref as a pointer and nothing as 0, or else sets
/// Python's error and gives null or -1.
template <class Work>
auto guarded(const Work& work) noexcept {
    using Result = decltype(work());
    try {
        game();
        if constexpr (std::is_same_v<Result, Ref>) {
            return work().release();
        } else if constexpr (std::is_void_v<Result>) {
            work();
            return 0;
        } else {
            return work();
        }
    } catch (...) {
        raiseCurrent();
    }
    if constexpr (std::is_same_v<Result, Ref>) {
        return static_cast<PyObject*>(nullptr);
    } else {
        return static_cast<std::conditional_t<std::is_void_v<Result>, int, Result>>(-1);
    }
}

/// A function as the C function of a slot.
template <auto Function>
struct Guarded;
template <class Result, class... Args, Result (*Function)(Args...)>
struct Guarded<Function> {
    static auto call(Args... args) noexcept {
        return guarded([&] { return Function(args...); });
    }
};

template <auto Function>
PyType_Slot slot(int number) {
    return {number, reinterpret_cast<void*>(&Guarded<Function>::call)};
}

/// A script's function for the server to call later, as a script of the side that gave it. None does nothing.
class Callback {
public:
    explicit Callback(PyObject* callable);

    [[nodiscard]] bool isNone() const { return !kept_; }

    template <class... Args>
    void operator()(const Args&... args) const {
        with([&](PyObject* callable) { callObject(callable, args...); });
    }
    template <class Work>
    void with(const Work& work) const {
        if (!kept_ || kept_->list.expired()) return;
        game().run(side_, [&] { work(Ref::share(*kept_->place)); });
    }

private:
    struct Kept {
        std::weak_ptr<std::list<Ref>> list;
        std::list<Ref>::iterator place;

        ~Kept();
    };

    std::shared_ptr<Kept> kept_;
    bw::Side side_ = game().side;
};

/// Throws unless it is a script's entity.
[[nodiscard]] bw::ServerEntity& entityOf(PyObject* object);

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

/// A number, a vector or a Value. Python's own numbers take a short cut.
template <class T>
T plainFrom(PyObject* object) {
    if constexpr (std::is_floating_point_v<T>) {
        if (PyFloat_CheckExact(object)) return static_cast<T>(PyFloat_AS_DOUBLE(object));
    } else if constexpr (std::is_integral_v<T>) {
        int overflow = 1;
        const long number = PyLong_CheckExact(object) ? PyLong_AsLongAndOverflow(object, &overflow) : 0;
        if (overflow == 0 && std::in_range<T>(number)) return static_cast<T>(number);
    }
    return toValue(object, *bw::DataType::plain(bw::kPlainKind<T>)).template as<T>();
}

/// A native function's argument.
template <class Parameter>
decltype(auto) fromPython(PyObject* object) {
    using T = std::remove_cvref_t<Parameter>;
    if constexpr (std::is_same_v<T, PyObject*> || std::is_same_v<T, Callback>) {
        return T{object};
    } else if constexpr (std::is_same_v<T, bw::ServerEntity>) {
        return entityOf(object);
    } else if constexpr (std::is_base_of_v<bw::ServerEntity, T>) {
        auto* part = dynamic_cast<T*>(&entityOf(object));
        if (part == nullptr) fail(PyExc_TypeError, "a " + entityOf(object).typeName() + " is the wrong kind of entity");
        return *part;
    } else if constexpr (kIsOptional<T>) {
        return object == Py_None ? T() : T(fromPython<typename T::value_type>(object));
    } else if constexpr (std::is_same_v<T, std::string_view>) {
        if (!PyUnicode_Check(object)) toValue(object).refuse("a name");
        return utf8(object);
    } else if constexpr (std::is_same_v<T, bw::Side>) {
        return utf8(object) == "cell" ? bw::Side::Cell : bw::Side::Base;
    } else if constexpr (std::is_same_v<T, bool>) {
        return succeeded(PyObject_IsTrue(object)) != 0;
    } else if constexpr (std::is_same_v<T, bw::Mailbox>) {
        return toValue(object, *bw::DataType::plain(bw::TypeKind::Mailbox)).as<T>();
    } else {
        return plainFrom<T>(object);
    }
}

template <class Lambda, class Result, class... Args>
Ref callNative(Result (Lambda::* /*signature*/)(Args...) const, PyObject* const* args, Py_ssize_t count) {
    if (count != sizeof...(Args)) fail(PyExc_TypeError, "wrong number of arguments");
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        if constexpr (std::is_void_v<Result>) {
            Lambda()(fromPython<Args>(args[Index])...);
            return Ref::none();
        } else {
            return toPython(Lambda()(fromPython<Args>(args[Index])...));
        }
    }(std::index_sequence_for<Args...>());
}

/// Adds a lambda that captures nothing, as a function of positional arguments.
template <class Lambda>
void define(PyObject* module, const char* name, Lambda /*lambda*/) {
    const auto call = +[](PyObject*, PyObject* const* args, Py_ssize_t count) noexcept {
        return guarded([&] { return callNative(&Lambda::operator(), args, count); });
    };
    static PyMethodDef table[] = {
        {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(call)), METH_FASTCALL, nullptr}, {}};
    succeeded(PyModule_AddFunctions(module, table));
}

}  // namespace orrery::script
