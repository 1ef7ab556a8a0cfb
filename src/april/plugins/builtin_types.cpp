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
    auto angles = parameters.declare("angles", std::vector{0.0}, {-360, 360}, "degrees to the left; an input each");
    if (angles.empty()) throw ParameterError("angles", "must have at least one angle");
    return {std::move(of), std::move(angles), parameters.declare("distance", 0.0, kAnyDistance, "cells away")};
}

/// "energy >= 400"
builtin::Comparison parseComparison(const std::string& text) {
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
    if (relation == kRelations.end() || error != std::errc{} || *end != '\0' || !extra.empty()) {
        throw ParameterError("when",
                             fmt::format(R"('{}' is not like "energy >= 400": a quantity, one of < <= == != >= >, )"
                                         "and a whole number from 0",
                                         text));
    }
    const auto quantity = std::ranges::find(quantities, name);
    if (quantity == quantities.end()) {
        throw ParameterError("when", fmt::format("unknown quantity '{}'; {}", name, orrery::suggest(name, quantities)));
    }
    return {static_cast<builtin::Quantity>(quantity - quantities.begin()),
            static_cast<builtin::Relation>(relation - kRelations.begin()), value};
}

ComponentSpec makeRule(Parameters& parameters, const Names& names) {
    std::vector<builtin::Comparison> when;
    for (const std::string& text :
         parameters.require<std::vector<std::string>>("when", "comparisons that must all hold")) {
        when.push_back(parseComparison(text));
    }
    return builtin::reflex(std::move(when), names.actuator(parameters, "do", "the actuator that then acts"));
}

ComponentSpec makeNetwork(Parameters& parameters, const Names&) {
    std::vector<std::uint32_t> hidden;
    for (const double size : parameters.declare("hidden", std::vector<double>{}, {1, Declaration::kMaxSlots},
                                                "neurons in each hidden layer")) {
        if (std::trunc(size) != size)
            throw ParameterError("hidden", fmt::format("must be whole numbers, not {}", size));
        hidden.push_back(static_cast<std::uint32_t>(size));
    }
    return builtin::network(std::move(hidden));
}

void addSensorTypes(Catalogue& catalogue) {
    catalogue.add(Role::Sensor, "field", [](Parameters& parameters, const Names& names) {
        return builtin::field(readSight(parameters, names.field(parameters, "of", "the field that it sees")));
    });
    catalogue.add(Role::Sensor, "presence", [](Parameters& parameters, const Names& names) {
        return builtin::presence(readSight(parameters, names.kind(parameters, "of", "the kind that it sees")));
    });
    catalogue.add(Role::Sensor, "nearest", [](Parameters& parameters, const Names& names) {
        std::string of = names.kind(parameters, "of", "the kind that it looks for");
        return builtin::nearest(std::move(of), parameters.require<double>("radius", kAnyRadius, "how far it looks"));
    });
    catalogue.add(Role::Sensor, "energy", [](Parameters& parameters, const Names&) {
        return builtin::energy(parameters.require<Energy>("full", {.min = 1}, "the energy that reads as 1"));
    });
}

void addActuatorTypes(Catalogue& catalogue) {
    catalogue.add(Role::Actuator, "move", [](Parameters& parameters, const Names&) {
        const double maxTurn = parameters.declare("max_turn", 90.0, {0, 360}, "degrees a tick");
        return builtin::move(maxTurn, parameters.declare("max_speed", 1.0, kAnyDistance, "cells a tick"));
    });
    catalogue.add(Role::Actuator, "graze", [](Parameters& parameters, const Names& names) {
        std::string on = names.field(parameters, "on", "the field that it eats");
        return builtin::graze(std::move(on), parameters.require<Energy>("bite", {0, orrery::EnergyField::kMaxCap},
                                                                        "the most that it eats in a tick"));
    });
    catalogue.add(Role::Actuator, "hunt", [](Parameters& parameters, const Names& names) {
        std::string on = names.kind(parameters, "on", "the kind that it hunts");
        return builtin::hunt(std::move(on), parameters.declare("chance", 1.0, {0, 1}, "that an attack kills"));
    });
    catalogue.add(Role::Actuator, "divide", [](Parameters&, const Names&) { return builtin::divide(); });
    catalogue.add(Role::Actuator, "mate", [](Parameters& parameters, const Names&) {
        return builtin::mate(parameters.declare("reach", 1.0, kAnyRadius, "how near a partner must be"));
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
