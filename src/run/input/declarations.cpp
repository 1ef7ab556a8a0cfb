// How a document's tables become the parameters that a model declares.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <orrery/engine/spelling.h>

#include "run/input/document.h"

namespace orrery {
namespace {

std::optional<ParameterValue> toParameter(const Json& value) {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number_float() || (value.is_number_unsigned() && value.get<std::int64_t>() < 0)) {
        return value.get<double>();
    }
    if (value.is_number()) return value.get<std::int64_t>();
    if (value.is_array() && std::ranges::all_of(value.get_ref<const Json::array_t&>(), std::mem_fn(&Json::is_number))) {
        return value.get<std::vector<double>>();
    }
    if (value.is_array() && std::ranges::all_of(value.get_ref<const Json::array_t&>(), std::mem_fn(&Json::is_string))) {
        return value.get<std::vector<std::string>>();
    }
    return std::nullopt;
}

std::string whyNoParameter(const Json& value) {
    const bool isGene = value.contains("min") && value.contains("max");
    return isGene ? "cannot be a gene; give one number" : "cannot be " + shown(value);
}

}  // namespace

void Document::offer(const KeyPath& path, const std::string& name, Parameters& parameters, Offers& offers) const {
    const Json& value = *find(path);
    if (auto plain = toParameter(value)) {
        parameters.set(name, std::move(*plain));
    } else if (value.is_structured() && !value.empty() && settingsRoot_.empty()) {
        offers.opened.emplace(name, path);
        for (const auto& entry : value.items()) offer(path / entry.key(), name + '.' + entry.key(), parameters, offers);
        return;
    }
    offers.names.push_back(name);
}

KeyPath Document::Offers::pathOf(const std::string& name) const {
    const std::size_t dot = name.rfind('.');
    const auto outer = dot == std::string::npos ? opened.end() : opened.find(name.substr(0, dot));
    return outer == opened.end() ? table / name : outer->second / name.substr(dot + 1);
}

void Document::read(const KeyPath& table, const std::vector<std::string>& nested,
                    const std::function<void(Parameters&)>& declare) {
    Parameters parameters;
    parameters.setNeedsFounders(request_.needsFounders);
    Offers offers{table};
    for (const std::string& key : keys(table)) {
        if (std::ranges::count(nested, key) == 0) offer(table / key, key, parameters, offers);
    }
    const auto checkShape = [&](const KeyPath& path) {
        const Json* value = find(path);
        if (value != nullptr && !toParameter(*value)) refuse(path, whyNoParameter(*value));
    };
    try {
        declare(parameters);
    } catch (const ParameterError& error) {
        const KeyPath path = offers.pathOf(std::string(error.name()));
        checkShape(path);
        if (!parameters.has(error.name())) {
            // The value may be there under a name that nobody asks for.
            for (const std::string& stray : parameters.straysOf(declare)) {
                refuse(offers.pathOf(stray), fmt::format("unknown key; '{}' {}", error.name(), error.problem()));
            }
        }
        refuse(path, withAdvice(path, error.problem()));
    }

    std::vector<std::string> known;
    for (Parameter parameter : parameters.declared()) {
        const KeyPath path = offers.pathOf(parameter.name);
        checkShape(path);
        known.push_back(parameter.name);
        std::visit([&](const auto& value) { reach(*root_, path) = value; }, parameter.value);
        if (!settingsRoot_.empty() && table != settingsRoot_) continue;
        if (settingsRoot_.empty()) parameter.name = dotted(path);
        parameters_.push_back(std::move(parameter));
    }
    known.insert(known.end(), nested.begin(), nested.end());
    for (const std::string& name : offers.names) {
        if (std::ranges::count(known, name) != 0) continue;
        // A table of which nothing is known is itself the unknown key.
        const std::string outer = name.substr(0, name.find('.'));
        const auto inside = [&](const std::string& one) { return one.starts_with(outer + '.'); };
        const std::string& slip = offers.opened.contains(outer) && std::ranges::none_of(known, inside) ? outer : name;
        refuse(offers.pathOf(slip), "unknown key; " + suggest(slip, known));
    }
}

std::string Document::withAdvice(const KeyPath& path, std::string_view problem) const {
    const Json* value = find(path);
    if (value == nullptr || !value->is_primitive() || !problem.starts_with("must be text")) return std::string(problem);
    const std::string quoted = toString(ParameterValue(shown(*value)));
    return fmt::format("{}; put it in quotes: {}", problem,
                       wasSet(path) ? fmt::format("--set '{}={}'", keyOf(path), quoted) : quoted);
}

std::uint64_t Document::declareRun(Parameters& world, LoadedModel& model) {
    model.name = world.declare("name", model.name, "what the run is called");
    const auto seed = world.declare<std::uint64_t>("seed", 1, "one seed gives one history");
    model.plan.ticks = world.declare("ticks", model.plan.ticks, "how long the run is");
    return seed;
}

}  // namespace orrery
