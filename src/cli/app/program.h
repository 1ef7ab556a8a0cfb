#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include <orrery/run/model.h>

namespace orrery {

struct Arguments;
struct Program;

/// What a program that hosts games adds. They throw InputError.
struct GameCommands {
    /// These two do nothing, and the first gives false, if the path is not a game's.
    bool (*serve)(const Program&, const Arguments&);
    void (*checkSettings)(const Program&, const Arguments&);
    int (*console)(const Arguments&);
    int (*create)(const std::filesystem::path& folder);
};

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
    std::optional<GameCommands> games{};
};

/// Returns the exit status.
int runProgram(int argc, char** argv, const Program& program);

}  // namespace orrery
