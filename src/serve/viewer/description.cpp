#include "serve/viewer/description.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include <orrery/engine/mind.h>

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
    return {{"name", kind.table->name()}, {"colour", colour}, {"columns", columns}, {"genes", genes}};
}

Json describeParameter(const Parameter& parameter, const Edits& waiting) {
    constexpr std::array kTypes{"bool", "whole", "real", "text", "list", "list"};
    const auto edit = waiting.find(parameter.name);
    return {{"name", parameter.name},
            {"type", kTypes.at(parameter.value.index())},
            {"value", edit == waiting.end() ? toString(parameter.value) : edit->second},
            {"waiting", edit != waiting.end()},
            {"editable", isEditable(parameter)},
            {"min", parameter.range.min},
            {"max", parameter.range.max},
            {"description", parameter.description}};
}

bool isOfTheRun(const Parameter& parameter) {
    return parameter.name == "world.seed" || parameter.name == "world.ticks" || parameter.name == "world.name";
}

}  // namespace

bool isEditable(const Parameter& parameter) {
    return !std::holds_alternative<std::string>(parameter.value) && !isOfTheRun(parameter);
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
            {"seed", std::to_string(model.simulation->seed())},
            {"maps", maps},
            {"kinds", kinds},
            {"groupColours", kKindColours},
            {"hasMinds", !model.simulation->all<MindReader>().empty()},
            {"parameters", parameters}};
}

}  // namespace orrery::viewer
