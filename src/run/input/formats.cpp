#include "run/input/formats.h"

#include <fmt/core.h>
#include <strings.h>
#include <toml++/toml.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "run/csv_reader.h"
#include "run/files.h"

namespace orrery {
namespace {

[[noreturn]] void refuseShape(std::string_view where) {
    throw InputError(
        fmt::format("{}: a table or list may hold {} entries, and be nested {} deep", where, kMaxEntries, kMaxNesting));
}

/// The parser recurses once for each dot of a key, so this comes first.
void checkLineLengths(std::string_view text, std::string_view file) {
    for (std::size_t line = 1, start = 0; start < text.size(); ++line) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        if (end - start > kMaxLineBytes) {
            throw InputError(fmt::format("{}:{}: a line may have {} bytes", file, line, kMaxLineBytes));
        }
        start = end + 1;
    }
}

Json fromToml(const toml::node& node, const KeyPath& path, const std::string& file, Origins& origins) {
    const std::string where = fmt::format("{}:{}", file, node.source().begin.line);
    if (!path.empty()) origins[path] = where;
    if (path.size() > kMaxNesting) refuseShape(where);
    if (const toml::table* table = node.as_table()) {
        if (table->size() > kMaxEntries) refuseShape(where);
        std::vector<const toml::key*> keys;
        for (const auto& [key, value] : *table) keys.push_back(&key);
        std::ranges::sort(keys, [](const auto* a, const auto* b) { return a->source().begin < b->source().begin; });
        Json object = Json::object();
        for (const toml::key* key : keys) {
            const std::string name(key->str());
            object[name] = fromToml(*table->get(name), path / name, file, origins);
        }
        return object;
    }
    if (const toml::array* array = node.as_array()) {
        if (array->size() > kMaxEntries) refuseShape(where);
        Json list = Json::array();
        for (const toml::node& item : *array) {
            list.push_back(fromToml(item, path / std::to_string(list.size()), file, origins));
        }
        return list;
    }
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* whole = node.as_integer()) return whole->get();
    if (const auto* real = node.as_floating_point()) return real->get();
    if (const auto* flag = node.as_boolean()) return flag->get();
    throw InputError(fmt::format("{}: {}: cannot be a date or a time", where, dotted(path)));
}

/// The first '=' outside quotes.
std::size_t findEquals(std::string_view setting) {
    std::size_t at = setting.find_first_of("=\"'");
    while (at != std::string_view::npos && setting[at] != '=') {
        const std::size_t closing = setting.find(setting[at], at + 1);
        at = closing == std::string_view::npos ? closing : setting.find_first_of("=\"'", closing + 1);
    }
    return at;
}

/// As in TOML, but a name needs no quotes for its spaces or letters, since a shell would take them away.
KeyPath parseKey(const std::string& text, const std::string& where) {
    if (text.find_first_of("\"'") != std::string::npos) {
        Origins origins;
        static_cast<void>(parseToml(text + "=0", where, origins));
        if (origins.empty()) throw InputError(fmt::format("{}: expected KEY=VALUE", where));
        return origins.rbegin()->first;
    }
    KeyPath key(1);
    for (const char letter : text) {
        if (letter != '.') {
            key.back() += letter;
        } else if (key.emplace_back(); key.size() > kMaxNesting) {
            refuseShape(where);
        }
    }
    key.front().erase(0, key.front().find_first_not_of(" \t"));
    key.back().erase(key.back().find_last_not_of(" \t") + 1);
    if (std::ranges::count(key, "") > 0) throw InputError(fmt::format("{}: expected KEY=VALUE", where));
    return key;
}

}  // namespace

Json parseToml(std::string_view text, const std::string& file, Origins& origins) {
    checkLineLengths(text, file);
    try {
        return fromToml(toml::parse(text), {}, file, origins);
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
    }
}

bool namesRunJson(const std::filesystem::path& file) { return strcasecmp(file.extension().c_str(), ".json") == 0; }

Json parseJson(const std::string& text, const std::filesystem::path& file) {
    std::array<std::size_t, kMaxNesting + 2> entries{};
    const auto limitShape = [&](int depth, Json::parse_event_t event, const Json&) {
        using enum Json::parse_event_t;
        if (event == key || event == object_end || event == array_end) return true;
        const auto level = static_cast<std::size_t>(depth);
        if (level > kMaxNesting || ++entries[level] > kMaxEntries) refuseShape(file.string());
        entries[level + 1] = 0;
        return true;
    };
    try {
        return Json::parse(text, limitShape);
    } catch (const Json::exception& error) {
        const std::string_view tagged = error.what();  // "[json.exception.parse_error.101] parse error at ..."
        throw InputError(fmt::format("{}: {}", file.string(), tagged.substr(tagged.find(' ') + 1)));
    }
}

Json readRunJson(const std::filesystem::path& file) {
    Json run = parseJson(readFile(file, kMaxRunJsonBytes), file);
    if (run.contains("scenario") && run["scenario"].is_object()) return run;
    throw InputError(fmt::format("{}: scenario: is missing, so this is not a run's run.json", file.string()));
}

Json parseSetting(const std::string& setting, KeyPath& key) {
    const std::size_t equals = findEquals(setting);
    if (equals == std::string::npos || setting.find('\n') < equals) {
        throw InputError(fmt::format("--set {}: expected KEY=VALUE", setting));
    }
    const std::string where = "--set " + setting;
    Origins origins;
    key = parseKey(setting.substr(0, equals), where);

    std::string value = setting.substr(equals + 1);
    try {
        const Json parsed = parseToml("value=" + value, where, origins);
        if (parsed.size() == 1 && (value.find('#') == std::string::npos || !parsed.front().is_number())) {
            return parsed.front();
        }
    } catch (const InputError&) {
        if (value.find_first_of("[{\"'") == 0) throw;
    }
    // TOML has no .05 or 5., but people type them.
    if (const auto number = parseDecimal(value); number && value.find('.') != std::string::npos) return *number;
    return value;
}

}  // namespace orrery
