#include <orrery/run/run.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include <orrery/engine/archive_file.h>
#include <orrery/run/export.h>

#include "run/files.h"
#include "run/run_json.h"
#include "run/runner.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

EarlierRun readRunIn(const fs::path& folder) {
    if (std::error_code error; !fs::exists(folder / "run.json", error)) {
        throw InputError(fmt::format("{} is not a run's folder: it has no run.json", folder.string()));
    }
    return *readEarlierRun(folder / "run.json");
}

void refuseUnsaved(const fs::path& folder, const EarlierRun& earlier, std::string_view verb) {
    if (earlier.whyNotSaved.empty()) return;
    throw InputError(fmt::format("{} cannot be {}: {}", folder.string(), verb, earlier.whyNotSaved));
}

/// Gives `use` the snapshot's contents, and turns what is wrong with them into a refusal.
template <class Use>
auto withSnapshot(const fs::path& file, int threads, const Use& use) {
    bool isWhole = false;
    try {
        Archive snapshot = readArchive(file, threads);
        isWhole = true;
        return use(std::move(snapshot));
    } catch (const ArchiveError& error) {
        throw InputError(isWhole ? fmt::format("{}: {}", file.string(), error.what()) : error.what());
    }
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

std::vector<InputFile> inputsOf(const fs::path& folder, const EarlierRun& earlier, bool withContents) {
    constexpr std::size_t kMaxInputBytes = std::size_t{4} << 30;
    std::vector<InputFile> inputs;
    inputs.reserve(earlier.inputs.size());
    for (const fs::path& name : earlier.inputs) {
        inputs.push_back({name, withContents ? readFile(folder / name, kMaxInputBytes) : ""});
    }
    return inputs;
}

/// `request` has `from` and `at`.
template <class Request>
Tick chooseSnapshot(const Request& request, const EarlierRun& earlier, std::string_view verb) {
    const std::vector<Tick> ticks = snapshotTicks(request.from);
    if (request.at && std::ranges::binary_search(ticks, *request.at)) return *request.at;
    if (!request.at || ticks.empty()) refuseUnsaved(request.from, earlier, verb);
    if (ticks.empty()) throw InputError(fmt::format("{} has no snapshot yet; resume it first", request.from.string()));
    if (!request.at) return ticks.back();
    constexpr std::size_t kMostShown = 12;
    const std::span<const Tick> shown = std::span(ticks).last(std::min(ticks.size(), kMostShown));
    throw InputError(fmt::format("--at: {} has no snapshot of tick {}, only of {}{}; --keep-every keeps more",
                                 request.from.string(), *request.at, shown.size() < ticks.size() ? "..., " : "",
                                 fmt::join(shown, ", ")));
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
    const FolderLock lock(folder, false);
    const EarlierRun earlier = readRunIn(folder);
    refuseUnsaved(folder, earlier, "resumed");
    RunOptions options = earlier.options;
    options.saveInterval = hooks.saveInterval;
    options.keepGoing = hooks.keepGoing;
    options.onModel = hooks.onModel;
    const ModelRequest model{.file = folder / "run.json", .ticks = request.ticks, .threads = request.threads};

    const std::vector<Tick> ticks = snapshotTicks(folder);
    if (ticks.empty()) {
        Timeline timeline(loader(model));
        timeline.setInputs(inputsOf(folder, earlier, false));
        removeDrafts(folder);
        return Runner(std::move(timeline), options).resume(folder, std::nullopt);
    }
    if (request.ticks && *request.ticks < ticks.back()) refuseEndAt(ticks.back());
    return withSnapshot(snapshotFile(folder, ticks.back()), request.threads, [&](Archive snapshot) {
        Timeline timeline(loader, model, snapshot);
        if (!isSameHistory(timeline.scenario(), earlier.scenario)) {
            throw InputError(fmt::format("{}: the scenario is not that of the snapshot; to change a run, fork it",
                                         model.file.string()));
        }
        timeline.setTicks(request.ticks.value_or(earlier.plannedTicks));
        timeline.setInputs(inputsOf(folder, earlier, false));
        removeDrafts(folder);
        sweepSnapshots(folder, options, ticks.back());
        return Runner(std::move(timeline), options).resume(folder, std::move(snapshot));
    });
}

RunResult forkRun(const ModelLoader& loader, const ForkRequest& request, RunOptions options) {
    checkOutFolder(options.out);
    const EarlierRun earlier = readRunIn(request.from);
    const Tick at = chooseSnapshot(request, earlier, "forked");
    const Tick end = request.ticks.value_or(earlier.plannedTicks > at ? earlier.plannedTicks : 2 * at);
    if (end < at || (end == at && (!request.settings.empty() || request.seed))) refuseEndAt(at);
    if (!options.every) options.every = earlier.options.every;
    if (!options.keepEvery) options.keepEvery = earlier.options.keepEvery;
    if (options.lineage == LineageScope::None) options.lineage = earlier.options.lineage;
    if (options.record.empty()) options.record = earlier.options.record;
    return withSnapshot(snapshotFile(request.from, at), request.threads, [&](Archive snapshot) {
        Timeline timeline(loader, {.file = request.from / "run.json", .threads = request.threads}, snapshot);
        timeline.setTicks(end);
        timeline.change(request.settings, request.seed);
        timeline.setInputs(inputsOf(request.from, earlier, true));
        return Runner(std::move(timeline), options).fork(request.from, std::move(snapshot));
    });
}

std::vector<fs::path> exportRun(const ModelLoader& loader, const ExportRequest& request) {
    checkOutFolder(request.out);
    const Tick at = chooseSnapshot(request, readRunIn(request.from), "exported");
    return withSnapshot(snapshotFile(request.from, at), 0, [&](const Archive& snapshot) {
        return exportActors(Timeline(loader, {.file = request.from / "run.json"}, snapshot).simulation(), request.out);
    });
}

}  // namespace orrery
