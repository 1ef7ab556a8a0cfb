#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/engine/archive.h>
#include <orrery/run/model.h>

namespace orrery {

/// A model and the changes to its parameters over time. A change builds the model afresh with the new settings, and
/// fills it with the state of the old one; so keep no pointer into the simulation across one.
class Timeline {
public:
    /// For a model as its loader gave it. Throws InputError for a scheduled change that cannot be made.
    explicit Timeline(LoadedModel model);

    /// Builds the model of a saved timeline, without founders, and fills it. Of `request`, the settings, seed and
    /// ticks are not used. Throws InputError, or ArchiveError if the state does not fit.
    Timeline(const ModelLoader& loader, ModelRequest request, const Archive& archive);

    /// The archive borrows the columns, so write it before the next tick. Throws ArchiveError, by name, for state that
    /// cannot be saved.
    void save(Archive& archive) const;

    /// Adds the files that the model has read, for a snapshot that has no run's folder to find them in.
    void saveDataFiles(Archive& archive) const;

    /// As it is now, after the changes so far.
    [[nodiscard]] const LoadedModel& model() const { return model_; }
    [[nodiscard]] Simulation& simulation() const { return *model_.simulation; }

    /// JSON of the world at its start, with every change in its schedule: running it repeats this history.
    [[nodiscard]] std::string scenario() const;
    [[nodiscard]] std::span<const Change> changesMade() const { return std::span(schedule_).first(made_); }
    /// The seed of the next tick.
    [[nodiscard]] std::uint64_t seed() const;

    void setTicks(Tick ticks) { model_.plan.ticks = ticks; }
    /// The files that a run's folder is to keep, besides those that the model and its changes have read.
    void setInputs(std::vector<InputFile> inputs);

    /// Schedules a change for now, after those that are due already. Throws InputError, and is then as it was.
    void change(std::vector<std::string> settings, std::optional<std::uint64_t> seed = std::nullopt);

    [[nodiscard]] bool isChangeDue() const {
        return made_ < schedule_.size() && schedule_[made_].at <= simulation().time();
    }
    /// Throws InputError for a change that the state does not allow, such as a budget below the energy that is bound.
    void makeDueChanges();

    /// Makes the changes that are due, and runs one tick.
    void advance() {
        makeDueChanges();
        simulation().advance();
    }

private:
    /// Tries the changes that wait on copies, and keeps the files that they read.
    void rehearse();
    void keepDataFiles();

    LoadedModel model_;
    Energy budget_ = 0;  ///< As the model was built; it may have set another since.
    std::string origin_;
    std::vector<Change> schedule_;
    std::size_t made_ = 0;
};

}  // namespace orrery
