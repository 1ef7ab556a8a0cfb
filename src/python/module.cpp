#include <orrery/engine/archive.h>
#include <orrery/engine/version.h>

#include <system_error>

#include "python/bindings.h"

namespace orrery::python {

Shared share(py::object object) {
    return {new py::object(std::move(object)), [](const py::object* held) {
                const py::gil_scoped_acquire gil;
                delete held;
            }};
}

py::dict declareAll(Parameters& parameters, py::handle declarations) {
    py::dict values;
    for (const auto [key, declaration] : declarations.cast<py::dict>()) {
        const auto name = key.cast<std::string>();
        const auto description = declaration.attr("description").cast<std::string>();
        const ParameterRange range{declaration.attr("low").cast<double>(), declaration.attr("high").cast<double>()};
        const bool required = declaration.attr("required").cast<bool>();
        const auto declare = [&]<class T>(const T& byDefault) -> ParameterValue {
            return required ? parameters.require<T>(name, range, description)
                            : parameters.declare(name, byDefault, range, description);
        };
        values[key] = std::visit(declare, declaration.attr("default").cast<ParameterValue>());
    }
    return values;
}

}  // namespace orrery::python

// NOLINTNEXTLINE: the macro's own code
PYBIND11_MODULE(_native, module) {
    using namespace orrery::python;
    module.attr("VERSION") = orrery::kVersion;
    py::register_exception<orrery::InputError>(module, "InputError", PyExc_ValueError);
    py::register_exception<orrery::ArchiveError>(module, "SnapshotError", PyExc_ValueError);
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const std::system_error& error) {
            PyErr_SetObject(PyExc_OSError, py::make_tuple(error.code().value(), error.what()).ptr());
        }
    });
    bindWorlds(module);
    bindRuns(module);
    bindComponents(module);
    bindModels(module);
    bindSpaces(module);
    bindAgentObjects(module);
    bindBatches(module);
}
