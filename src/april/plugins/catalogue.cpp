#include <april/plugins/catalogue.h>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include <orrery/engine/spelling.h>

#include "april/plugins/builtin_types.h"

namespace april {
namespace {

std::string requireOneOf(const std::vector<std::string>& names, std::string_view what, orrery::Parameters& parameters,
                         std::string_view key, std::string_view description) {
    auto name = parameters.require<std::string>(key, description);
    if (std::ranges::count(names, name) == 0) {
        throw orrery::ParameterError(std::string(key),
                                     fmt::format("unknown {} '{}'; {}", what, name, orrery::suggest(name, names)));
    }
    return name;
}

}  // namespace

std::string Names::field(orrery::Parameters& parameters, std::string_view key, std::string_view description) const {
    return requireOneOf(fields, "field", parameters, key, description);
}

std::string Names::kind(orrery::Parameters& parameters, std::string_view key, std::string_view description) const {
    return requireOneOf(kinds, "kind", parameters, key, description);
}

std::string Names::actuator(orrery::Parameters& parameters, std::string_view key, std::string_view description) const {
    return requireOneOf(actuators, "actuator", parameters, key, description);
}

Catalogue::Catalogue() { addBuiltInTypes(*this); }

void Catalogue::add(Role role, const std::string& type, ComponentMaker maker) {
    if (find(role, type)) {
        throw std::invalid_argument(fmt::format("there already is a component type '{}'", type));
    }
    makers_[{role, type}] = std::move(maker);
}

const ComponentMaker* Catalogue::find(Role role, const std::string& type) const {
    const auto found = makers_.find({role, type});
    return found == makers_.end() ? nullptr : &found->second;
}

std::vector<std::string> Catalogue::types(Role role) const {
    std::vector<std::string> types;
    for (const auto& [key, maker] : makers_) {
        if (key.first == role) types.push_back(key.second);
    }
    return types;
}

}  // namespace april
