#include "serve/game/habitat.h"

#include <fmt/core.h>

#include <utility>

#include <apollo/bw/energy_accounts.h>
#include <orrery/engine/archive_file.h>

#include "run/run_folder.h"

namespace orrery::game {
namespace {

ModelLoader withAccounts(const ModelLoader& loader, const Habitat::Preparation& prepare) {
    return [loader, prepare](const ModelRequest& request) {
        LoadedModel model = loader(request);
        apollo::bw::EnergyAccounts::of(*model.simulation);
        if (prepare) prepare(*model.simulation);
        model.loader = withAccounts(loader, prepare);
        return model;
    };
}

ModelLoader emptyWorld() {
    return loaderOf("game",
                    BuildModel([](Simulation& world, Parameters&) { world.setTick([&world] { world.stepTime(); }); }));
}

}  // namespace

Habitat::Habitat(const ModelLoader& loader, ModelRequest request, std::filesystem::path snapshot,
                 const Preparation& prepare)
    : isAlive_(!request.file.empty()), snapshot_(std::move(snapshot)) {
    const bool isSaved = isAlive_ && std::filesystem::exists(snapshot_);
    const bool isOfRun = std::filesystem::is_directory(request.file);
    if (isOfRun) request.file /= "run.json";
    // With founders even if they are about to be replaced, so that every start takes the same command line.
    timeline_.emplace(withAccounts(isAlive_ ? loader : emptyWorld(), prepare)(request));
    budget_ = timeline_->simulation().ledger().total();
    if (isSaved) {
        restore(request.file);
    } else if (isOfRun) {
        takeOver(loader, request);
    }
    timeline_->makeDueChanges();
}

void Habitat::restore(const std::filesystem::path& scenario) {
    constexpr const char* kRemedy = "move it away to start a new ecosystem, in which players hold no energy";
    Simulation& world = timeline_->simulation();
    Archive saved;
    try {
        saved = readArchive(snapshot_);
    } catch (const ArchiveError& error) {
        throw InputError(
            fmt::format("{}\nRestore {} from a backup, or {}.", error.what(), snapshot_.string(), kRemedy));
    }
    try {
        world.load(saved.group("state"));
        world.audit();
        const bool keepsBudget = saved.get<Energy>("budget") == budget_ && !saved.get<bool>("edited");
        if (keepsBudget || world.ledger().setTotal(budget_)) return;
    } catch (const ArchiveError& error) {
        throw InputError(fmt::format("{} no longer fits the saved ecosystem: {}\nUndo the edit, or take {} and {}.",
                                     scenario.string(), error.what(), snapshot_.string(), kRemedy));
    }
    throw InputError(fmt::format("{}: the energy budget cannot fall to {}, since {} is bound", scenario.string(),
                                 budget_, world.ledger().bound()));
}

void Habitat::takeOver(const ModelLoader& loader, const ModelRequest& request) {
    const std::filesystem::path run = request.file.parent_path();
    try {
        const Timeline evolved(loader, request, readArchive(snapshotFile(run, chooseSnapshot(run, {}, "served"))));
        apollo::bw::EnergyAccounts::of(evolved.simulation());
        Archive state;
        evolved.simulation().save(state);
        timeline_->simulation().load(state);
    } catch (const ArchiveError& error) {
        throw InputError(fmt::format("{}: {}", run.string(), error.what()));
    }
}

void Habitat::edit(std::string setting) {
    timeline_->change({std::move(setting)});
    isEdited_ = true;
}

std::function<void()> Habitat::take() const {
    if (!isAlive_) return [] {};
    const auto archive = std::make_shared<Archive>();
    timeline_->simulation().save(archive->addGroup("state"));
    archive->put("budget", budget_);
    archive->put("edited", isEdited_);
    archive->copyWhatIsLent();
    return [archive, file = snapshot_] { writeArchive(*archive, file, Workers(1)); };
}

}  // namespace orrery::game
