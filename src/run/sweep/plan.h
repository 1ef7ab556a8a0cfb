#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <orrery/run/sweep.h>

#include "run/sweep/conditions.h"
#include "run/sweep/folder.h"
#include "run/sweep/sources.h"

namespace orrery {

/// What each run of a sweep is. It follows from the request alone, so every shard and every restart agrees.
class SweepPlan {
public:
    struct Run {
        ModelRequest model;          ///< With its seed.
        std::filesystem::path from;  ///< The run that it forks, if any.
        std::optional<Tick> at;      ///< None if that run failed, and left nothing to fork.
        Cells labels;
        std::uint64_t replicate;
    };

    /// Builds some of the worlds, to find mistakes early. Throws InputError.
    SweepPlan(const ModelLoader& loader, const SweepRequest& request);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint64_t size() const { return sources_.all.size() * conditions_.count() * request_.replicates; }
    /// Numbers go from 1: source by source, then condition by condition.
    [[nodiscard]] Run run(std::uint64_t number) const;

    /// All that decides the results, to tell this sweep from another.
    [[nodiscard]] const Cells& identity() const { return identity_; }

private:
    [[nodiscard]] LoadedModel rehearse(const ModelLoader& loader) const;
    void checkColumnNames(const LoadedModel& model) const;
    /// How the refusal of one of its settings begins.
    [[nodiscard]] std::string placeOf(std::uint64_t condition) const;
    void describe(const LoadedModel& model);

    const SweepRequest& request_;
    Conditions conditions_;
    SweepSources sources_;
    std::uint64_t firstSeed_ = 0;
    std::string name_;
    Cells identity_;
};

}  // namespace orrery
