#include "serve/game/state_folder.h"

#include <fmt/core.h>

#include <orrery/serve/game.h>

#include "run/files.h"
#include "serve/http/token.h"

namespace orrery::game {

std::string StateFolder::sayIsSaved(std::string_view done, const std::string& shortfall) const {
    if (shortfall.empty()) return fmt::format("{} in {}", done, path.string());
    throw std::runtime_error(fmt::format("{}\nThe rest of the game is in {}", shortfall, path.string()));
}

void StateFolder::makePrivate() const {
    try {
        std::filesystem::create_directories(path);
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    } catch (const std::filesystem::filesystem_error& error) {
        throw InputError(fmt::format("cannot keep the game in {}: {}", path.string(), error.code().message()));
    }
}

std::string StateFolder::metricsToken() const {
    constexpr std::size_t kMaxBytes = 4096;
    const std::filesystem::path file = path / "metrics.token";
    if (!std::filesystem::exists(file)) replaceFile(file, http::newToken() + '\n');
    std::string token = readFile(file, kMaxBytes);
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    if (token.empty()) throw InputError(file.string() + " is empty; remove it to get a new token");
    return token;
}

StateLock::StateLock(const StateFolder& state) {
    state.makePrivate();
    lock_.emplace(state.path, false, "is in use: another process is serving this game");
}

}  // namespace orrery::game
