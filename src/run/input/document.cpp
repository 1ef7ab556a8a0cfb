#include "run/input/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

#include "run/files.h"
#include "run/input/formats.h"
#include "run/input/schedule.h"

namespace orrery {

std::optional<std::size_t> indexIn(const Json& list, std::string_view key) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(key.begin(), key.end(), index);
    return error == std::errc{} && end == key.end() && index < list.size() ? std::optional(index) : std::nullopt;
}

Json& reach(Json& root, const KeyPath& path) {
    Json* node = &root;
    for (const std::string& key : path) node = node->is_array() ? &(*node)[*indexIn(*node, key)] : &(*node)[key];
    return *node;
}

std::string shown(const Json& value) {
    return value.is_object() ? "a table" : value.dump(-1, ' ', false, Json::error_handler_t::replace).substr(0, 60);
}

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
