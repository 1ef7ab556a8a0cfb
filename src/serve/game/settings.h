#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <apollo/bw/sessions.h>
#include <orrery/serve/game.h>

namespace orrery::game {

namespace bw = apollo::bw;

struct AccountRules {
    bool areOpen = true;  ///< The first login with a name makes its account.
    bool hashCheaply = false;
    std::size_t shortestPassword = 8;
    double loginsAMinute = 60;   ///< From one address.
    double guessesAMinute = 10;  ///< Wrong passwords for one account.
};

/// A game's game.toml, with the command line's changes. Its paths lead from the working folder.
struct Settings {
    static constexpr std::size_t kMaxPlayers = 18'000;

    std::string name;
    script::GameSettings game;
    ModelRequest ecosystem;  ///< Its file is a scenario, a run's folder, or empty.
    std::vector<std::filesystem::path> plugins;
    AccountRules accounts;
    std::size_t players = 10'000;
    bw::SessionOptions sessions;

    /// Throws InputError, with the file, line and key.
    [[nodiscard]] static Settings read(const GameRequest& request, const bw::Definitions& definitions);
};

}  // namespace orrery::game
