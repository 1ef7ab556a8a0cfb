#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <orrery/client/bots.h>
#include <orrery/run/sweep.h>
#include <orrery/serve/address.h>

#include "cli/app/program.h"

namespace orrery {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitInterrupted = 130;

/// All that a command line can say.
struct Arguments {
    ModelRequest model;
    RunOptions run;
    std::vector<std::filesystem::path> plugins;
    std::filesystem::path folder;  ///< Of the run to resume or fork, or the game whose console it is.
    std::optional<Tick> at;
    SweepRequest sweep;  ///< Apart from its model and run.
    ServerAddress address;
    client::BotOptions bots;
    std::vector<std::string> words;  ///< A line for a game's console.
    bool quiet = false;
    bool json = false;
};

int runCommand(const Program& program, Arguments arguments);
int resumeCommand(const Program& program, const Arguments& arguments);
int forkCommand(const Program& program, const Arguments& arguments);
int sweepCommand(const Program& program, const Arguments& arguments);
int serveCommand(const Program& program, const Arguments& arguments);
int botsCommand(client::BotOptions options);
int consoleCommand(const Program& program, const Arguments& arguments);
int exportCommand(const Program& program, const Arguments& arguments);
int checkCommand(const Program& program, const Arguments& arguments);
int newCommand(const Program& program, const std::filesystem::path& folder, bool isGame);

}  // namespace orrery
