#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "serve/game/vitals.h"
#include "serve/http/server.h"

namespace orrery::game {

/// A game's own files, the JavaScript client, and /metrics.
class Pages {
public:
    /// With an empty `metricsToken`, anyone who reaches the server may read the metrics.
    Pages(http::Server& web, const std::filesystem::path& game, const std::string& metricsToken);

    /// What /metrics gives from now on.
    void publish(const Vitals& vitals);

private:
    struct Latest;
    std::shared_ptr<Latest> latest_;
};

}  // namespace orrery::game
