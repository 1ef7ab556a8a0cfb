#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/server.h>

/// Game logic in Python. docs/game-scripts.md describes what scripts see.
namespace orrery::script {

/// What a script raised, or why it could not be loaded. The message has the traceback.
class ScriptError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct GameSettings {
    static constexpr double kMostScriptSeconds = 86400;

    apollo::bw::ServerOptions server = {};
    std::string accountType = "Account";  ///< The entity that a log-on makes.
    std::string personality = {};         ///< The start-up module; empty for BWPersonality or kbemain, if there is one.
    /// A call into a script that takes longer is interrupted. Loading and the personality get 30 times as long.
    double scriptSeconds = 2;

    /// Reads server/bw.xml, or KBEngine's res/server/kbengine.xml, if the game has one. Throws DefinitionError.
    [[nodiscard]] static GameSettings read(const std::filesystem::path& folder);
};

struct PromptAnswer {
    std::string output;      ///< What the line printed, its value, or its traceback.
    bool wantsMore = false;  ///< The statement is not finished, and nothing has run yet.
    bool failed = false;     ///< It raised an exception.
};

/// A game's scripts, as the base and cell parts of a server's entities. It is the process's Python interpreter: only
/// one can exist at a time, and the thread that makes it must be the one that runs the server and ends it. End it
/// before the server, and do not run the server afterwards.
///
/// A script's exception reaches the server as a ScriptError, so ServerCounts::exceptions counts it. The constructor
/// sets an exception handler that writes to standard error; set another afterwards to log elsewhere.
class Scripts {
public:
    /// Loads the scripts, sets the factory of every type and calls the personality's onInit(False). Bind C++ classes
    /// afterwards, then start the server. Throws ScriptError.
    Scripts(apollo::bw::Server& server, const std::filesystem::path& folder, const GameSettings& settings = {});
    Scripts(const Scripts&) = delete;
    Scripts& operator=(const Scripts&) = delete;
    ~Scripts();

    // Call these between ticks.

    /// Loads every script afresh, gives live entities the new classes and calls onInit(True). Throws ScriptError if a
    /// script cannot be loaded or a method cannot take its arguments, and the old code then runs on; or if onInit()
    /// raises, under the new code.
    void reload();

    /// One line of an operator's prompt, run as a script of the base's or the cell's. Each session has its own
    /// variables and unfinished statement, until endSession().
    PromptAnswer evaluate(std::uint64_t session, std::string_view line, apollo::bw::Side side = apollo::bw::Side::Base);
    void endSession(std::uint64_t session);

    /// Tells the personality that the server is about to stop. Call it before Server::stop().
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// What would keep a game's scripts from working, each as "FILE:LINE: what": unsupported calls, Python 2 and other
/// syntax errors, and classes that do not fit their definitions. It runs none of them. Not while a Scripts exists.
[[nodiscard]] std::vector<std::string> checkScripts(const std::filesystem::path& folder);

}  // namespace orrery::script
