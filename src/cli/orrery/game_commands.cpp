#include "cli/orrery/game_commands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdio>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

#include <orrery/serve/game.h>

#include "cli/app/commands.h"
#include "cli/app/interruption.h"
#include "run/files.h"

namespace orrery {
namespace {

#ifdef ORRERY_SCRIPTS
class PythonScripts final : public GameScripts {
public:
    PythonScripts(apollo::bw::Server& server, const std::filesystem::path& folder, const script::GameSettings& settings)
        : scripts_(server, folder, settings) {}

    void reload() override { scripts_.reload(); }
    script::PromptAnswer evaluate(std::uint64_t session, std::string_view line, apollo::bw::Side side) override {
        return scripts_.evaluate(session, line, side);
    }
    void endSession(std::uint64_t session) override { scripts_.endSession(session); }
    void stop() override { scripts_.stop(); }

private:
    script::Scripts scripts_;
};
#endif

bool hasScripts(const std::filesystem::path& game) {
    const std::filesystem::path scripts = apollo::bw::Definitions::findScripts(game).value_or(game);
    return std::filesystem::exists(scripts / "base") || std::filesystem::exists(scripts / "cell");
}

GameRequest requestFor(const std::filesystem::path& game, const Program& program, const Arguments& arguments) {
    GameRequest request{.folder = game,
                        .settings = arguments.model.settings,
                        .seed = arguments.model.seed,
                        .threads = arguments.model.threads,
                        .address = arguments.address,
                        .plugins = arguments.plugins,
                        .loadComponents = program.loadPlugin};
#ifdef ORRERY_SCRIPTS
    try {
        request.defaults = script::GameSettings::read(game);
    } catch (const apollo::bw::DefinitionError& error) {
        throw InputError(error.what());
    }
    if (!hasScripts(game)) return request;
    request.loadScripts = [game](apollo::bw::Server& server, const script::GameSettings& settings) {
        return std::make_unique<PythonScripts>(server, game, settings);
    };
#else
    if (hasScripts(game)) throw InputError(game.string() + " has Python scripts, and this build cannot run them");
#endif
    return request;
}

void refuseOptionsOfRuns(const Arguments& arguments) {
    const RunOptions& run = arguments.run;
    const RunOptions none;
    if (arguments.model.ticks || !run.out.empty() || run.every != none.every || !run.record.empty() ||
        run.keepEvery != none.keepEvery || run.lineage != none.lineage) {
        throw InputError(
            "a game is not recorded as a run is, so it takes none of --ticks, --out, --every, --record, "
            "--keep-every and --lineage");
    }
}

/// Prints the reply, and returns whether all was well.
bool show(const ConsoleReply& reply) {
    fmt::print(reply.failed ? stderr : stdout, "{}", reply.output);
    std::fflush(stdout);
    return !reply.failed;
}

bool isGoodbye(std::string_view line) {
    return line == "exit()" || line == "quit()" || line == "exit" || line == "quit";
}

void converse(GameConsole& console) {
    fmt::print("Python, or a command; /help lists them. Ctrl-D leaves the game running.\n");
    ConsoleReply reply = console.ask("");
    for (std::string line; std::cout << reply.prompt && std::getline(std::cin, line) && !isGoodbye(line);) {
        show(reply = console.ask(line));
    }
    fmt::print("\n");
}

/// Stops at the first line that fails.
bool feed(GameConsole& console) {
    for (std::string line; std::getline(std::cin, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (isGoodbye(line)) break;
        if (!show(console.ask(line))) return false;
    }
    return show(console.ask(""));  // It ends a statement that is still open.
}

/// The shell has taken the quotes off a command's first argument.
std::string lineOf(std::vector<std::string> words) {
    if (words.size() > 1 && words[0].starts_with('/')) words[1] = (std::ostringstream() << std::quoted(words[1])).str();
    return fmt::to_string(fmt::join(words, " "));
}

bool serveGameIn(const Program& program, const Arguments& arguments) {
    const std::optional<std::filesystem::path> game = findGame(arguments.model.file);
    if (!game) return false;
    refuseOptionsOfRuns(arguments);
    const Interruption interruption;
    GameRequest request = requestFor(*game, program, arguments);
    request.keepGoing = [] { return !Interruption::asked(); };
    request.onReady = [&](const GameLinks& links) {
        fmt::print("Play it at    {}\nOperate it at {}\n", links.players, links.operators);
        if (!arguments.quiet) fmt::print("Keep the second link to yourself. Ctrl-C saves the game and stops.\n");
        std::fflush(stdout);
    };
    serveGame(program.load, request);
    if (!arguments.quiet) fmt::print("Saved the game.\n");
    return true;
}

void checkSettingsOfGame(const Program& program, const Arguments& arguments) {
    const std::optional<std::filesystem::path> game = findGame(arguments.model.file);
    if (!game || !std::filesystem::exists(*game / "game.toml")) return;
    checkGameSettings(program.load, requestFor(*game, program, arguments));
}

int openConsole(const Arguments& arguments) {
    GameConsole console(arguments.folder);
    if (!arguments.words.empty()) {
        return show(console.ask(lineOf(arguments.words))) && show(console.ask("")) ? kExitDone : kExitFailed;
    }
    if (isatty(STDIN_FILENO) == 0) return feed(console) ? kExitDone : kExitFailed;
    converse(console);
    return kExitDone;
}

int writeGame(const std::filesystem::path& folder) {
    static const std::map<std::string_view, std::string_view> kFiles{
#include <game_files.inc>
    };
    const std::filesystem::path made = makeOutFolder(folder, "");
    for (const auto& [name, contents] : kFiles) {
        std::filesystem::create_directories((made / name).parent_path());
        replaceFile(made / name, contents);
    }
    fmt::print("Wrote a game in {0}. Start it with:\n  orrery serve {0}\n", made.string());
    return kExitDone;
}

}  // namespace

GameCommands gameCommands() { return {serveGameIn, checkSettingsOfGame, openConsole, writeGame}; }

}  // namespace orrery
