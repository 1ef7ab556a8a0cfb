#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/engine/parameters.h>
#include <orrery/engine/simulation.h>

namespace orrery {

/// A request that cannot be met as it stands. The message names the cause, and nothing has been written.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The contents of a file, which all copies of this share.
class FileText {
public:
    FileText(std::string text);
    /// Leaves them in the system's cache of the file, which the ranks of a machine share and which gives way when
    /// memory is short. The file must not be empty.
    [[nodiscard]] static FileText mapped(const std::filesystem::path& file);

    /// Throws InputError if a mapped file has been written to.
    [[nodiscard]] std::string_view view() const { return view_(); }

private:
    std::function<std::string_view()> view_;
};

/// A file that a run's folder keeps a copy of.
struct InputFile {
    std::filesystem::path name;  ///< Within the folder.
    FileText contents;
};

/// Which world to build.
struct ModelRequest {
    std::filesystem::path file{};         ///< A scenario or an earlier run.json. A model in C++ needs none.
    std::vector<std::string> settings{};  ///< Each KEY=VALUE, as `--set` takes it.
    std::optional<std::uint64_t> seed{};
    std::optional<Tick> ticks{};
    int threads = 0;  ///< 0 means all that are available.
    Peers peers{};    ///< To spread the world over. Each of them makes the same calls with the same requests.
    /// For Timeline, which builds a model again: JSON that takes the place of the file's contents.
    std::string scenario{};
    bool repeatsSettings = false;  ///< They are from a schedule, so a file that they name is the run's own copy.
    bool needsFounders = true;     ///< False if saved state is about to fill the world.
    /// The files that the scenario names, as an earlier build read them, so that a run never sees two versions of one.
    std::vector<std::shared_ptr<const InputFile>> dataFiles{};
};

/// New settings or a new seed, in the course of a run.
struct Change {
    Tick at = 0;                          ///< It is made when this tick is over, and recorded.
    std::vector<std::string> settings{};  ///< Each KEY=VALUE.
    std::optional<std::uint64_t> seed{};
    std::string origin{};  ///< Where it was written, for refusals.
};

/// How a model is run unless the user says otherwise.
struct ModelDefaults {
    Tick ticks = 1000;
    Tick every = 10;  ///< Ticks between recorded rows.
    /// Turn it off for a model in which agents can arrive in an empty world.
    bool endsWhenAllHaveDied = true;
};

struct LoadedModel;

/// Builds a world afresh at each call, or throws InputError. It is all that the runner knows of a model.
using ModelLoader = std::function<LoadedModel(const ModelRequest&)>;

/// A world that is ready to run, with all that is needed to build it again.
struct LoadedModel {
    std::string name;
    std::shared_ptr<Simulation> simulation;
    ModelDefaults plan;
    std::string scenario;               ///< JSON, with every default filled in.
    std::vector<Parameter> parameters;  ///< Under the names that `--set` takes.
    std::vector<InputFile> inputs;
    std::vector<Change> schedule;  ///< Made by a Timeline, or a run; the simulation's own tick knows nothing of it.
    ModelLoader loader;
    ModelRequest request;
    bool needsRehearsal = false;  ///< It is on several ranks, and only a tick shows whether it can be.
};

/// Fills a simulation that is already seeded: it declares the parameters, adds tables, spaces and measures, and calls
/// setTick(). What the tick uses must live in the simulation or in the tick's own captures. It may be called more than
/// once. Throwing std::invalid_argument refuses the parameters.
using BuildModel = std::function<void(Simulation&, Parameters&)>;

/// The same for a model whose simulation belongs to something else, such as an April World. It sets the seed itself.
using MakeSimulation = std::function<std::shared_ptr<Simulation>(std::uint64_t seed, Parameters&)>;

/// The loader of a model that is written in code.
[[nodiscard]] ModelLoader loaderOf(std::string name, MakeSimulation make, ModelDefaults defaults = {});
[[nodiscard]] ModelLoader loaderOf(std::string name, BuildModel build, ModelDefaults defaults = {});

}  // namespace orrery
