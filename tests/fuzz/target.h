#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <orrery/run/model.h>

namespace fuzz {

using Inputs = std::vector<std::string>;

/// One parser. It runs in an empty working folder, where it may leave files.
struct Target {
    std::string name;
    /// Sound inputs to start from. It is called once, before any call of `read`.
    std::function<Inputs()> prepare;
    /// Any exception that leaves it is a finding.
    std::function<void(const std::string&)> read;
};

std::vector<Target> scenarioTargets();
std::vector<Target> snapshotTargets();
std::vector<Target> gameTargets();
std::vector<Target> webTargets();

/// Makes a `read` that may end in the exceptions by which its parser promises to refuse.
template <class Refusal, class... Others>
std::function<void(const std::string&)> refusing(std::function<void(const std::string&)> read) {
    if constexpr (sizeof...(Others) > 0) read = refusing<Others...>(read);
    return [read = std::move(read)](const std::string& input) {
        try {
            read(input);
        } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
        }
    };
}

/// Reports a finding unless it holds.
void require(bool holds, std::string_view promise);

[[nodiscard]] std::string contentsOf(const std::filesystem::path& file);
void write(const std::filesystem::path& file, std::string_view contents);
/// Of the files with this extension in and below a folder of the project.
[[nodiscard]] Inputs filesBelow(std::string_view folder, std::string_view extension);
[[nodiscard]] Inputs split(std::string_view text, char separator);

/// The meadow on a few cells, with these settings on top.
[[nodiscard]] orrery::ModelRequest tinyMeadow(const Inputs& settings = {});
[[nodiscard]] orrery::LoadedModel load(const orrery::ModelRequest& request);

}  // namespace fuzz
