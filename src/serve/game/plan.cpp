#include "serve/game/plan.h"

#include <fmt/core.h>

#include "serve/game/habitat.h"

namespace orrery {

game::Plan::Plan(const GameRequest& request)
    : definitions(bw::Definitions::load(request.folder)), settings(Settings::read(request, definitions)) {
    for (const std::filesystem::path& file : settings.plugins) {
        bw::GameSetUp setUp = nullptr;
        try {
            setUp = bw::loadGamePlugin(file);
        } catch (const std::runtime_error& error) {
            throw InputError(fmt::format("{}: {}", file.string(), error.what()));
        }
        if (setUp != nullptr) {
            setUps.push_back(setUp);
        } else if (request.loadComponents) {
            request.loadComponents(file);
        } else {
            throw InputError(file.string() + " has no BIGWORLD_GAME");
        }
    }
}

void game::blamingTheGame(const std::function<void()>& start) {
    try {
        start();
    } catch (const bw::DefinitionError& error) {
        throw InputError(error.what());
    } catch (const bw::GameError& error) {
        throw InputError(error.what());
    } catch (const bw::DatabaseError& error) {
        throw InputError(error.what());
    } catch (const script::ScriptError& error) {
        throw InputError(error.what());
    }
}

std::optional<std::filesystem::path> findGame(const std::filesystem::path& path) {
    const auto scripts = path.empty() ? std::nullopt : apollo::bw::Definitions::findScripts(path);
    if (!scripts) return std::nullopt;
    const std::filesystem::path whole = std::filesystem::canonical(path);
    return *scripts == path && whole.filename() == "scripts" ? whole.parent_path() : path;
}

void checkGameSettings(const ModelLoader& loader, const GameRequest& request) {
    game::blamingTheGame([&] {
        const game::Plan plan(request);
        const game::Habitat habitat(loader, plan.settings.ecosystem, {});
    });
}

}  // namespace orrery
