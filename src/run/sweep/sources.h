#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <orrery/run/sweep.h>

#include "run/sweep/folder.h"

namespace orrery {

/// Where some of a sweep's runs begin.
struct SweepSource {
    std::filesystem::path folder;  ///< The run to fork; empty for a new world.
    std::optional<Tick> tick;      ///< Of its snapshot; none if it has none to fork, so that its forks fail.
    Cells labels;
};

struct SweepSources {
    std::vector<SweepSource> all;
    std::uint64_t hash = 0;  ///< Of the states that are forked.
};

/// Throws InputError for a source that cannot be forked as asked, or that is no longer as its row says.
[[nodiscard]] SweepSources findSources(const SweepRequest& request);

}  // namespace orrery
