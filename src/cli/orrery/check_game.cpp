#include "cli/orrery/check_game.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <apollo/bw/definitions.h>
#include <orrery/run/model.h>
#include <orrery/script/scripts.h>

#include "apollo/bw/defs/files.h"

namespace orrery {
namespace {

namespace bw = apollo::bw;

void printTypesAsJson(const bw::Definitions& definitions) {
    auto types = nlohmann::ordered_json::object();
    for (const bw::EntityType& type : definitions.types()) {
        types[type.name]["properties"] = type.properties.size();
        for (const bw::Side side : bw::kSides) {
            types[type.name][fmt::format("{}_methods", nameOf(side))] = type.methods(side).size();
        }
    }
    const nlohmann::ordered_json game{{"types", types}};
    fmt::print("{}\n", game.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

void printTypes(const bw::Definitions& definitions) {
    constexpr const char* kRow = "  {:<24} {:>10} {:>12} {:>12} {:>14}\n";
    fmt::print(kRow, "Entity type", "Properties", "Base methods", "Cell methods", "Client methods");
    for (const bw::EntityType& type : definitions.types()) {
        fmt::print(kRow, type.name, type.properties.size(), type.methods(bw::Side::Base).size(),
                   type.methods(bw::Side::Cell).size(), type.methods(bw::Side::Client).size());
    }
}

void refuseFaultyScripts([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef ORRERY_SCRIPTS
    static_cast<void>(script::GameSettings::read(folder));
    const std::vector<std::string> findings = script::checkScripts(folder);
    if (findings.empty()) return;
    std::fflush(stdout);
    throw InputError(fmt::format("the scripts need changes:\n{}", fmt::join(findings, "\n")));
#else
    fmt::print("The scripts were not checked: this build has no Python.\n");
#endif
}

}  // namespace

bool checkGame(const std::filesystem::path& folder, bool asJson) {
    if (folder.empty() || !bw::Definitions::findScripts(folder)) return false;
    for (const std::string& slip : bw::misspeltTags(folder)) fmt::print(stderr, "{}\n", slip);
    try {
        (asJson ? printTypesAsJson : printTypes)(bw::Definitions::load(folder));
        if (!asJson) refuseFaultyScripts(folder);
    } catch (const bw::DefinitionError& error) {
        throw InputError(error.what());
    }
    return true;
}

}  // namespace orrery
