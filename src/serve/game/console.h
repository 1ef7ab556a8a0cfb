#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "serve/game/console_socket.h"
#include "serve/game/lobby.h"
#include "serve/game/state_folder.h"
#include "serve/game/vitals.h"

namespace orrery::game {

/// What an operator can do to a running game. Use it on the game's thread, between ticks.
class Console {
public:
    /// All of it must outlive the console.
    struct Reach {
        const StateFolder& state;
        SqliteDatabase& database;
        bw::Server& server;
        GameScripts* scripts;  ///< Null if the game has none.
        Lobby& lobby;
        const Vitals& vitals;
        const GameLinks& links;
        const Log& log;
    };

    explicit Console(const Reach& reach);

    void serve();

private:
    /// A command as it was typed.
    struct Call {
        Desk& desk;
        std::string first;  ///< Its first word, or what is in double quotes.
        std::string rest;
        ConsoleSocket::Reply reply;

        void answer(std::string output, bool failed = false) const;
    };

    struct Command {
        std::string_view name;
        std::string_view arguments;  ///< For the help. The first is needed, and any other is not.
        std::string_view help;
        void (*run)(Console&, const Call&);
    };

    [[nodiscard]] static std::span<const Command> commands();

    void hear(Desk& desk, const std::string& line, const ConsoleSocket::Reply& reply);
    void evaluate(const std::string& line, const Call& call);
    void obey(const std::string& line, Call& call);
    [[nodiscard]] GameScripts& scripts() const;

    static void help(const Call& call);
    void reload(const Call& call) const;
    void status(const Call& call) const;
    void listPlayers(const Call& call) const;
    void kick(const Call& call) const;
    void ban(const Call& call, const std::optional<std::string>& reason) const;
    void resetPassword(const Call& call) const;
    void save(const Call& call);
    void backUp(const Call& call);

    Reach game_;
    std::string definitions_;             ///< Their files' text at the start.
    std::set<std::uint64_t> unfinished_;  ///< The desks that are in the middle of a Python statement.
    ConsoleSocket socket_;
    Errands errands_;
};

}  // namespace orrery::game
