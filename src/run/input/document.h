#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/run/model.h>

namespace orrery {

using Json = nlohmann::ordered_json;

/// The way from a document's root to a value. An index in a list is spelled in digits.
using KeyPath = std::vector<std::string>;

[[nodiscard]] KeyPath operator/(KeyPath path, std::string key);
/// As `--set` takes it.
[[nodiscard]] std::string dotted(const KeyPath& path);

/// Where values were written: "meadow.toml:12" or "--set".
using Origins = std::map<KeyPath, std::string>;
inline constexpr std::string_view kSetOrigin = "--set";

/// The entry of a list that `key` spells the index of, if there is one.
[[nodiscard]] std::optional<std::size_t> indexIn(const Json& list, std::string_view key);
/// Makes the tables on the way that are missing.
Json& reach(Json& root, const KeyPath& path);
/// Short enough for a refusal.
[[nodiscard]] std::string shown(const Json& value);

/// What a user asked for: a file, with the command line's changes. It knows where each value came from, so that a
/// refusal can say. Reading it fills in the defaults, and leaves the resolved scenario of run.json.
/// Every call throws InputError for a value of the wrong shape; a table or list that is absent counts as empty.
class Document {
public:
    /// The keys of the request's settings start at `settingsRoot`.
    explicit Document(const ModelRequest& request, const KeyPath& settingsRoot = {});
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document();

    [[nodiscard]] bool has(const KeyPath& path) const { return find(path) != nullptr; }
    /// Whether the command line gave this value, rather than the file.
    [[nodiscard]] bool wasSet(const KeyPath& path) const;
    /// Whether the file has none, too.
    [[nodiscard]] bool wasAdded(const KeyPath& path) const { return added_.contains(path); }
    void erase(const KeyPath& path);

    /// Of a table, in the order of the file.
    [[nodiscard]] std::vector<std::string> keys(const KeyPath& table) const;
    [[nodiscard]] std::vector<KeyPath> items(const KeyPath& list) const;

    /// Lets `declare` take a table's values as parameters, and refuses any other key but those in `nested`.
    /// What lies in an inner table, or in a list of tables, has a dotted name: "distance.max", "angles.0.min".
    void read(const KeyPath& table, const std::vector<std::string>& nested,
              const std::function<void(Parameters&)>& declare);

    /// The contents of the file that the text at `key` names, valid as long as this document. The model gets a copy.
    [[nodiscard]] std::string_view readDataFile(const KeyPath& key);
    /// The same for a file that a model's code opens, whose path starts at the working folder.
    [[nodiscard]] std::string_view readOpenedFile(const std::filesystem::path& typed);

    /// Declares what every model has in [world]: its name, seed and length.
    static std::uint64_t declareRun(Parameters& world, LoadedModel& model);

    /// Gives the model its resolved scenario, schedule, parameters and input files.
    void describe(LoadedModel& model) const;

    [[noreturn]] void refuse(const KeyPath& path, std::string_view problem) const;
    /// How a refusal begins: "meadow.toml:12: fields.grass".
    [[nodiscard]] std::string placeOf(const KeyPath& path) const;

    /// Null if absent.
    [[nodiscard]] const Json* find(const KeyPath& path) const;
    [[nodiscard]] const ModelRequest& request() const { return request_; }

private:
    /// The values of a table that read() has given as parameters.
    struct Offers {
        KeyPath table;
        std::vector<std::string> names = {};
        std::map<std::string, KeyPath> opened = {};  ///< The inner tables and lists, by name.

        [[nodiscard]] KeyPath pathOf(const std::string& name) const;
    };

    void offer(const KeyPath& path, const std::string& name, Parameters& parameters, Offers& offers) const;
    /// The problem of the value at `path`, and its remedy if that is known.
    [[nodiscard]] std::string withAdvice(const KeyPath& path, std::string_view problem) const;
    void loadRunJson();
    void set(const KeyPath& key, Json value, const std::string& origin);
    /// Where a key as the user typed it leads.
    [[nodiscard]] KeyPath locate(const KeyPath& key, const std::string& origin);
    /// The reverse.
    [[nodiscard]] std::string keyOf(const KeyPath& path) const;
    /// The run's copy of the file called `typed`, or else `original`. `place` begins a refusal.
    [[nodiscard]] std::string_view readCopyOr(const std::filesystem::path& typed, const std::filesystem::path& original,
                                              bool namedAnew, const std::string& place);
    [[nodiscard]] std::size_t pick(const KeyPath& list, const std::string& key, const std::string& origin) const;

    ModelRequest request_;
    std::string file_;
    std::unique_ptr<Json> root_;
    Origins origins_;
    std::set<KeyPath> added_;
    KeyPath settingsRoot_;
    std::vector<Parameter> parameters_;
    std::vector<InputFile> inputs_;
};

}  // namespace orrery
