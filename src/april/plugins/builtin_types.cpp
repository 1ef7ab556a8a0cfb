// The keys that a scenario gives each built-in component.

#include "april/plugins/builtin_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sstream>

#include <april/builtin.h>
#include <orrery/engine/spelling.h>
#include <orrery/space/motion.h>

namespace april {
namespace {

using orrery::ParameterError;
using orrery::Parameters;

constexpr orrery::ParameterRange kAnyDistance{0, orrery::motion::kMaxDistance};
constexpr orrery::ParameterRange kAnyRadius{0.001, orrery::motion::kMaxDistance};

builtin::Sight readSight(Parameters& parameters, std::string of) {
    auto angles = declareTraits(parameters, "angles", {0}, {-360, 360}, "degrees to the left; an input each");
    if (angles.empty()) throw ParameterError("angles", "must have at least one angle");
    return {std::move(of), std::move(angles), declareTrait(parameters, "distance", 0.0, kAnyDistance, "cells away")};
}

/// A comparison's limit that is given by another key of the rule.
void readNamedLimit(Parameters& parameters, const std::string& key, builtin::Comparison& comparison) {
    constexpr std::array kTakenKeys{"when", "do", "type", "name", "cost"};
    if (std::ranges::count(kTakenKeys, key) != 0 || std::ranges::any_of(parameters.declared(), [&](const auto& one) {
            return one.name == key || one.name == key + ".min";
        })) {
        throw ParameterError("when", fmt::format("'{}' is taken; give this limit another name", key));
    }
    const Trait limit =
        declareTrait<std::uint64_t>(parameters, key, std::nullopt, {0, 1e18}, "a limit that `when` names");
    comparison.value = static_cast<std::uint64_t>(limit.min());
    comparison.gene = limit.gene();
}

/// "energy >= 400", or "energy >= enough"
builtin::Comparison parseComparison(Parameters& parameters, const std::string& text) {
    // In the order of their enums.
    const std::vector<std::string> quantities{"energy", "age", "generation"};
    constexpr std::array<std::string_view, 6> kRelations{"<", "<=", "==", "!=", ">=", ">"};
    constexpr std::string_view kSigns = "<=!>";

    const std::size_t signs = std::min(text.find_first_of(kSigns), text.size());
    const std::size_t after = std::min(text.find_first_not_of(kSigns, signs), text.size());
    const auto* relation = std::ranges::find(kRelations, text.substr(signs, after - signs));
    std::istringstream words(text.substr(0, signs) + ' ' + text.substr(after));
    std::string name;
    std::string number;
    std::string extra;
    words >> name >> number >> extra;
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
    const bool named = number.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos &&
                       number.find_first_not_of("0123456789") == 0;
    if (relation == kRelations.end() || (!named && (error != std::errc{} || *end != '\0')) || !extra.empty()) {
        throw ParameterError("when",
                             fmt::format(R"('{}' is not like "energy >= 400": a quantity, one of < <= == != >= >, )"
                                         "and a whole number from 0 or the name of another key",
                                         text));
    }
    const auto quantity = std::ranges::find(quantities, name);
    if (quantity == quantities.end()) {
        throw ParameterError("when", fmt::format("unknown quantity '{}'; {}", name, orrery::suggest(name, quantities)));
    }
    builtin::Comparison comparison{static_cast<builtin::Quantity>(quantity - quantities.begin()),
                                   static_cast<builtin::Relation>(relation - kRelations.begin()), value};
    if (named) readNamedLimit(parameters, number, comparison);
    return comparison;
}

ComponentSpec makeRule(Parameters& parameters, const Names& names) {
    std::vector<builtin::Comparison> when;
    for (const std::string& text :
         parameters.require<std::vector<std::string>>("when", "comparisons that must all hold")) {
        when.push_back(parseComparison(parameters, text));
    }
    return builtin::reflex(when, names.actuator(parameters, "do", "the actuator that then acts"));
}

ComponentSpec makeNetwork(Parameters& parameters, const Names&) {
    const Traits hidden =
        declareTraits(parameters, "hidden", {}, {1, Declaration::kMaxSlots}, "neurons in each hidden layer");
    for (const Trait& size : hidden) {
        if (!size.gene() && std::trunc(size.min()) != size.min())
            throw ParameterError("hidden", fmt::format("must be whole numbers, not {}", size.min()));
    }
    return builtin::network(hidden);
}

void addSensorTypes(Catalogue& catalogue) {
    catalogue.add(Role::Sensor, "field", [](Parameters& parameters, const Names& names) {
        return builtin::field(readSight(parameters, names.field(parameters, "of", "the field that it sees")));
    });
    catalogue.add(Role::Sensor, "presence", [](Parameters& parameters, const Names& names) {
        return builtin::presence(readSight(parameters, names.kind(parameters, "of", "the kind that it sees")));
    });
    catalogue.add(Role::Sensor, "nearest", [](Parameters& parameters, const Names& names) {
        const std::string of = names.kind(parameters, "of", "the kind that it looks for");
        return builtin::nearest(of, declareTrait(parameters, "radius", std::nullopt, kAnyRadius, "how far it looks"));
    });
    catalogue.add(Role::Sensor, "energy", [](Parameters& parameters, const Names&) {
        return builtin::energy(
            declareTrait<Energy>(parameters, "full", std::nullopt, {.min = 1}, "the energy that reads as 1"));
    });
}

void addActuatorTypes(Catalogue& catalogue) {
    catalogue.add(Role::Actuator, "move", [](Parameters& parameters, const Names&) {
        const Trait maxTurn = declareTrait(parameters, "max_turn", 90.0, {0, 360}, "degrees a tick");
        return builtin::move(maxTurn, declareTrait(parameters, "max_speed", 1.0, kAnyDistance, "cells a tick"));
    });
    catalogue.add(Role::Actuator, "graze", [](Parameters& parameters, const Names& names) {
        std::string on = names.field(parameters, "on", "the field that it eats");
        return builtin::graze(std::move(on),
                              declareTrait<Energy>(parameters, "bite", std::nullopt, {0, orrery::EnergyField::kMaxCap},
                                                   "the most that it eats in a tick"));
    });
    catalogue.add(Role::Actuator, "hunt", [](Parameters& parameters, const Names& names) {
        std::string on = names.kind(parameters, "on", "the kind that it hunts");
        return builtin::hunt(std::move(on), declareTrait(parameters, "chance", 1.0, {0, 1}, "that an attack kills"));
    });
    catalogue.add(Role::Actuator, "divide", [](Parameters&, const Names&) { return builtin::divide(); });
    catalogue.add(Role::Actuator, "mate", [](Parameters& parameters, const Names&) {
        return builtin::mate(declareTrait(parameters, "reach", 1.0, kAnyRadius, "how near a partner must be"));
    });
}

}  // namespace

void addBuiltInTypes(Catalogue& catalogue) {
    addSensorTypes(catalogue);
    catalogue.add(Role::Reflex, "rule", makeRule);
    catalogue.add(Role::Brain, "network", makeNetwork);
    addActuatorTypes(catalogue);
}

}  // namespace april
