#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include <orrery/run/timeline.h>

namespace orrery::game {

/// A game's ecosystem from one start to the next: its rules are always the scenario's, and its state the snapshot's.
/// A game that has none gets a world that only counts ticks, for the operator's charts.
class Habitat {
public:
    /// Is given each simulation that is built, before that is filled.
    using Preparation = std::function<void(Simulation&)>;

    /// With an empty `request.file` there is no ecosystem. `snapshot` need not exist. Throws InputError.
    Habitat(const ModelLoader& loader, ModelRequest request, std::filesystem::path snapshot,
            const Preparation& prepare = {});

    [[nodiscard]] bool isAlive() const { return isAlive_; }
    [[nodiscard]] Timeline& timeline() { return *timeline_; }
    [[nodiscard]] const LoadedModel& model() const { return timeline_->model(); }
    /// Null without an ecosystem. A change of parameters replaces it.
    [[nodiscard]] std::shared_ptr<Simulation> world() const { return isAlive_ ? model().simulation : nullptr; }

    /// KEY=VALUE, from the next tick until the next start. Throws InputError, and is then as it was.
    void edit(std::string setting);

    /// Copies the state, and returns what writes it, on any thread. Whatever happens, the snapshot is then the old one
    /// or the whole new one.
    [[nodiscard]] std::function<void()> take() const;

private:
    void restore(const std::filesystem::path& scenario);
    void takeOver(const ModelLoader& loader, const ModelRequest& request);

    bool isAlive_;
    std::filesystem::path snapshot_;
    std::optional<Timeline> timeline_;
    Energy budget_ = 0;  ///< The scenario's, by which the next start can tell that it was edited.
    bool isEdited_ = false;
};

}  // namespace orrery::game
