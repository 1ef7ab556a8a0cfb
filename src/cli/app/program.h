#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <orrery/run/model.h>

namespace orrery {

/// What sets the `orrery` program and a model's own program apart. They share all else.
struct Program {
    std::string name;
    std::string description;
    ModelLoader load;
    bool needsScenario = false;
    /// With it, commands take `--plugin`. Throws InputError.
    std::function<void(const std::filesystem::path&)> loadPlugin{};
    /// With it, there is a `new` command, which writes this text, and `bots`.
    std::string starterScenario{};
    /// With it, `check` takes a game's folder too. It gives false for any other path, and throws InputError.
    std::function<bool(const std::filesystem::path&, bool asJson)> checkGame{};
};

/// Returns the exit status.
int runProgram(int argc, char** argv, const Program& program);

}  // namespace orrery
