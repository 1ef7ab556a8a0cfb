#include <orrery/engine/parameters.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include <orrery/engine/spelling.h>

namespace orrery {
namespace {

/// `given` as the type that `model` has, if nothing is lost on the way: 3 for 3.0, 1e6 for 1000000, 8 for [8].
std::optional<ParameterValue> convertedLike(const ParameterValue& model, const ParameterValue& given) {
    if (given.index() == model.index()) return given;
    if (std::holds_alternative<std::vector<std::string>>(model)) {
        if (const auto* text = std::get_if<std::string>(&given)) return std::vector{*text};
        if (given == ParameterValue(std::vector<double>{})) return std::vector<std::string>{};
    }
    const auto* whole = std::get_if<std::int64_t>(&given);
    const auto* real = std::get_if<double>(&given);
    if (!whole && !real) return std::nullopt;
    const double number = whole ? static_cast<double>(*whole) : *real;
    if (std::holds_alternative<double>(model)) return number;
    if (std::holds_alternative<std::vector<double>>(model)) return std::vector{number};
    if (std::holds_alternative<std::int64_t>(model) && std::trunc(number) == number && std::abs(number) < 0x1p63) {
        return static_cast<std::int64_t>(number);
    }
    return std::nullopt;
}

void checkRange(std::string_view name, const ParameterValue& value, ParameterRange range) {
    const auto check = [&](auto number) {
        const auto refuse = [&](const std::string& rule) {
            throw ParameterError(std::string(name), fmt::format("must be {}, not {}", rule, number));
        };
        if (!std::isfinite(number)) refuse("a finite number");
        const long double exact = number;  // A double would round a large whole number into the range.
        if (exact < range.min) refuse(fmt::format("at least {}", range.min));
        if (exact > range.max) refuse(fmt::format("at most {}", range.max));
    };
    if (const auto* whole = std::get_if<std::int64_t>(&value)) check(*whole);
    if (const auto* real = std::get_if<double>(&value)) check(*real);
    if (const auto* list = std::get_if<std::vector<double>>(&value)) std::ranges::for_each(*list, check);
}

}  // namespace

const ParameterValue& Parameters::resolve(std::string_view name, ParameterValue byDefault, bool required,
                                          ParameterRange range, std::string_view description) {
    constexpr std::array kTypeNames{"true or false", "a whole number",    "a number",
                                    "text",          "a list of numbers", "a list of text"};
    if (std::ranges::find(declared_, name, &Parameter::name) != declared_.end()) {
        throw std::logic_error(fmt::format("the parameter '{}' is declared twice", name));
    }
    ParameterValue value = std::move(byDefault);
    if (const ParameterValue* given = findGiven(name)) {
        auto converted = convertedLike(value, *given);
        if (!converted) {
            throw ParameterError(std::string(name),
                                 fmt::format("must be {}, not {}", kTypeNames[value.index()], toString(*given)));
        }
        value = std::move(*converted);
    } else if (required && !rehearsal_) {
        refuseMissing(name, description);
    }
    if (!rehearsal_) checkRange(name, value, range);
    declared_.push_back({std::string(name), std::move(value), range, std::string(description)});
    return declared_.back().value;
}

std::size_t Parameters::choose(std::string_view name, const std::vector<std::string>& words,
                               std::string_view description) {
    const std::string word = declare(name, words.at(0), description);
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
        throw ParameterError(std::string(name), fmt::format("unknown value '{}'; {}", word, suggest(word, words)));
    }
    return static_cast<std::size_t>(found - words.begin());
}

const ParameterValue* Parameters::findGiven(std::string_view name) const {
    const auto found = std::ranges::find(given_.rbegin(), given_.rend(), name, &Given::first);
    return found == given_.rend() ? nullptr : &found->second;
}

std::vector<std::string> Parameters::undeclared() const {
    std::vector<std::string> names;
    for (const auto& [name, value] : given_) {
        if (std::ranges::find(declared_, name, &Parameter::name) == declared_.end()) names.push_back(name);
    }
    return names;
}

std::vector<std::string> Parameters::straysOf(const std::function<void(Parameters&)>& declare) const {
    Parameters rehearsal;
    rehearsal.given_ = given_;
    rehearsal.rehearsal_ = true;
    try {
        declare(rehearsal);
    } catch (const std::exception&) {
        return {};
    }
    return rehearsal.undeclared();
}

void Parameters::refuseMissing(std::string_view name, std::string_view description) const {
    if (const auto slip = nearestWord(name, undeclared())) {
        throw ParameterError(*slip, fmt::format("unknown key; did you mean '{}'?", name));
    }
    throw ParameterError(std::string(name), fmt::format("is missing ({})", description));
}

void Parameters::refuseUndeclared() const {
    const std::vector<std::string> unknown = undeclared();
    if (unknown.empty()) return;
    std::vector<std::string> known(declared_.size());
    std::ranges::transform(declared_, known.begin(), &Parameter::name);
    throw ParameterError(unknown.front(), "unknown key; " + suggest(unknown.front(), known));
}

std::string toString(const ParameterValue& value) {
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::same_as<T, std::string>) {
                return fmt::format("{:?}", held);
            } else if constexpr (std::same_as<T, std::vector<double>>) {
                return fmt::format("[{}]", fmt::join(held, ", "));
            } else if constexpr (std::same_as<T, std::vector<std::string>>) {
                return fmt::format("[{:?}]", fmt::join(held, ", "));
            } else {
                return fmt::to_string(held);
            }
        },
        value);
}

}  // namespace orrery
