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
    /// All below it is served to anybody.
    [[nodiscard]] static std::filesystem::path folderOf(const std::filesystem::path& game) { return game / "page"; }
    /// Throws InputError if `path`, which need not exist, is in that folder.
    static void requireUnserved(const std::filesystem::path& game, const std::filesystem::path& path);

    /// With an empty `metricsToken`, anyone who reaches the server may read the metrics.
    Pages(http::Server& web, const std::filesystem::path& game, const std::string& metricsToken);

    /// What /metrics gives from now on.
    void publish(const Vitals& vitals);

private:
    struct Latest;
    std::shared_ptr<Latest> latest_;
};

}  // namespace orrery::game
