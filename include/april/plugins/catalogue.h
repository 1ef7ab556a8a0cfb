#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <april/batch/kind_spec.h>
#include <april/batch/trait.h>
#include <orrery/engine/parameters.h>

namespace april {

/// What a component may refer to. Each call declares a parameter that must be one of these names, and returns it.
struct Names {
    std::vector<std::string> fields = {};
    std::vector<std::string> kinds = {};
    std::vector<std::string> actuators = {};  ///< Of the component's own kind; empty while actuators are made.

    std::string field(orrery::Parameters& parameters, std::string_view key, std::string_view description) const;
    std::string kind(orrery::Parameters& parameters, std::string_view key, std::string_view description) const;
    std::string actuator(orrery::Parameters& parameters, std::string_view key, std::string_view description) const;
};

/// Declares a parameter that is a number, or a gene with the parameters KEY.min, .max, .start, .cost and .name. With no
/// default it must be given. As a `Number` of std::uint64_t, a fixed value must be whole; the other choice is double.
template <class Number = double>
[[nodiscard]] Trait declareTrait(orrery::Parameters& parameters, const std::string& key,
                                 std::type_identity_t<std::optional<Number>> byDefault, orrery::ParameterRange range,
                                 std::string_view description);

/// The same for a list. If it holds any gene, its entries are the parameters KEY.0, KEY.1 and so on.
[[nodiscard]] Traits declareTraits(orrery::Parameters& parameters, const std::string& key,
                                   const std::vector<double>& byDefault, orrery::ParameterRange range,
                                   std::string_view description);

/// Makes a component from its entry in a scenario. The keys `type`, `name` and `cost` are read for it.
using ComponentMaker = std::function<ComponentSpec(orrery::Parameters&, const Names&)>;

/// The types of component that a scenario can name.
class Catalogue {
public:
    /// Holds the built-in types.
    Catalogue();

    /// Throws std::invalid_argument if the role has a type of that name.
    void add(Role role, const std::string& type, ComponentMaker maker);

    /// Null for an unknown type.
    [[nodiscard]] const ComponentMaker* find(Role role, const std::string& type) const;
    [[nodiscard]] std::vector<std::string> types(Role role) const;

private:
    std::map<std::pair<Role, std::string>, ComponentMaker> makers_;
};

}  // namespace april
