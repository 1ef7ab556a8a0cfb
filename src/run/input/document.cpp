#include "run/input/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <limits>
#include <span>

#include <orrery/engine/spelling.h>

#include "run/files.h"
#include "run/input/formats.h"
#include "run/input/schedule.h"

namespace orrery {
namespace {

constexpr std::string_view kSetOrigin = "--set";

std::optional<std::size_t> indexIn(const Json& list, std::string_view key) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(key.begin(), key.end(), index);
    return error == std::errc{} && end == key.end() && index < list.size() ? std::optional(index) : std::nullopt;
}

/// Makes the tables on the way that are missing.
Json& reach(Json& root, const KeyPath& path) {
    Json* node = &root;
    for (const std::string& key : path) node = node->is_array() ? &(*node)[*indexIn(*node, key)] : &(*node)[key];
    return *node;
}

/// Takes the next key from `steps`. That is several of them if `parent` has a name with dots in it, such as "E. coli".
std::string takeStep(const Json* parent, std::span<const std::string>& steps) {
    const auto joined = [&](std::size_t count) { return fmt::to_string(fmt::join(steps.first(count), ".")); };
    const auto isName = [&](const std::string& name) {
        const auto isCalled = [&](const Json& entry) { return entry.contains("name") && entry["name"] == name; };
        return parent->is_array() ? std::ranges::any_of(parent->get_ref<const Json::array_t&>(), isCalled)
                                  : parent->contains(name);
    };
    std::size_t count = parent == nullptr ? 1 : steps.size();
    while (count > 1 && !isName(joined(count))) --count;
    std::string step = joined(count);
    steps = steps.subspan(count);
    return step;
}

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

std::string shown(const Json& value) {
    return value.is_object() ? "a table" : value.dump(-1, ' ', false, Json::error_handler_t::replace).substr(0, 60);
}

}  // namespace

KeyPath operator/(KeyPath path, std::string key) {
    path.push_back(std::move(key));
    return path;
}

std::string dotted(const KeyPath& path) {
    KeyPath words;
    for (const std::string& key : path) {
        const bool bare = !key.empty() && std::ranges::all_of(key, isPlainLetter);
        words.push_back(bare ? key : toString(key));
    }
    return fmt::to_string(fmt::join(words, "."));
}

Document::Document(const ModelRequest& request, const KeyPath& settingsRoot)
    : request_(request),
      file_(request.file.string()),
      root_(std::make_unique<Json>(Json::object())),
      settingsRoot_(settingsRoot) {
    if (std::error_code none; std::filesystem::is_directory(request.file, none)) {
        const bool isRun = std::filesystem::exists(request.file / "run.json", none);
        throw InputError(fmt::format("{}: is a folder; name a file, such as {}", file_,
                                     (request.file / (isRun ? "run.json" : "scenario.toml")).string()));
    }
    if (!request.scenario.empty()) {
        *root_ = parseJson(request.scenario, request.file);
        if (!root_->is_object()) throw InputError("a saved scenario is not a table");
    } else if (namesRunJson(request.file)) {
        loadRunJson();
    } else if (!file_.empty()) {
        inputs_.push_back({"scenario.toml", readFile(request.file, kMaxScenarioBytes)});
        *root_ = parseToml(inputs_.back().contents.view(), file_, origins_);
    }
    for (const std::string& setting : request.settings) {
        KeyPath key;
        Json value = parseSetting(setting, key);
        // A coded model's parameters are a flat list, and their names may hold dots.
        if (!settingsRoot.empty()) key = settingsRoot / fmt::to_string(fmt::join(key, "."));
        set(key, std::move(value), std::string(kSetOrigin));
    }
    if (request.seed) set({"world", "seed"}, *request.seed, "--seed");
    if (request.ticks) set({"world", "ticks"}, *request.ticks, "--ticks");
}

Document::~Document() = default;

void Document::loadRunJson() {
    const Json run = readRunJson(file_);
    *root_ = run["scenario"];
    const Json* seed = find({"world", "seed"});
    const auto isScheduled = [&](const Change& change) { return change.seed && run["seed"] == *change.seed; };
    if (seed != nullptr && run.contains("seed") && run["seed"] != *seed &&
        std::ranges::none_of(readSchedule(*this), isScheduled)) {
        refuse({"seed"}, "differs from scenario.world.seed; make them agree, and use --seed for another");
    }
}

const Json* Document::find(const KeyPath& path) const {
    const Json* node = root_.get();
    for (const std::string& key : path) {
        if (const auto index = node->is_array() ? indexIn(*node, key) : std::nullopt) {
            node = &(*node)[*index];
        } else if (node->contains(key)) {
            node = &(*node)[key];
        } else {
            return nullptr;
        }
    }
    return node;
}

std::size_t Document::pick(const KeyPath& list, const std::string& key, const std::string& origin) const {
    const Json& entries = *find(list);
    if (const auto index = indexIn(entries, key)) return *index;
    std::vector<std::string> words;
    std::vector<std::string> matches;
    std::size_t picked = 0;
    // A name is the user's own choice, so it comes before a type.
    for (const char* label : {"name", "type"}) {
        for (std::size_t index = 0; index < entries.size(); ++index) {
            if (!entries[index].contains(label) || !entries[index][label].is_string()) continue;
            words.push_back(entries[index][label].get<std::string>());
            if (words.back() != key) continue;
            matches.push_back(dotted(list / std::to_string(index)));
            picked = index;
        }
        if (matches.size() == 1) return picked;
        if (!matches.empty()) break;
    }
    for (std::size_t index = 0; index < entries.size(); ++index) words.push_back(std::to_string(index));
    throw InputError(fmt::format("{}: {}: {}", origin, dotted(list / key),
                                 matches.empty() ? "no such entry; " + suggest(key, words)
                                                 : fmt::format("is ambiguous; use {}", fmt::join(matches, " or "))));
}

void Document::set(const KeyPath& key, Json value, const std::string& origin) {
    const KeyPath path = locate(key, origin);
    const Json* old = find(path);
    // A table with a type is a whole component, of which the old one's keys would make no sense.
    if (old != nullptr && old->is_object() && value.is_object() && !value.empty() && !value.contains("type")) {
        for (const auto& entry : value.items()) set(path / entry.key(), std::move(entry.value()), origin);
        return;
    }
    std::erase_if(origins_,
                  [&](const auto& entry) { return std::ranges::mismatch(path, entry.first).in1 == path.end(); });
    origins_[path] = origin;
    reach(*root_, path) = std::move(value);
}

KeyPath Document::locate(const KeyPath& key, const std::string& origin) {
    KeyPath path;
    for (std::span<const std::string> rest = key; !rest.empty();) {
        const Json* parent = find(path);
        const std::string step = takeStep(parent, rest);
        if (!parent) {
            const std::vector<std::string> siblings = keys({path.begin(), path.end() - 1});
            if (origin != "--seed" && origin != "--ticks" && nearestWord(path.back(), siblings)) {
                throw InputError(
                    fmt::format("{}: {}: unknown key; {}", origin, dotted(path), suggest(path.back(), siblings)));
            }
            if (origin == kSetOrigin) origins_[path] = origin;
        } else if (!parent->is_structured()) {
            throw InputError(
                fmt::format("{}: {}: is {}, which has no '{}'", origin, dotted(path), shown(*parent), step));
        }
        path.push_back(parent && parent->is_array() ? std::to_string(pick(path, step, origin)) : step);
    }
    return path;
}

bool Document::wasSet(const KeyPath& path) const {
    const auto origin = origins_.find(path);
    return origin != origins_.end() && origin->second == kSetOrigin;
}

void Document::erase(const KeyPath& path) { reach(*root_, {path.begin(), path.end() - 1}).erase(path.back()); }

std::vector<std::string> Document::keys(const KeyPath& table) const {
    std::vector<std::string> keys;
    const Json* node = find(table);
    if (!node) return keys;
    if (!node->is_object()) refuse(table, "must be a table, not " + shown(*node));
    for (const auto& entry : node->items()) keys.push_back(entry.key());
    return keys;
}

std::vector<KeyPath> Document::items(const KeyPath& list) const {
    std::vector<KeyPath> items;
    const Json* node = find(list);
    if (!node) return items;
    if (!node->is_array()) refuse(list, "must be a list, not " + shown(*node));
    while (items.size() < node->size()) items.push_back(list / std::to_string(items.size()));
    return items;
}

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
        if (value && !toParameter(*value)) refuse(path, "cannot be " + shown(*value));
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

void Document::describe(LoadedModel& model) const {
    try {
        model.scenario = root_->dump();
    } catch (const Json::type_error&) {
        throw InputError("a name or a setting is not valid UTF-8");
    }
    model.parameters = parameters_;
    model.inputs = inputs_;
    model.schedule = readSchedule(*this);
    model.request = request_;
}

void Document::refuse(const KeyPath& path, std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", placeOf(path), problem));
}

std::string Document::placeOf(const KeyPath& path) const {
    std::string where = file_;
    for (KeyPath enclosing = path; !enclosing.empty(); enclosing.pop_back()) {
        if (const auto origin = origins_.find(enclosing); origin != origins_.end()) {
            where = origin->second;
            break;
        }
    }
    return fmt::format("{}{}{}", where, where.empty() ? "" : ": ", keyOf(path));
}

std::string Document::keyOf(const KeyPath& path) const {
    const bool flat = path.size() > settingsRoot_.size() && !settingsRoot_.empty() && path[0] == settingsRoot_[0];
    return flat ? path.back() : dotted(path);
}

}  // namespace orrery
