#pragma once

#include <functional>
#include <vector>

#include <apollo/bw/plugin.h>

#include "serve/game/settings.h"

namespace orrery::game {

/// What a game's files say, with its plugins loaded.
struct Plan {
    explicit Plan(const GameRequest& request);

    bw::Definitions definitions;
    Settings settings;
    std::vector<bw::GameSetUp> setUps;
};

/// Runs `start`. Whatever it finds wrong with a game's own files is thrown as InputError.
void blamingTheGame(const std::function<void()>& start);

}  // namespace orrery::game
