#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>

#include <orrery/run/model.h>

namespace orrery::python {

namespace py = pybind11;

/// A Python object that C++ may copy and drop on any thread, with or without the GIL.
using Shared = std::shared_ptr<const py::object>;
[[nodiscard]] Shared share(py::object object);

/// Declares each `orrery.Parameter` of a dict, and returns the values under the same names.
[[nodiscard]] py::dict declareAll(Parameters& parameters, py::handle declarations);

/// A scenario's or a Python model's.
struct Loader {
    ModelLoader load;
    /// Python code holds parts of such a model, so only the GIL keeps other threads out of its ticks.
    bool needsGil = false;
};

void bindWorlds(py::module_& module);
void bindRuns(py::module_& module);
void bindComponents(py::module_& module);
void bindModels(py::module_& module);
void bindSpaces(py::module_& module);
void bindAgentObjects(py::module_& module);
void bindBatches(py::module_& module);

}  // namespace orrery::python
