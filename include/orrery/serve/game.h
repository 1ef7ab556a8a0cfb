#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/run/model.h>
#include <orrery/script/scripts.h>
#include <orrery/serve/address.h>

namespace orrery {

/// What a game's host asks of its scripts; see script::Scripts. So the server needs no interpreter of its own.
class GameScripts {
public:
    virtual ~GameScripts() = default;

    virtual void reload() = 0;
    virtual script::PromptAnswer evaluate(std::uint64_t session, std::string_view line, apollo::bw::Side side) = 0;
    virtual void endSession(std::uint64_t session) = 0;
    virtual void stop() = 0;
};

struct GameLinks {
    std::string players;
    std::string operators;  ///< With its secret token.
};

/// docs/game-operating.md describes a game's folder and its settings.
struct GameRequest {
    std::filesystem::path folder;
    /// Each KEY=VALUE, as `--set` takes it. One whose key is not of game.toml goes to the ecosystem's scenario.
    std::vector<std::string> settings{};
    script::GameSettings defaults{};      ///< For what game.toml leaves out.
    std::optional<std::uint64_t> seed{};  ///< Of an ecosystem that is new.
    int threads = 0;                      ///< Of the ecosystem; 0 leaves one core to the network.
    ServerAddress address{};

    std::vector<std::filesystem::path> plugins{};  ///< After those of game.toml.
    /// Is given each plugin that has no BIGWORLD_GAME.
    std::function<void(const std::filesystem::path&)> loadComponents{};
    /// Gives null for a game without scripts.
    std::function<std::unique_ptr<GameScripts>(apollo::bw::Server&, const script::GameSettings&)> loadScripts{};
    /// Binds C++ classes, after the scripts and the plugins.
    std::function<void(apollo::bw::Server&)> setUp{};

    std::function<void(const GameLinks&)> onReady{};
    /// Is asked many times a second. Without it, the game never stops.
    std::function<bool()> keepGoing{};
    /// By default, lines go to standard error.
    std::function<void(std::string_view)> log{};
};

/// Hosts a game on the calling thread, from where it was last saved, and saves it at the end. `loader` builds its
/// ecosystem. Throws InputError if it cannot start, and what the last save throws.
void serveGame(const ModelLoader& loader, const GameRequest& request);

/// Reads the settings and builds the ecosystem as serveGame() would, and writes nothing. Throws InputError.
void checkGameSettings(const ModelLoader& loader, const GameRequest& request);

/// The folder of the game that `path` is, or is the scripts of; nothing if there is none.
[[nodiscard]] std::optional<std::filesystem::path> findGame(const std::filesystem::path& path);

struct ConsoleReply {
    std::string output{};
    bool failed = false;
    std::string prompt{};  ///< For the next line.
};

/// An operator's line to the game that is running in a folder.
class GameConsole {
public:
    /// Throws InputError if none is, or it is another user's.
    explicit GameConsole(const std::filesystem::path& folder);
    GameConsole(const GameConsole&) = delete;
    GameConsole& operator=(const GameConsole&) = delete;
    ~GameConsole();

    /// A command, or a line of Python. Throws std::runtime_error if the server has stopped.
    ConsoleReply ask(std::string_view line);

private:
    struct Line;
    std::unique_ptr<Line> line_;
};

}  // namespace orrery
