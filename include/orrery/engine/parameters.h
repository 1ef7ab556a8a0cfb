#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace orrery {

using ParameterValue =
    std::variant<bool, std::int64_t, double, std::string, std::vector<double>, std::vector<std::string>>;

/// Both ends are allowed. A parameter is always finite.
struct ParameterRange {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
};

/// A parameter as it was declared, with the value that it got.
struct Parameter {
    std::string name;
    ParameterValue value;
    ParameterRange range;  ///< Of a number, or of each number in a list.
    std::string description;
};

/// A value that is missing, of the wrong type or out of range, or that no declaration asked for.
class ParameterError : public std::invalid_argument {
public:
    ParameterError(const std::string& name, const std::string& problem)
        : std::invalid_argument(name + ": " + problem), nameLength_(name.size()) {}

    [[nodiscard]] std::string_view name() const { return {what(), nameLength_}; }
    [[nodiscard]] std::string_view problem() const { return what() + nameLength_ + 2; }

private:
    std::size_t nameLength_;
};

/// The values given to a model or a component. Whoever is being built declares each parameter once and gets its value:
///
///     const int sheep = parameters.declare("sheep", 60, {0, 1e9}, "Sheep at the start");
///
/// `--set`, `check` and run.json follow from the declarations. A type is bool, a number, std::string, or a
/// std::vector of double or std::string. A call that gives a value throws ParameterError if the given one does not fit.
class Parameters {
public:
    using Given = std::pair<std::string, ParameterValue>;

    Parameters() = default;
    /// `Parameters{{"sheep", 2000}, {"regrowth", 0.5}}`
    Parameters(std::initializer_list<Given> given) : given_(given) {}

    /// Gives a value, to be checked when its parameter is declared. The last one for a name holds.
    void set(std::string name, ParameterValue value) { given_.emplace_back(std::move(name), std::move(value)); }
    [[nodiscard]] bool has(std::string_view name) const { return findGiven(name) != nullptr; }

    template <class T>
    T declare(std::string_view name, const T& byDefault, ParameterRange range, std::string_view description) {
        return valueAs<T>(resolve(name, Stored<T>(byDefault), false, rangeOf<T>(range), description));
    }
    template <class T>
    T declare(std::string_view name, const T& byDefault, std::string_view description) {
        return declare(name, byDefault, ParameterRange{}, description);
    }
    std::string declare(std::string_view name, const char* byDefault, std::string_view description) {
        return declare(name, std::string(byDefault), description);
    }

    /// Declares a parameter that has no default.
    template <class T>
    T require(std::string_view name, ParameterRange range, std::string_view description) {
        return valueAs<T>(resolve(name, Stored<T>{}, true, rangeOf<T>(range), description));
    }
    template <class T>
    T require(std::string_view name, std::string_view description) {
        return require<T>(name, ParameterRange{}, description);
    }

    /// Declares a parameter that is one of some words, the first by default, and returns the word's index.
    std::size_t choose(std::string_view name, const std::vector<std::string>& words, std::string_view description);

    /// In the order of their declarations.
    [[nodiscard]] std::span<const Parameter> declared() const { return declared_; }

    /// Call after the last declaration. Throws ParameterError, with the nearest name, for a value that nobody took.
    void refuseUndeclared() const;

    /// False when a snapshot is about to replace the model's state: it may then save itself the work of making agents.
    [[nodiscard]] bool needsFounders() const { return needsFounders_; }
    void setNeedsFounders(bool needed) { needsFounders_ = needed; }

    /// The given names that `declare` would not ask for, had it not stopped at a missing value; none if that cannot be
    /// told.
    [[nodiscard]] std::vector<std::string> straysOf(const std::function<void(Parameters&)>& declare) const;

private:
    template <class T>
    using Stored = std::conditional_t<std::floating_point<T>, double,
                                      std::conditional_t<std::integral<T> && !std::same_as<T, bool>, std::int64_t, T>>;

    template <class T>
    static T valueAs(const ParameterValue& value) {
        return static_cast<T>(std::get<Stored<T>>(value));
    }

    /// Narrows a range to what T can hold.
    template <class T>
    static ParameterRange rangeOf(ParameterRange range) {
        if constexpr (std::is_arithmetic_v<T>) {
            range.min = std::max(range.min, static_cast<double>(std::numeric_limits<T>::lowest()));
            range.max = std::min(range.max, static_cast<double>(std::numeric_limits<T>::max()));
        }
        return range;
    }

    const ParameterValue& resolve(std::string_view name, ParameterValue byDefault, bool required, ParameterRange range,
                                  std::string_view description);
    [[nodiscard]] const ParameterValue* findGiven(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> undeclared() const;
    [[noreturn]] void refuseMissing(std::string_view name, std::string_view description) const;

    std::vector<Given> given_;
    std::vector<Parameter> declared_;
    bool rehearsal_ = false;  ///< A value that is missing or out of range stops nothing.
    bool needsFounders_ = true;
};

/// As TOML writes it.
[[nodiscard]] std::string toString(const ParameterValue& value);

}  // namespace orrery
