#include <orrery/script/scripts.h>

#include <initializer_list>

#include <fmt/core.h>

#include "apollo/bw/defs/section.h"

namespace orrery::script {
namespace {

using apollo::bw::Section;

/// The first of these paths that the file has; null if it has none.
const Section* findSetting(const Section& root, std::initializer_list<std::string_view> paths) {
    for (const std::filesystem::path path : paths) {
        const Section* at = &root;
        for (auto step = path.begin(); step != path.end() && at != nullptr; ++step) at = at->find(step->native());
        if (at != nullptr) return at;
    }
    return nullptr;
}

float positiveUpTo(const Section& setting, double most) {
    const float number = setting.distance();
    if (number == 0 || number > most)
        setting.refuse(fmt::format("<{}> must be above 0 and at most {}", setting.name, most));
    return number;
}

GameSettings settingsIn(const Section& root) {
    GameSettings settings;
    apollo::bw::ServerOptions& server = settings.server;
    if (const Section* found = findSetting(root, {"personality", "baseapp/entryScriptFile"})) {
        settings.personality = found->text();
    }
    if (const Section* found =
            findSetting(root, {"billingSystem/entityType", "dbmgr/account_system/accountEntityScriptType"})) {
        settings.accountType = found->text();
    }
    if (const Section* found = root.find("scriptSeconds")) {
        settings.scriptSeconds = positiveUpTo(*found, GameSettings::kMostScriptSeconds);
    }
    if (const Section* found = root.find("gameUpdateHertz")) server.ticksPerSecond = positiveUpTo(*found, 1000);
    if (const Section* found = findSetting(root, {"baseApp/archivePeriod", "baseapp/archivePeriod"})) {
        server.saveSeconds = found->distance();
    }
    if (const Section* found = findSetting(root, {"cellApp/defaultAoIRadius", "cellapp/defaultViewRadius/radius"})) {
        server.aoiRadius = found->distance();
        server.maxAoiRadius = std::max(server.maxAoiRadius, server.aoiRadius);
    }
    if (const Section* found = findSetting(root, {"cellApp/maxAoIRadius"})) {
        server.maxAoiRadius = found->distance();
        server.aoiRadius = std::min(server.maxAoiRadius, server.aoiRadius);
    }
    return settings;
}

}  // namespace

GameSettings GameSettings::read(const std::filesystem::path& folder) {
    // The folder may be the game's scripts/.
    const bool isScripts = std::filesystem::weakly_canonical(folder / "x").parent_path().filename() == "scripts";
    const std::filesystem::path game =
        isScripts && std::filesystem::exists(folder / "entities.xml") ? folder / ".." : folder;
    for (const char* file : {"server/bw.xml", "res/server/kbengine.xml"}) {
        if (std::filesystem::exists(game / file)) return settingsIn(Section::read(game / file));
    }
    return {};
}

}  // namespace orrery::script
