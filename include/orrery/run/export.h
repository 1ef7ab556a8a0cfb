#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <orrery/run/model.h>

namespace orrery {

/// Writes KIND.csv for each table into a new or empty folder: every column of the living, oldest first, in digits that
/// read back exactly. Returns the files. Throws InputError if the folder holds anything.
std::vector<std::filesystem::path> exportActors(const Simulation& simulation, const std::filesystem::path& out);

struct ExportRequest {
    std::filesystem::path from;  ///< A run's folder, which is only read.
    std::filesystem::path out;
    std::optional<Tick> at{};  ///< The tick of a kept snapshot; by default, the last.
    Peers peers{};
};

/// The same for a run's snapshot. Throws InputError.
std::vector<std::filesystem::path> exportRun(const ModelLoader& loader, const ExportRequest& request);

}  // namespace orrery
