// How --set finds and changes a value of a document.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <span>

#include <orrery/engine/spelling.h>

#include "run/input/document.h"

namespace orrery {
namespace {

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

}  // namespace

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
    if (!key.empty() && key.find_first_not_of("0123456789") == std::string::npos && matches.empty()) {
        throw InputError(
            fmt::format("{}: {}: no such entry: the list has {}, counted from 0; to add one, set the whole list",
                        origin, dotted(list / key), entries.size()));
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
    if (old == nullptr) added_.insert(path);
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

}  // namespace orrery
