#include "serve/viewer/description.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include <orrery/engine/mind.h>

#include "run/input/formats.h"
#include "run/report/palette.h"

namespace orrery::viewer {
namespace {

Json describeMap(const Map& map, const Atlas& atlas) {
    const std::vector<Field*> all = atlas.simulation().all<Field>();
    Json fields = Json::array();
    for (const Field* field : map.fields) {
        fields.push_back(
            {{"name", field->name()}, {"colour", fieldColour(std::ranges::find(all, field) - all.begin())}});
    }
    Json kinds = Json::array();
    for (const Table* table : map.tables) kinds.push_back(atlas.numberOf(table));
    const AnyColumn* x = map.tables.empty() ? nullptr : map.tables[0]->findColumn("x");
    const bool isGrid = x != nullptr && x->type() != ValueType::F32 && x->type() != ValueType::F64;
    const char* const space = isGrid ? "grid" : "plane";
    return {{"space", map.network ? "network" : space},
            {"width", map.bounds.width},
            {"height", map.bounds.height},
            {"fields", fields},
            {"kinds", kinds}};
}

Json describeKind(const Atlas::Kind& kind, Colour colour) {
    Json columns = Json::array();
    Json genes = Json::array();
    for (const TableCell& cell : kind.cells) (isGene(cell) ? genes : columns).push_back(cell.name);
    return {{"name", kind.name}, {"colour", colour}, {"columns", columns}, {"genes", genes}};
}

bool isOfTheRun(const Parameter& parameter) {
    return parameter.name == "world.seed" || parameter.name == "world.ticks" || parameter.name == "world.name";
}

bool isEditable(const Parameter& parameter) {
    return !std::holds_alternative<std::string>(parameter.value) && !isOfTheRun(parameter);
}

const char* typeOf(const Parameter& parameter) {
    constexpr std::array kTypes{"bool", "whole", "real", "text", "list", "list"};
    return kTypes.at(parameter.value.index());
}

Json describeParameter(const Parameter& parameter, const Edits& waiting) {
    const auto edit = waiting.find(parameter.name);
    return {{"name", parameter.name},
            {"type", typeOf(parameter)},
            {"value", edit == waiting.end() ? toString(parameter.value) : edit->second},
            {"waiting", edit != waiting.end()},
            {"editable", isEditable(parameter)},
            {"min", parameter.range.min},
            {"max", parameter.range.max},
            {"description", parameter.description}};
}

}  // namespace

std::string settingFor(const LoadedModel& model, const std::string& name, const std::string& value) {
    const auto found = std::ranges::find(model.parameters, name, &Parameter::name);
    if (found == model.parameters.end() || !isEditable(*found)) throw InputError(name + ": cannot be edited here");
    std::string setting = name + '=' + value;
    KeyPath key;
    const Json parsed = parseSetting(setting, key);
    const bool takesTexts = std::holds_alternative<std::vector<std::string>>(found->value);
    const auto isPlain = [&](const Json& item) { return takesTexts ? item.is_string() : item.is_number(); };
    const std::string type = typeOf(*found);
    if (type == "list" &&
        !(parsed.is_array() && std::ranges::all_of(parsed.get_ref<const Json::array_t&>(), isPlain))) {
        throw InputError(name + ": must be a list like " + toString(found->value));
    }
    if (type != "list" && !parsed.is_number() && !parsed.is_boolean()) {
        throw InputError(name + (type == "bool" ? ": must be true or false" : ": must be a number"));
    }
    return setting;
}

Json describeWorld(const LoadedModel& model, const Atlas& atlas, const Edits& waiting) {
    Json maps = Json::array();
    for (const Map& map : atlas.maps()) maps.push_back(describeMap(map, atlas));
    Json kinds = Json::array();
    for (const Atlas::Kind& kind : atlas.kinds()) kinds.push_back(describeKind(kind, kindColour(kinds.size())));
    Json parameters = Json::array();
    for (const Parameter& parameter : model.parameters) {
        if (!isOfTheRun(parameter)) parameters.push_back(describeParameter(parameter, waiting));
    }
    return {{"name", model.name},
            {"maps", maps},
            {"kinds", kinds},
            {"groupColours", kKindColours},
            {"hasMinds", !model.simulation->all<MindReader>().empty()},
            {"parameters", parameters}};
}

}  // namespace orrery::viewer
