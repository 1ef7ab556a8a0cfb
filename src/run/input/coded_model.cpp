#include <orrery/run/model.h>

#include <fmt/core.h>

#include <new>

#include <orrery/engine/input_files.h>

#include "run/input/document.h"
#include "run/rehearsal.h"
#include "run/standard_errors.h"

namespace orrery {

ModelLoader loaderOf(std::string name, MakeSimulation make, ModelDefaults defaults) {
    const auto load = [name = std::move(name), make = std::move(make), defaults](const ModelRequest& request) {
        Document document(request, {"parameters"});
        LoadedModel model;
        model.name = name;
        model.plan = defaults;
        model.needsRehearsal = request.peers.several();
        std::uint64_t seed = 0;
        document.read({}, {"world", "parameters", "schedule"}, [](Parameters&) {});
        document.read({"world"}, {}, [&](Parameters& world) { seed = Document::declareRun(world, model); });
        try {
            const InputFinder finder(
                [&](const std::filesystem::path& file) { return std::string(document.readOpenedFile(file)); });
            const Peers::Invitation invitation(request.peers);
            document.read({"parameters"}, {}, [&](Parameters& given) {
                withStandardErrors([&] { model.simulation = make(seed, given); });
            });
        } catch (const InputError& refusal) {
            if (model.name == name) throw;
            throw InputError(
                fmt::format("{} (it is a run of '{}', and this model is '{}')", refusal.what(), model.name, name));
        } catch (const std::invalid_argument& refusal) {
            throw InputError(refusal.what());
        } catch (const std::length_error& refusal) {
            throw InputError(refusal.what());
        } catch (const std::bad_alloc&) {
            throw InputError("with these parameters the model does not fit in memory");
        }
        if (!model.simulation) throw std::logic_error("the model made no simulation");
        model.simulation->setThreads(request.threads);
        document.describe(model);
        model.loader = loaderOf(name, make, defaults);
        return model;
    };
    return [load](const ModelRequest& request) {
        if (request.peers.several() && request.needsFounders) rehearseSpreading(load(request), request.peers);
        return load(request);
    };
}

ModelLoader loaderOf(std::string name, BuildModel build, ModelDefaults defaults) {
    const MakeSimulation make = [build = std::move(build)](std::uint64_t seed, Parameters& parameters) {
        auto simulation = std::make_shared<Simulation>(seed);
        build(*simulation, parameters);
        return simulation;
    };
    return loaderOf(std::move(name), make, defaults);
}

}  // namespace orrery
