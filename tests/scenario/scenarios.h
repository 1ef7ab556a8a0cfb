#pragma once

#include <orrery/scenario/scenario.h>

#include "support/scratch.h"

namespace orrery {

inline constexpr const char* kMeadowFile = PROJECT_DIR "/scenarios/meadow.toml";

/// The meadow, small enough to be quick, with some more settings.
inline ModelRequest smallMeadow(std::vector<std::string> settings = {}) {
    settings.insert(settings.begin(), "world.size=[32, 24]");
    return {.file = kMeadowFile, .settings = std::move(settings), .ticks = 30, .threads = 1};
}

inline std::uint64_t finalDigest(const LoadedModel& model) {
    while (model.simulation->time() < model.plan.ticks) model.simulation->advance();
    model.simulation->audit();
    return model.simulation->digest();
}

inline std::string refusalOf(const ModelRequest& request) {
    try {
        static_cast<void>(loadScenario(request));
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

}  // namespace orrery
