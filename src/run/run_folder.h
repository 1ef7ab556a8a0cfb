#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <orrery/engine/types.h>

#include "engine/open_file.h"

namespace orrery {

/// The right to write a run's folder. It ends with this object or with the process, however that ends.
class FolderLock {
public:
    /// Throws InputError if another process or thread has it, or if the folder `isNew` and another came first.
    FolderLock(const std::filesystem::path& folder, bool isNew);

private:
    std::optional<OpenFile> file_;
};

[[nodiscard]] std::filesystem::path snapshotFile(const std::filesystem::path& folder, Tick tick);

}  // namespace orrery
