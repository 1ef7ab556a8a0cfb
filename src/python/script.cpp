#include "python/script.h"

#include <algorithm>
#include <numeric>

#include <orrery/engine/event.h>
#include <orrery/space/cell_field.h>

#include "python/arrays.h"
#include "python/kind.h"

namespace orrery::python {
namespace {

struct ScriptedModel final : Model {
    using Model::Model;

    void setUp() override { scratch(script); }

    void step() override {
        const py::gil_scoped_acquire gil;
        script->kept(0).attr("step")();
    }

    const Script* script = nullptr;
};

/// State that never moves, for NumPy to look at in place.
struct Memory {
    std::shared_ptr<Script> owner;
    std::span<std::byte> bytes;
};

Loader modelLoader(const std::string& name, py::object declarations, py::object build, Tick ticks, Tick every,
                   bool endsWhenAllHaveDied) {
    const MakeSimulation make = [declarations = share(std::move(declarations)), build = share(std::move(build))](
                                    std::uint64_t seed, Parameters& parameters) {
        const py::gil_scoped_acquire gil;
        const py::dict values = declareAll(parameters, *declarations);
        const auto script = std::make_shared<Script>(seed, parameters);
        std::shared_ptr<Simulation> simulation(&script->simulation(), [owner = script](Simulation*) mutable {
            const py::gil_scoped_acquire lastGil;
            std::exchange(owner, nullptr)->release();
        });
        (*build)(script, values);
        return simulation;
    };
    const ModelDefaults defaults{.ticks = ticks, .every = every, .endsWhenAllHaveDied = endsWhenAllHaveDied};
    return {.load = loaderOf(name, make, defaults), .needsGil = true};
}

void addMeasure(Script& script, std::string name, py::object read) {
    script.simulation().addMeasure(std::move(name), [&script, number = script.keep(std::move(read))] {
        const py::gil_scoped_acquire gil;
        return script.kept(number)().cast<Number>();
    });
}

Memory addVariable(Script& script, const std::string& name, bool whole) {
    const auto bytesOf = [](auto& value) { return std::span<std::byte>(std::as_writable_bytes(std::span(&value, 1))); };
    Model& model = script.model();
    return {script.shared_from_this(),
            whole ? bytesOf(model.variable<std::int64_t>(name, 0)) : bytesOf(model.variable<double>(name, 0))};
}

Memory addCellField(Script& script, const Extent& space, std::string name, const std::string& dtype) {
    const auto& field = script.simulation().add<CellValues>(std::move(name), space.bounds(), valueTypeNamed(dtype));
    space.show(field);
    return {script.shared_from_this(), field.bytes()};
}

void diffuseField(Script& script, const std::string& name, double share, bool diamond) {
    auto* field = script.simulation().find<CellValues>(name);
    if (field == nullptr) throw py::key_error(name);
    field->diffuse(share, diamond ? vonNeumann() : moore(), script.simulation().workers());
}

void bindRandom(py::module_& module) {
    py::class_<Random, std::shared_ptr<Random>>(module, "Random")
        .def(py::init([](Script& script) { return script.handleTo(script.simulation().stream()); }))
        .def("unit", &Random::unit)
        .def("chance", &Random::chance)
        .def("below", &Random::below)
        .def("normal", &Random::normal)
        .def("exponential", &Random::exponential)
        .def("_order",
             [](Random& random, std::size_t count) {
                 std::vector<std::int64_t> order(count);
                 std::iota(order.begin(), order.end(), 0);
                 random.shuffle(order);
                 const Array<std::int64_t> array(count);
                 std::ranges::copy(order, array.begin());
                 return array.object();
             })
        .def("_units", [](Random& random, std::size_t count) {
            const Array<double> numbers(count);
            for (double& number : numbers) number = random.unit();
            return numbers.object();
        });
}

void bindEvents(py::module_& module) {
    py::class_<Event, std::shared_ptr<Event>>(module, "Event")
        .def(py::init([](Script& script, std::string name, py::object action) {
            return script.add<Event>(script.model(), std::move(name),
                                     [&script, number = script.keep(std::move(action))] {
                                         const py::gil_scoped_acquire gil;
                                         script.kept(number)();
                                     });
        }))
        .def("after", [](Event& event, double delay) { return event.after(delay); })
        .def("every", [](Event& event, double period) { return event.every(period); })
        .def("cancel", &Event::cancel);

    py::class_<AgentEvent, std::shared_ptr<AgentEvent>>(module, "AgentEvent")
        .def(py::init([](Kind& kind, const std::string& name, py::object action) {
            Script& script = kind.script();
            return script.add<AgentEvent>(kind.agents(), name,
                                          [&kind, number = script.keep(std::move(action))](Agent agent) {
                                              const py::gil_scoped_acquire gil;
                                              kind.script().kept(number)(kind.objectOf(agent));
                                          });
        }))
        .def("after",
             [](AgentEvent& event, double delay, py::handle who) { return event.after(delay, locate(who).agent); })
        .def("every",
             [](AgentEvent& event, double period, py::handle who) { return event.every(period, locate(who).agent); })
        .def("cancel", [](AgentEvent& event, TimerId timer, py::handle who) -> bool {
            return event.cancel(timer, locate(who).agent);
        });
}

}  // namespace

Script::Script(std::uint64_t seed, Parameters& parameters) : simulation_(seed) {
    auto& model = Model::create<ScriptedModel>(simulation_, parameters);
    model.script = this;
    model_ = &model;
}

Script::~Script() {
    while (!members_.empty()) members_.pop_back();
}

std::size_t Script::keep(py::object object) {
    kept_.push_back(std::move(object));
    return kept_.size() - 1;
}

py::object Script::kept(std::size_t number) const {
    if (number < kept_.size()) return kept_[number];
    PyErr_SetString(PyExc_ReferenceError, "the model's world is gone: keep the World while you use its agents");
    throw py::error_already_set();
}

py::object pythonModelOf(const Simulation& simulation) {
    const auto models = simulation.all<ScriptedModel>();
    return models.empty() ? py::none() : models.front()->script->kept(0);
}

void bindModels(py::module_& module) {
    module.def("model_loader", modelLoader);

    py::class_<Memory>(module, "Memory", py::buffer_protocol()).def_buffer([](const Memory& memory) {
        return py::buffer_info(reinterpret_cast<std::uint8_t*>(memory.bytes.data()), std::ssize(memory.bytes));
    });

    py::class_<Script, std::shared_ptr<Script>>(module, "Script")
        .def("keep", &Script::keep)
        .def("time", [](Script& script) { return script.simulation().time(); })
        .def("finish", [](Script& script, std::string reason) { script.simulation().finish(std::move(reason)); })
        .def("measure", addMeasure)
        .def("variable", addVariable)
        .def("field", addCellField)
        .def("diffuse", diffuseField);

    bindRandom(module);
    bindEvents(module);
}

}  // namespace orrery::python
