#include <apollo/bw/definitions.h>

#include <algorithm>

#include "apollo/bw/defs/entity_reader.h"

namespace apollo::bw {
namespace {

bool isThere(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(file, ignored);
}

Dialect dialectOf(const std::filesystem::path& scripts, const Section& list) {
    const bool statesParts = std::ranges::any_of(list.children, [](const Section& type) {
        return type.find("hasClient") != nullptr || type.find("hasCell") != nullptr || type.find("hasBase") != nullptr;
    });
    return statesParts || isThere(scripts / "entity_defs/types.xml") ? Dialect::KBEngine : Dialect::BigWorld;
}

}  // namespace

std::optional<std::filesystem::path> Definitions::findScripts(const std::filesystem::path& folder) {
    for (const std::filesystem::path& scripts : {folder, folder / "scripts"}) {
        if (isThere(scripts / "entities.xml")) return scripts;
    }
    return std::nullopt;
}

Definitions Definitions::load(const std::filesystem::path& folder) {
    const std::filesystem::path scripts = findScripts(folder).value_or(folder);
    const Section list = Section::read(scripts / "entities.xml");
    GameFiles game{scripts, dialectOf(scripts, list)};
    for (const char* aliases : {"entity_defs/alias.xml", "entity_defs/types.xml"}) {
        if (isThere(scripts / aliases)) game.types.readAliases(Section::read(scripts / aliases));
    }

    Definitions definitions;
    const auto add = [&](const Section& listed, std::optional<bool> inClientGroup) {
        if (listed.name.find(':') != std::string::npos) return;
        try {
            definitions.add(EntityReader(game, listed).finish(inClientGroup));
        } catch (const GameError& error) {
            listed.refuse(error.what());
        }
    };
    for (const Section* listed : list.within("ClientServerEntities")) add(*listed, true);
    for (const Section* listed : list.within("ServerOnlyEntities")) add(*listed, false);
    for (const Section& listed : list.children) {
        if (listed.name != "ClientServerEntities" && listed.name != "ServerOnlyEntities") add(listed, std::nullopt);
    }
    return definitions;
}

}  // namespace apollo::bw
