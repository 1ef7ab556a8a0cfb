#include "run/sweep/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/archive_file.h>

#include "run/run_folder.h"
#include "run/sweep/number.h"

namespace orrery {
namespace {

SweepSources sourceInRun(const SweepRequest& request) {
    const Tick tick = chooseSnapshot(request.from, request.at, "forked");
    try {
        // Not run.json's digest, which changes if the run goes on.
        const Archive snapshot = readArchive(snapshotFile(request.from, tick), request.model.threads);
        return {{{request.from, tick, {}}}, foldText(0, fmt::format("{:016x}", snapshot.get<std::uint64_t>("digest")))};
    } catch (const ArchiveError& error) {
        throw InputError(error.what());
    }
}

/// The snapshot at which to fork one run of a sweep.
std::optional<Tick> tickToFork(const std::filesystem::path& folder, const SweepRow& row, std::optional<Tick> at) {
    const std::vector<Tick> ticks = snapshotTicks(folder);
    const std::optional<Tick> end = readNumber<Tick>(row.outcomeOf("tick"));
    // A run that failed has no end, and whatever it last saved is at no chosen tick.
    if (!end) return at && std::ranges::binary_search(ticks, *at) ? at : std::nullopt;
    const bool overBefore = at && *end < *at && row.ending() != toString(Ending::Completed);
    if (at && !overBefore) return chooseSnapshot(folder, at, "forked");

    const Tick last = chooseSnapshot(folder, std::nullopt, "forked");
    if (last != *end) {
        throw InputError(fmt::format(
            "--from: {} ended at tick {} in its sweep, but its last snapshot is of tick {}; give --at a tick of "
            "which every run has a snapshot",
            folder.string(), *end, last));
    }
    if (readRunIn(folder).digest != row.outcomeOf("digest")) {
        throw InputError(
            fmt::format("--from: {} no longer has the digest of its row, {}; delete it and repeat that "
                        "sweep's command",
                        folder.string(), row.outcomeOf("digest")));
    }
    return last;
}

SweepSources sourcesIn(const SweepRequest& request) {
    const auto runs = SweepFolder::readFinished(request.from);
    if (!runs) return sourceInRun(request);
    SweepSources sources;
    for (const auto& [folder, row] : *runs) {
        SweepSource source{
            folder, tickToFork(folder, row, request.at), {{"from", std::to_string(sources.all.size() + 1)}}};
        for (const auto& [key, value] : row.labels) source.labels.emplace_back("from." + key, value);
        for (const auto& [name, value] : row.outcome) {
            const bool isTick = name == "tick" && source.tick;
            sources.hash = foldText(sources.hash, isTick ? std::to_string(*source.tick) : value);
        }
        sources.all.push_back(std::move(source));
    }
    return sources;
}

}  // namespace

SweepSources findSources(const SweepRequest& request) {
    if (request.from.empty()) {
        if (request.at) throw InputError("--at: is the tick to fork at, so it needs --from");
        return {{SweepSource{}}};
    }
    if (!request.model.file.empty()) throw InputError("give a scenario or --from, not both");
    SweepSources sources = sourcesIn(request);
    const SweepSource& latest = *std::ranges::max_element(sources.all, {}, &SweepSource::tick);
    if (!latest.tick) throw InputError(fmt::format("--from: {} has no snapshot", request.from.string()));
    if (endOfFork(readRunIn(latest.folder), *latest.tick, request.model.ticks) <= *latest.tick) {
        throw InputError(fmt::format("--ticks: is the tick to end at, and {} is at {} already", latest.folder.string(),
                                     *latest.tick));
    }
    return sources;
}

}  // namespace orrery
