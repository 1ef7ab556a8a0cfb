#include "run/input/schedule.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>

#include <orrery/engine/spelling.h>

#include "run/input/formats.h"

namespace orrery {
namespace {

std::string asToml(const Json& value) {
    if (value.is_string()) return toString(ParameterValue(value.get<std::string>()));
    if (value.is_number_float()) return fmt::format("{:#}", value.get<double>());
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> entries;
    for (const auto& entry : value.items()) {
        entries.push_back((value.is_object() ? dotted({entry.key()}) + "=" : "") + asToml(entry.value()));
    }
    return fmt::format("{}{}{}", value.is_object() ? '{' : '[', fmt::join(entries, ","), value.is_object() ? '}' : ']');
}

/// `fields.grass.cap = 5` and `"fields.grass.cap" = 5` mean the same.
void flattenSettings(const Json& table, const std::string& prefix, std::vector<std::string>& settings) {
    for (const auto& entry : table.items()) {
        const bool isPath = prefix.empty() && entry.key().find('.') != std::string::npos;
        const std::string key = prefix + (isPath ? entry.key() : dotted({entry.key()}));
        if (entry.value().is_object() && !entry.value().empty()) {
            flattenSettings(entry.value(), key + '.', settings);
        } else {
            settings.push_back(key + '=' + asToml(entry.value()));
        }
    }
}

Change readChange(const Document& document, const KeyPath& key) {
    const std::vector<std::string> known{"at", "set", "seed"};
    for (const std::string& given : document.keys(key)) {
        if (std::ranges::count(known, given) == 0)
            document.refuse(key / given, "unknown key; " + suggest(given, known));
    }
    const auto count = [&](const std::string& name) -> std::optional<std::uint64_t> {
        const Json* value = document.find(key / name);
        if (value == nullptr) return std::nullopt;
        if (!value->is_number_integer() || value->get<std::int64_t>() < 0) {
            document.refuse(key / name, "must be a whole number, at least 0");
        }
        return value->get<std::uint64_t>();
    };
    if (!document.has(key / "at")) document.refuse(key, "needs 'at', the tick after which the change is made");
    Change change{.at = *count("at"), .seed = count("seed"), .origin = document.placeOf(key)};
    const Json* set = document.find(key / "set");
    if (set != nullptr && set->is_object()) {
        flattenSettings(*set, "", change.settings);
    } else if (set != nullptr) {
        const auto isText = [](const Json& item) { return item.is_string(); };
        if (!set->is_array() || !std::ranges::all_of(set->get_ref<const Json::array_t&>(), isText)) {
            document.refuse(key / "set", "must be a table of keys and values, or a list of \"KEY=VALUE\"");
        }
        change.settings = set->get<std::vector<std::string>>();
    }
    if (change.settings.empty() && !change.seed) document.refuse(key, "needs 'set', or a 'seed'");
    checkChange(change);
    return change;
}

}  // namespace

std::vector<Change> readSchedule(const Document& document) {
    std::vector<Change> schedule;
    for (const KeyPath& key : document.items({"schedule"})) schedule.push_back(readChange(document, key));
    std::ranges::stable_sort(schedule, {}, &Change::at);
    return schedule;
}

Json scheduleAsJson(std::span<const Change> schedule) {
    Json list = Json::array();
    for (const Change& change : schedule) {
        Json& entry = list.emplace_back(Json{{"at", change.at}});
        if (!change.settings.empty()) entry["set"] = change.settings;
        if (change.seed) entry["seed"] = *change.seed;
    }
    return list;
}

void checkChange(const Change& change) {
    if (change.seed > static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max())) {
        refuseChange(change, "a seed must be below 2^63");
    }
    if (change.settings.size() > kMaxEntries) refuseChange(change, fmt::format("may set {} keys", kMaxEntries));
    for (const std::string& setting : change.settings) {
        KeyPath key;
        try {
            static_cast<void>(parseSetting(setting, key));
        } catch (const InputError& error) {
            refuseChange(change, error.what());
        }
        if (key == KeyPath{"world", "seed"}) refuseChange(change, "world.seed: use --seed, or 'seed' in a schedule");
        if (key == KeyPath{"world", "ticks"}) refuseChange(change, "world.ticks: use --ticks");
        if (key == KeyPath{"world"} || key.front() == "schedule") {
            refuseChange(change, dotted(key) + ": cannot change once a run has begun");
        }
    }
}

void refuseChange(const Change& change, std::string_view problem) {
    const std::string where = change.origin.empty() ? "--set" : change.origin;
    for (const std::string_view prefix : {"--set: ", "--set "}) {
        if (problem.starts_with(prefix)) throw InputError(fmt::format("{}: {}", where, problem.substr(prefix.size())));
    }
    throw InputError(fmt::format("{}: {}: {}", where, fmt::join(change.settings, ", "), problem));
}

}  // namespace orrery
