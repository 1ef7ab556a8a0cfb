#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/spelling.h>
#include <orrery/scenario/scenario.h>

#include "python/actors.h"

namespace orrery::python {
namespace {

using NamedTraits = std::vector<std::pair<std::string, april::Trait>>;

/// A scenario may give a fixed number for a gene, or any of its parts.
NamedTraits declareGenes(Parameters& parameters, py::handle genes) {
    NamedTraits traits;
    for (const auto [name, parts] : genes.cast<py::dict>()) {
        const auto key = name.cast<std::string>();
        for (const auto& [part, value] : parts.attr("parts").cast<std::map<std::string, double>>()) {
            const std::string partKey = fmt::format("{}.{}", key, part);
            if (!parameters.has(key) && !parameters.has(partKey)) parameters.set(partKey, value);
        }
        traits.emplace_back(key, april::declareTrait(parameters, key, std::nullopt, {}, "a gene, or a fixed number"));
    }
    return traits;
}

/// One entry of a scenario whose type is an `orrery.Component`.
class PythonComponent final : public april::TableComponent {
public:
    PythonComponent(april::Role role, Shared entry, NamedTraits genes, april::Names names)
        : role_(role), entry_(std::move(entry)), genes_(std::move(genes)), names_(std::move(names)) {}

    void declare(april::Declaration& declaration) override {
        const py::gil_scoped_acquire gil;
        grants_.table = &declaration.table();
        declareSignals(declaration);
        declareState(declaration);
        declareSenses(declaration);
        declareDeeds(declaration);
    }

    void runAll(std::span<april::Chunk> chunks) const override {
        const auto actors = std::make_shared<Actors>(grants_, chunks);
        const auto close = [](Actors* open) { open->close(); };
        const py::gil_scoped_acquire gil;
        const std::unique_ptr<Actors, decltype(close)> closer(actors.get());
        entry_->attr("run")(actors, grants_.reads.count, grants_.writes.count);
    }

private:
    template <class T>
    [[nodiscard]] T need(const char* name) const {
        return entry_->attr("needs").attr(name).cast<T>();
    }

    void declareSignals(april::Declaration& declaration) {
        using enum april::Role;
        if (role_ == Sensor) grants_.writes = declaration.slots(need<std::uint64_t>("slots"));
        if (role_ == Actuator) grants_.reads = declaration.slots(need<std::uint64_t>("slots"));
        if (role_ == Reflex || role_ == Brain) grants_.reads = declaration.inputs();
        if (role_ == Brain) grants_.writes = declaration.outputs();
        if (role_ == Reflex) grants_.trigger = declaration.triggers(need<std::string>("triggers"));
    }

    void declareState(april::Declaration& declaration) {
        for (const auto& [name, dtype] : need<std::map<std::string, std::string>>("columns")) {
            declaration.column(name, valueTypeNamed(dtype), {.averaged = true});
        }
        const py::object count = entry_->attr("count_weights")(grants_.reads.count, grants_.writes.count);
        grants_.weights = declaration.genes(count.cast<std::uint64_t>());
        for (const auto& [name, trait] : genes_) grants_.genes[name] = declaration.trait(trait, name);
    }

    void declareSenses(april::Declaration& declaration) {
        for (const std::string& field : names_.fields) grants_.fields[field] = &declaration.readsField(field);
        for (const auto& [kind, radius] : need<std::map<std::string, double>>("sees")) {
            grants_.seen[kind] = declaration.readsNeighbours(knownKind(declaration, kind), radius);
        }
    }

    void declareDeeds(april::Declaration& declaration) {
        using Name = std::optional<std::string>;
        if (const auto field = need<Name>("grazes")) grants_.bites = declaration.claimsField(*field);
        if (const auto prey = need<Name>("hunts"))
            grants_.hunts = declaration.claimsPrey(knownKind(declaration, *prey));
        if (need<bool>("divides")) grants_.divides = declaration.claimsBirth();
        if (const auto reach = need<std::optional<double>>("mates")) grants_.mates = declaration.claimsMate(*reach);
    }

    [[nodiscard]] std::string knownKind(const april::Declaration& declaration, const std::string& kind) const {
        declaration.require(std::ranges::count(names_.kinds, kind) != 0,
                            fmt::format("unknown kind '{}'; {}", kind, suggest(kind, names_.kinds)));
        return kind;
    }

    april::Role role_;
    Shared entry_;
    NamedTraits genes_;
    april::Names names_;
    Grants grants_;
};

Loader scenarioLoader(const py::list& components) {
    april::Catalogue catalogue;
    for (const py::handle component : components) {
        const auto role = april::Role{component.attr("role").cast<std::uint8_t>()};
        const auto make = [role, type = share(py::reinterpret_borrow<py::object>(component))](
                              Parameters& parameters, const april::Names& names) {
            const py::gil_scoped_acquire gil;
            const py::dict values = declareAll(parameters, type->attr("parameters"));
            const NamedTraits genes = declareGenes(parameters, type->attr("genes"));
            return april::batchComponent<PythonComponent>("", role, share(type->attr("_entry")(values)), genes, names);
        };
        catalogue.add(role, component.attr("name").cast<std::string>(), make);
    }
    return {.load = [catalogue](const ModelRequest& request) { return loadScenario(request, catalogue); }};
}

}  // namespace

void bindComponents(py::module_& module) {
    module.def("scenario_loader", scenarioLoader);
    py::class_<Actors, std::shared_ptr<Actors>>(module, "Actors")
        .def("size", &Actors::size)
        .def("time", &Actors::time)
        .def("read", &Actors::read)
        .def("write", &Actors::write)
        .def("genes", &Actors::genes)
        .def("weights", &Actors::weights)
        .def("draw", &Actors::draw)
        .def("signals", &Actors::signals)
        .def("set_signal", &Actors::setSignal)
        .def("active", &Actors::active)
        .def("trigger", &Actors::trigger)
        .def("field", &Actors::field)
        .def("count", &Actors::count)
        .def("nearest", &Actors::nearest)
        .def("turn", &Actors::turn)
        .def("go", &Actors::go)
        .def("move", &Actors::move)
        .def("spend", &Actors::spend)
        .def("claim", &Actors::claim);
}

}  // namespace orrery::python
