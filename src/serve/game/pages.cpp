#include "serve/game/pages.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include <orrery/run/model.h>

#include "serve/game/state_folder.h"
#include "serve/http/token.h"

namespace orrery::game {

struct Pages::Latest {
    std::mutex mutex;
    Vitals vitals;
};

void Pages::requireUnserved(const std::filesystem::path& game, const std::filesystem::path& path) {
    const auto resolved = [](const std::filesystem::path& given) { return weakly_canonical(absolute(given)); };
    if (*resolved(path).lexically_relative(resolved(folderOf(game))).begin() == "..") return;
    throw InputError(fmt::format("{} is within {}, where anybody could download the accounts", path.string(),
                                 folderOf(game).string()));
}

Pages::Pages(http::Server& web, const std::filesystem::path& game, const std::string& metricsToken)
    : latest_(std::make_shared<Latest>()) {
    requireUnserved(game, StateFolder::of(game).path);
    web.addPage("/", [folder = folderOf(game)](const http::Request& request) {
        http::Response response = http::fileBelow(folder, request.path);
        if (response.status != 200 && request.path == "/") response.body = "This game has no page/index.html.\n";
        return response;
    });

    static const std::map<std::string_view, std::string_view> kClientFiles{
#include <client_files.inc>
    };
    for (const auto& file : kClientFiles) {
        web.addPage('/' + std::string(file.first), [file](const http::Request&) {
            return http::Response{200, std::string(file.second), http::contentTypeOf(file.first)};
        });
    }

    web.addPage("/metrics", [latest = latest_, metricsToken](const http::Request& request) {
        if (!metricsToken.empty() && !http::isToken(request.authorization, "Bearer " + metricsToken)) {
            return http::Response{403, "Send the contents of state/metrics.token as a bearer token.\n"};
        }
        const std::scoped_lock lock(latest->mutex);
        return http::Response{200, latest->vitals.forPrometheus(), "text/plain; version=0.0.4; charset=utf-8"};
    });
}

void Pages::publish(const Vitals& vitals) {
    const std::scoped_lock lock(latest_->mutex);
    latest_->vitals = vitals;
}

}  // namespace orrery::game
