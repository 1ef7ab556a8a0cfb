#include "run/kept_inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "run/files.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxInputBytes = std::size_t{4} << 30;

/// The model's code under the names that it is to have, or nothing if the run's newest is the same.
std::vector<InputFile> changedCode(const Timeline& timeline, const fs::path& folder, const EarlierRun& earlier) {
    const Tick now = timeline.simulation().time();
    if (now >= timeline.model().plan.ticks) return {};
    fs::path newest = "code";
    for (const fs::path& name : earlier.inputs) {
        if (name.string().starts_with("code-from-")) newest = *name.begin();
    }
    std::vector<InputFile> code;
    bool differs = false;
    for (const InputFile& input : timeline.model().inputs) {
        if (!isCode(input)) continue;
        const fs::path within = input.name.lexically_relative("code");
        const fs::path kept = folder / newest / within;
        differs = differs || !fs::exists(kept) || readFile(kept, kMaxInputBytes) != input.contents.view();
        code.push_back({fmt::format("code-from-{}", now) / within, input.contents});
    }
    return differs ? code : std::vector<InputFile>{};
}

void setInputs(Timeline& timeline, const EarlierRun& earlier, const std::vector<InputFile>& added,
               const fs::path* readFrom) {
    std::vector<InputFile> inputs;
    for (const fs::path& name : earlier.inputs) {
        if (std::ranges::count(added, name, &InputFile::name) > 0) continue;
        inputs.push_back({name, readFrom != nullptr ? readFile(*readFrom / name, kMaxInputBytes) : ""});
    }
    inputs.insert(inputs.end(), added.begin(), added.end());
    timeline.setInputs(std::move(inputs));
}

}  // namespace

void writeInputs(std::span<const InputFile> inputs, const fs::path& folder) {
    for (const InputFile& input : inputs) {
        fs::create_directories((folder / input.name).parent_path());
        replaceFile(folder / input.name, input.contents.view());
    }
}

void takeInputsOver(Timeline& timeline, const fs::path& from, const EarlierRun& earlier) {
    const bool leads = timeline.simulation().peers().leads();
    setInputs(timeline, earlier, changedCode(timeline, from, earlier), leads ? &from : nullptr);
}

void keepInputsInPlace(Timeline& timeline, const fs::path& folder, const EarlierRun& earlier) {
    const std::vector<InputFile> added = changedCode(timeline, folder, earlier);
    if (timeline.simulation().peers().leads()) writeInputs(added, folder);
    setInputs(timeline, earlier, added, nullptr);
}

}  // namespace orrery
