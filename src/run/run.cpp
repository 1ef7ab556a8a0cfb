#include <orrery/run/run.h>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <orrery/engine/archive_file.h>
#include <orrery/run/export.h>

#include "run/files.h"
#include "run/kept_inputs.h"
#include "run/rehearsal.h"
#include "run/run_json.h"
#include "run/runner.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

/// Gives `use` the snapshot's contents, and turns what is wrong with them into a refusal.
template <class Use>
auto withSnapshot(const fs::path& file, const ModelRequest& model, const Use& use) {
    bool isWhole = false;
    try {
        Archive snapshot = readArchive(file, model.threads, model.peers);
        isWhole = true;
        return use(std::move(snapshot));
    } catch (const ArchiveError& error) {
        throw InputError(isWhole ? fmt::format("{}: {}", file.string(), error.what()) : error.what());
    }
}

/// Of a run that is to go on.
Timeline timelineIn(const Archive& snapshot, const ModelLoader& loader, const ModelRequest& request) {
    if (Timeline first(loader, request, snapshot); first.model().needsRehearsal) {
        rehearseSpreading(first.model(), request.peers);
    } else {
        return first;
    }
    return {loader, request, snapshot};
}

[[noreturn]] void refuseEndAt(Tick now) {
    throw InputError(fmt::format("--ticks: is the tick to end at, and the run is at {} already", now));
}

/// Removes what a killed run had no time to.
void sweepSnapshots(const fs::path& folder, const RunOptions& options, Tick last) {
    for (const Tick tick : snapshotTicks(folder)) {
        if (tick < last && !options.keeps(tick)) fs::remove(snapshotFile(folder, tick));
    }
}

void removeDrafts(const fs::path& folder) {
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(folder / "snapshots", none)) {
        if (entry.path().string().ends_with(".snap.part")) fs::remove(entry.path());
    }
}

}  // namespace

bool RunOptions::keeps(Tick tick) const {
    return (keepEvery > 0 && tick % *keepEvery == 0) || std::ranges::count(keepAt, tick) > 0;
}

RunResult run(LoadedModel model, const RunOptions& options) {
    return Runner(Timeline(std::move(model)), options).start();
}

RunResult resumeRun(const ModelLoader& loader, const ResumeRequest& request, const RunOptions& hooks) {
    const fs::path& folder = request.folder;
    static_cast<void>(readRunIn(folder));  // Leaves no lock in a folder that is not a run's.
    const bool leads = request.peers.leads();
    const auto lock = leads ? std::make_unique<FolderLock>(folder, false) : nullptr;
    request.peers.meet();
    const EarlierRun earlier = readRunIn(folder);
    refuseUnsaved(folder, earlier, "resumed");
    RunOptions options = earlier.options;
    options.saveInterval = hooks.saveInterval;
    options.keepGoing = hooks.keepGoing;
    options.onModel = hooks.onModel;
    options.steer = hooks.steer;
    const ModelRequest model{
        .file = folder / "run.json", .ticks = request.ticks, .threads = request.threads, .peers = request.peers};

    const std::vector<Tick> ticks = snapshotTicks(folder);
    if (ticks.empty()) {
        Timeline timeline(loader(model));
        keepInputsInPlace(timeline, folder, earlier);
        if (leads) removeDrafts(folder);
        return Runner(std::move(timeline), options).resume(folder, std::nullopt);
    }
    if (request.ticks && *request.ticks < ticks.back()) refuseEndAt(ticks.back());
    return withSnapshot(snapshotFile(folder, ticks.back()), model, [&](Archive snapshot) {
        Timeline timeline = timelineIn(snapshot, loader, model);
        if (!isSameHistory(timeline.scenario(), earlier.scenario)) {
            throw InputError(fmt::format("{}: the scenario is not that of the snapshot; to change a run, fork it",
                                         model.file.string()));
        }
        timeline.setTicks(request.ticks.value_or(earlier.plannedTicks));
        keepInputsInPlace(timeline, folder, earlier);
        if (leads) {
            removeDrafts(folder);
            sweepSnapshots(folder, options, ticks.back());
        }
        return Runner(std::move(timeline), options).resume(folder, std::move(snapshot));
    });
}

RunResult forkRun(const ModelLoader& loader, const ForkRequest& request, RunOptions options) {
    checkOutFolder(options.out);
    const EarlierRun earlier = readRunIn(request.from);
    const Tick at = chooseSnapshot(request.from, request.at, "forked");
    const Tick end = endOfFork(earlier, at, request.ticks);
    if (end < at || (end == at && (!request.settings.empty() || request.seed))) refuseEndAt(at);
    if (!options.every) options.every = earlier.options.every;
    if (!options.keepEvery) options.keepEvery = earlier.options.keepEvery;
    if (options.lineage == LineageScope::None) options.lineage = earlier.options.lineage;
    if (options.record.empty()) options.record = earlier.options.record;
    options.forkedFrom = snapshotFile(request.from, at);
    const ModelRequest model{.file = request.from / "run.json", .threads = request.threads, .peers = request.peers};
    return withSnapshot(snapshotFile(request.from, at), model, [&](Archive snapshot) {
        Timeline timeline = timelineIn(snapshot, loader, model);
        timeline.setTicks(end);
        timeline.change(request.settings, request.seed);
        takeInputsOver(timeline, request.from, earlier);
        return Runner(std::move(timeline), options).fork(request.from, std::move(snapshot));
    });
}

std::vector<fs::path> exportRun(const ModelLoader& loader, const ExportRequest& request) {
    checkOutFolder(request.out);
    const Tick at = chooseSnapshot(request.from, request.at, "exported");
    const ModelRequest model{.file = request.from / "run.json", .peers = request.peers};
    return withSnapshot(snapshotFile(request.from, at), model, [&](const Archive& snapshot) {
        return exportActors(Timeline(loader, model, snapshot).simulation(), request.out);
    });
}

}  // namespace orrery
