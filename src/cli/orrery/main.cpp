#include <april/aprillibrary.h>
#include <orrery/scenario/scenario.h>

#include "cli/app/program.h"
#include "cli/orrery/check_game.h"
#include "cli/orrery/game_commands.h"

namespace {

constexpr const char* kStarter =
#include <starter.inc>
    ;

orrery::LoadedModel load(const orrery::ModelRequest& request) {
    return orrery::loadScenario(request, april::AprilLibrary::catalogue());
}

void loadPlugin(const std::filesystem::path& file) {
    if (std::string error; april::AprilLibrary::loadPlugIn(file, &error) == nullptr) {
        throw orrery::InputError("--plugin " + file.string() + ": " + error);
    }
}

}  // namespace

int main(int argc, char** argv) {
    initAprilLibrary();
    const orrery::Program program{
        .name = "orrery",
        .description = "Orrery evolves living worlds.",
        .load = load,
        .needsScenario = true,
        .loadPlugin = loadPlugin,
        .starterScenario = kStarter,
        .checkGame = orrery::checkGame,
#ifdef ORRERY_SERVER
        .games = orrery::gameCommands(),
#endif
    };
    const int status = orrery::runProgram(argc, argv, program);
    endAprilLibrary();
    return status;
}
