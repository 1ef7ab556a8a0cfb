#include "serve/game/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/spelling.h>

#include "run/input/document.h"

namespace orrery::game {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> tablesOfSettings() { return {"game", "accounts", "limits"}; }

void checkAccountType(const std::string& name, const bw::Definitions& definitions) {
    std::vector<std::string> candidates;
    for (const bw::EntityType& type : definitions.types()) {
        if (type.hasBase && type.hasClient) candidates.push_back(type.name);
    }
    if (std::ranges::count(candidates, name) != 0) return;
    throw ParameterError("account_type", fmt::format("no entity type with a base and a client is called '{}'; {}", name,
                                                     suggest(name, candidates)));
}

fs::path existingIn(const fs::path& folder, const std::string& key, const std::string& name) {
    fs::path path = folder / name;
    if (std::error_code none; !fs::exists(path, none)) throw ParameterError(key, "there is no " + path.string());
    return path;
}

void declareGame(Parameters& keys, const fs::path& folder, Settings& settings) {
    constexpr double kDay = 86'400;
    constexpr double kFarthest = 1e6;
    bw::ServerOptions& server = settings.game.server;
    settings.name = keys.declare("name", fs::weakly_canonical(folder).filename().string(), "On the operator's page");
    settings.game.accountType = keys.declare("account_type", settings.game.accountType, "The entity of a login");
    server.ticksPerSecond = keys.declare("ticks_per_second", server.ticksPerSecond, {0.1, 1000}, "The tick rate");
    server.saveSeconds = keys.declare("save_seconds", server.saveSeconds, {0, kDay}, "Between saves; 0 for none");
    server.aoiRadius = keys.declare("view_radius", server.aoiRadius, {0, kFarthest}, "Metres that a player sees");
    server.maxAoiRadius = keys.declare("max_view_radius", std::max(server.maxAoiRadius, server.aoiRadius),
                                       {server.aoiRadius, kFarthest}, "The most that a script may set");
    settings.game.scriptSeconds =
        keys.declare("script_seconds", settings.game.scriptSeconds, {0.001, script::GameSettings::kMostScriptSeconds},
                     "After which a call into a script is interrupted");
    if (const std::string name = keys.declare("ecosystem", "", "A scenario, or a run's folder"); !name.empty()) {
        settings.ecosystem.file = existingIn(folder, "ecosystem", name);
    }
    for (const std::string& name : keys.declare("plugins", std::vector<std::string>(), "Shared libraries")) {
        settings.plugins.push_back(existingIn(folder, "plugins", name));
    }
}

void declareAccounts(Parameters& keys, AccountRules& rules) {
    constexpr ParameterRange kRates{1, 1e9};
    rules.areOpen = keys.declare("open", rules.areOpen, "The first login with a name makes its account");
    rules.hashCheaply = keys.choose("hash", {"strong", "cheap"}, "Cheap is for test servers only") == 1;
    rules.shortestPassword = keys.declare("shortest_password", rules.shortestPassword,
                                          {1, bw::protocol::kMaxPasswordBytes}, "Bytes, for a new account");
    rules.loginsAMinute = keys.declare("logins_per_minute", rules.loginsAMinute, kRates, "From one address");
    rules.guessesAMinute = keys.declare("guesses_per_minute", rules.guessesAMinute, kRates, "For one account");
}

void declareLimits(Parameters& keys, Settings& settings) {
    constexpr ParameterRange kBytes{1000, 1e9};
    bw::SessionOptions& each = settings.sessions;
    settings.players = keys.declare("players", settings.players, {1, Settings::kMaxPlayers}, "At once");
    each.bytesPerSecond = keys.declare("bytes_per_second", each.bytesPerSecond, kBytes, "To each client");
    each.maxQueuedBytes = keys.declare("queued_bytes", each.maxQueuedBytes, kBytes, "That a client has not read");
    each.requestsPerSecond = keys.declare("requests_per_second", each.requestsPerSecond, {1, 1e6}, "From each client");
    each.requestBytesPerSecond =
        keys.declare("request_bytes_per_second", each.requestBytesPerSecond, kBytes, "From each client");
}

}  // namespace

Settings Settings::read(const GameRequest& request, const bw::Definitions& definitions) {
    Settings settings;
    settings.game = request.defaults;
    settings.ecosystem.seed = request.seed;
    settings.ecosystem.threads = request.threads != 0 ? request.threads : std::max(1, Workers::available() - 1);

    ModelRequest own;
    if (fs::exists(request.folder / "game.toml")) own.file = request.folder / "game.toml";
    for (const std::string& setting : request.settings) {
        const bool isOwn = std::ranges::count(tablesOfSettings(), setting.substr(0, setting.find_first_of(".= "))) != 0;
        (isOwn ? own : settings.ecosystem).settings.push_back(setting);
    }
    Document document(own);
    document.read({}, tablesOfSettings(), [](Parameters&) {});
    document.read({"game"}, {}, [&](Parameters& keys) { declareGame(keys, request.folder, settings); });
    document.read({"accounts"}, {}, [&](Parameters& keys) { declareAccounts(keys, settings.accounts); });
    document.read({"limits"}, {}, [&](Parameters& keys) { declareLimits(keys, settings); });
    try {
        checkAccountType(settings.game.accountType, definitions);
    } catch (const ParameterError& error) {
        document.refuse({"game", "account_type"}, error.problem());
    }
    if (settings.ecosystem.file.empty() && !settings.ecosystem.settings.empty()) {
        throw InputError(fmt::format("--set: {}: a game with no ecosystem has only keys in game, accounts and limits",
                                     settings.ecosystem.settings.front()));
    }
    settings.plugins.insert(settings.plugins.end(), request.plugins.begin(), request.plugins.end());
    return settings;
}

}  // namespace orrery::game
