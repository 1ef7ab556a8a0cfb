#include "script/interpreter.h"

#include <cstdlib>

#include <orrery/script/scripts.h>

#include "script/native.h"

namespace orrery::script {
namespace {

struct Source {
    const char* file;
    std::string_view text;
};

constexpr Source kSources[] = {
#include <script_package.inc>
};

void require(const PyStatus& status) {
    if (PyStatus_Exception(status) == 0) return;
    throw ScriptError(std::string("Python cannot start: ") +
                      (status.err_msg == nullptr ? "it exited" : status.err_msg));
}

void startPython() {
    PyPreConfig early;
    PyPreConfig_InitPythonConfig(&early);
    early.configure_locale = 0;
    early.utf8_mode = 1;
    require(Py_PreInitialize(&early));

    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    const std::unique_ptr<PyConfig, decltype(&PyConfig_Clear)> cleared(&config, PyConfig_Clear);
    config.install_signal_handlers = 0;
    config.configure_c_stdio = 0;
    config.buffered_stdio = 0;
    // Otherwise the library and the packages are those of whichever python3 comes first on the PATH.
    const char* chosen = std::getenv("ORRERY_INTERPRETER");
    require(PyConfig_SetBytesString(&config, &config.program_name, chosen == nullptr ? ORRERY_INTERPRETER : chosen));
    require(Py_InitializeFromConfig(&config));
}

/// The package's __init__ finds the other modules in SOURCES.
void importPackage() {
    const Ref native = Ref::share(PyImport_AddModule("orrery_script.native"));
    for (const auto add : {addVectors, addMailboxes, addEntities, addProperties, addContainers, addCalls}) add(native);

    const Ref package = Ref::share(PyImport_AddModule("orrery_script"));
    const Ref sources = Ref::own(PyDict_New());
    for (const auto& [file, text] : kSources) succeeded(PyDict_SetItemString(sources, file, toPython(text)));
    succeeded(PyModule_AddObjectRef(package, "SOURCES", sources));
    succeeded(PyModule_AddObjectRef(package, "native", native));
    const char* first = PyUnicode_AsUTF8(PyDict_GetItemString(sources, "__init__.py"));
    const Ref code = Ref::own(Py_CompileString(first, "<orrery_script>", Py_file_input));
    Ref::own(PyImport_ExecCodeModule("orrery_script", code));
}

PyObject* exceptionFor(bw::Fault fault) {
    if (fault == bw::Fault::Type) return PyExc_TypeError;
    return fault == bw::Fault::Limit ? PyExc_OverflowError : PyExc_ValueError;
}

void setError(PyObject* exceptionType, std::string_view message) {
    PyObject* text = PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "backslashreplace");
    if (text != nullptr) PyErr_SetObject(exceptionType, Ref::own(text));
}

}  // namespace

Interpreter::Interpreter() {
    if (Py_IsInitialized() != 0) throw ScriptError("a process can run only one game's scripts at a time");
    startPython();
    try {
        importPackage();
    } catch (const Raised&) {
        PyErr_Print();
        Py_FinalizeEx();
        throw ScriptError("Python cannot start: its standard library does not fit this program");
    }
}

Interpreter::~Interpreter() { Py_FinalizeEx(); }

Ref takeError() {
    PyObject* type = nullptr;
    PyObject* value = nullptr;
    PyObject* traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    const Ref ownType = Ref::own(type);
    Ref error = Ref::own(value);
    if (traceback != nullptr) PyException_SetTraceback(error, Ref::own(traceback));
    return error;
}

std::string takeTraceback() {
    const Ref error = takeError();
    // An interrupted script's tracer would end this too.
    PyThreadState_EnterTracing(PyThreadState_Get());
    std::string text = Py_TYPE(error.get())->tp_name;
    try {
        text = utf8(callMethod(Ref::own(PyImport_ImportModule("orrery_script.errors")), "describe", error));
    } catch (const Raised&) {
        PyErr_Clear();  // The stack or the memory is full, so the name has to do.
    }
    PyThreadState_LeaveTracing(PyThreadState_Get());
    return text;
}

void fail(PyObject* exceptionType, std::string_view message) {
    setError(exceptionType, message);
    throw Raised();
}

void raiseCurrent() {
    try {
        throw;
    } catch (const Raised&) {
        return;
    } catch (const bw::GameError& error) {
        setError(exceptionFor(error.fault()), error.what());
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        setError(PyExc_RuntimeError, error.what());
    }
}

}  // namespace orrery::script
