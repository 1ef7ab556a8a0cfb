#pragma once

#include <filesystem>
#include <span>

#include <orrery/run/run.h>
#include <orrery/run/timeline.h>

// The copies of its input files that a run keeps. A model's own source is under code/. If a run goes on with other
// source, that is kept too, under code-from-TICK/.
namespace orrery {

/// Of the inputs that a loader gave.
[[nodiscard]] inline bool isCode(const InputFile& input) { return *input.name.begin() == "code"; }

void writeInputs(std::span<const InputFile> inputs, const std::filesystem::path& folder);

/// Gives a fork the inputs of the run in `from`.
void takeInputsOver(Timeline& timeline, const std::filesystem::path& from, const EarlierRun& earlier);
/// Gives a resumed run the names of its inputs, and writes only what is new.
void keepInputsInPlace(Timeline& timeline, const std::filesystem::path& folder, const EarlierRun& earlier);

}  // namespace orrery
