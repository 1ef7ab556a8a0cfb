#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <orrery/run/run.h>

#include "engine/open_file.h"

namespace orrery {

/// What marks a folder as a sweep's.
inline constexpr const char* kSweepFile = "sweep.json";

/// The right to write a run's folder. It ends with this object or with the process, however that ends.
class FolderLock {
public:
    /// Throws InputError if another process or thread has it, or if the folder `isNew` and another came first.
    /// The message is then the folder and `whyNot`.
    FolderLock(const std::filesystem::path& folder, bool isNew,
               std::string_view whyNot = "is being written by another run");

private:
    std::optional<OpenFile> file_;
};

[[nodiscard]] std::filesystem::path snapshotFile(const std::filesystem::path& folder, Tick tick);

/// Throws InputError if `folder` is not a run's.
[[nodiscard]] EarlierRun readRunIn(const std::filesystem::path& folder);

/// Throws InputError if the run had state that could not be saved. `verb` is what cannot be done, such as "forked".
void refuseUnsaved(const std::filesystem::path& folder, const EarlierRun& earlier, std::string_view verb);

/// The tick of the run's snapshot that `at` asks for, by default its last. Throws InputError.
[[nodiscard]] Tick chooseSnapshot(const std::filesystem::path& folder, std::optional<Tick> at, std::string_view verb);

/// The tick at which a fork ends.
[[nodiscard]] Tick endOfFork(const EarlierRun& earlier, Tick at, std::optional<Tick> asked);

}  // namespace orrery
