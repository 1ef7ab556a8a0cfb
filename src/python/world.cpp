#include "python/world.h"

#include <fmt/core.h>

#include <orrery/engine/archive_file.h>
#include <orrery/space/field.h>

#include "python/arrays.h"
#include "python/pulse.h"
#include "python/script.h"
#include "run/report/picture.h"

namespace orrery::python {
namespace {

const Simulation& simulationOf(const World& world) { return world.toRead().simulation(); }

template <class P>
const P& partNamed(const World& world, const std::string& name) {
    const P* part = simulationOf(world).find<P>(name);
    if (part == nullptr) throw py::key_error(name);
    return *part;
}

template <class P>
std::vector<std::string> partNames(const World& world) {
    std::vector<std::string> names;
    for (const P* part : simulationOf(world).all<P>()) names.push_back(part->name());
    return names;
}

std::unique_ptr<World> makeWorld(const Loader& loader, const ModelRequest& request, bool fromSnapshot) {
    const py::gil_scoped_release released;
    return std::make_unique<World>(fromSnapshot
                                       ? Timeline(loader.load, request, readArchive(request.file, request.threads))
                                       : Timeline(loader.load(request)),
                                   loader.needsGil);
}

py::object readField(const World& world, const std::string& name) {
    const auto& field = partNamed<Field>(world, name);
    const Array<double> values(field.bounds().cells());
    field.read(0, values);
    return values.object().attr("reshape")(field.bounds().height, field.bounds().width);
}

py::object pictureOf(const World& world) {
    const std::optional<Picture> picture = drawWorld(simulationOf(world));
    if (!picture) return py::none();
    return py::bytes(picture->png());
}

Loader withSources(Loader loader, const std::map<std::string, std::string>& sources) {
    loader.load = [load = std::move(loader.load), sources](const ModelRequest& request) {
        LoadedModel model = load(request);
        for (const auto& [name, contents] : sources) model.inputs.push_back({name, contents});
        return model;
    };
    return loader;
}

}  // namespace

const Timeline& World::toRead() const {
    if (occupant_ != std::thread::id() && occupant_ != std::this_thread::get_id()) {
        throw std::logic_error("the world is busy on another thread");
    }
    return timeline_;
}

const Timeline& World::toChange() const {
    if (occupant_ == std::this_thread::get_id()) throw std::logic_error("the world is in the middle of a tick");
    return toRead();
}

void World::occupy(const std::function<void()>& work) {
    static_cast<void>(toChange());
    occupant_ = std::this_thread::get_id();
    const auto leave = [](World* world) { world->occupant_ = {}; };
    const std::unique_ptr<World, decltype(leave)> occupation(this);
    std::optional<py::gil_scoped_release> released;
    if (!needsGil_) released.emplace();
    work();
}

void World::makeDueChanges() {
    if (!timeline_.isChangeDue()) return;
    Archive counted;
    statistics_->save(counted);
    timeline_.makeDueChanges();
    statistics_ = std::make_unique<Statistics>(timeline_.simulation());
    counted_ = timeline_.model().simulation;
    statistics_->load(counted);
}

void World::advance(Tick ticks, py::handle keepGoing) {
    Pulse pulse(keepGoing);
    occupy([&] {
        for (; ticks > 0 && timeline_.simulation().finishReason().empty() && pulse.keepGoing(); --ticks) {
            makeDueChanges();
            timeline_.advance();
        }
    });
    pulse.rethrow();
}

void World::change(std::vector<std::string> settings, std::optional<std::uint64_t> seed) {
    occupy([&] {
        timeline_.change(std::move(settings), seed);
        makeDueChanges();
    });
}

void World::save(const std::string& file) {
    occupy([&] {
        Archive archive;
        timeline_.save(archive);
        timeline_.saveDataFiles(archive);
        writeArchive(archive, file, timeline_.simulation().workers());
    });
}

py::dict World::statistics() {
    std::vector<std::pair<std::string, Number>> values;
    occupy([&] {
        const Tick now = timeline_.simulation().time();
        if (std::exchange(sampledAt_, now) == now) {
            statistics_->resample();
        } else {
            statistics_->sample();
        }
        values = statistics_->lastRow();
    });
    py::dict row;
    row["tick"] = timeline_.simulation().time();
    for (const auto& [name, value] : values) row[py::str(name)] = value;
    return row;
}

void bindWorlds(py::module_& module) {
    py::class_<Loader>(module, "Loader").def("with_sources", withSources);

    py::class_<ModelRequest>(module, "Request")
        .def(py::init([](const std::string& file, std::vector<std::string> settings, std::optional<std::uint64_t> seed,
                         std::optional<Tick> ticks, int threads) {
            return ModelRequest{
                .file = file, .settings = std::move(settings), .seed = seed, .ticks = ticks, .threads = threads};
        }));

    py::class_<World>(module, "World")
        .def(py::init(&makeWorld))
        .def("advance", &World::advance)
        .def("change", &World::change)
        .def("save", &World::save)
        .def("model", [](const World& world) { return pythonModelOf(simulationOf(world)); })
        .def("statistics", &World::statistics)
        .def("picture", pictureOf)
        .def("name", [](const World& world) { return world.toRead().model().name; })
        .def("scenario", [](const World& world) { return world.toRead().scenario(); })
        .def("time", [](const World& world) { return simulationOf(world).time(); })
        .def("seed", [](const World& world) { return simulationOf(world).seed(); })
        .def("finish_reason", [](const World& world) { return simulationOf(world).finishReason(); })
        .def("digest", [](const World& world) { return fmt::format("{:016x}", simulationOf(world).digest()); })
        .def("kinds", partNames<Table>)
        .def("fields", partNames<Field>)
        .def("field", readField)
        .def("count", [](const World& world, const std::string& kind) { return partNamed<Table>(world, kind).count(); })
        .def("columns",
             [](const World& world, const std::string& kind) { return columnNames(partNamed<Table>(world, kind)); })
        .def("read",
             [](const World& world, const std::string& kind, const std::string& column) {
                 const auto& table = partNamed<Table>(world, kind);
                 return gather(table, column, table.rowsById());
             })
        .def("write", [](const World& world, const std::string& kind, const std::string& column, py::handle values) {
            static_cast<void>(world.toChange());
            const auto& table = partNamed<Table>(world, kind);
            scatter(table, column, table.rowsById(), values);
        });
}

}  // namespace orrery::python
