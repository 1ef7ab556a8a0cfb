#include <orrery/run/model.h>

#include <algorithm>
#include <new>

#include <orrery/engine/hash.h>
#include <orrery/engine/input_files.h>

#include "run/files.h"
#include "run/input/document.h"
#include "run/input/formats.h"

namespace orrery {
namespace {

/// A file that a model opens as it is built. An earlier run's copy comes first, unless a setting names the file anew.
InputFile readModelInput(const ModelRequest& request, const std::filesystem::path& typed) {
    constexpr std::size_t kMaxModelInputBytes = std::size_t{4} << 30;
    // The copy's name follows from the path as it was typed, so the parameters need no change.
    const auto name = std::filesystem::path("inputs") / std::to_string(hashName(typed.string())) / typed.filename();
    const std::filesystem::path copy = request.file.parent_path() / name;
    const auto namesIt = [&](const std::string& setting) { return setting.ends_with('=' + typed.string()); };
    std::error_code none;
    const bool copied = namesRunJson(request.file) && std::filesystem::exists(copy, none) &&
                        std::ranges::none_of(request.settings, namesIt);
    return {name, readFile(copied ? copy : typed, kMaxModelInputBytes)};
}

}  // namespace

ModelLoader loaderOf(std::string name, MakeSimulation make, ModelDefaults defaults) {
    return [name = std::move(name), make = std::move(make), defaults](const ModelRequest& request) {
        Document document(request, {"parameters"});
        LoadedModel model;
        model.name = name;
        model.plan = defaults;
        std::uint64_t seed = 0;
        document.read({}, {"world", "parameters", "schedule"}, [](Parameters&) {});
        document.read({"world"}, {}, [&](Parameters& world) { seed = Document::declareRun(world, model); });
        std::vector<InputFile> opened;
        try {
            const InputFinder finder([&](const std::filesystem::path& file) {
                return opened.emplace_back(readModelInput(request, file)).contents;
            });
            document.read({"parameters"}, {}, [&](Parameters& given) {
                given.setNeedsFounders(request.needsFounders);
                model.simulation = make(seed, given);
            });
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
        for (InputFile& input : opened) {
            if (std::ranges::count(model.inputs, input.name, &InputFile::name) > 0) continue;
            model.inputs.push_back(std::move(input));
        }
        model.loader = loaderOf(name, make, defaults);
        return model;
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
