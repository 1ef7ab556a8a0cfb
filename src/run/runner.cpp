#include "run/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include <orrery/engine/archive_file.h>

#include "run/files.h"
#include "run/kept_inputs.h"
#include "run/report/report.h"
#include "run/run_json.h"
#include "run/standard_errors.h"
#include "run/wording.h"

namespace orrery {

using Seconds = std::chrono::duration<double>;

Runner::Runner(Timeline timeline, RunOptions options)
    : timeline_(std::move(timeline)),
      options_(std::move(options)),
      tables_(simulation().all<Table>()),
      recorder_(std::make_unique<Recorder>(simulation(), options_.record)) {
    if (!options_.every) options_.every = timeline_.model().plan.every;
    if (options_.every == 0) throw InputError("--every: must be at least 1");
    if (options_.keepEvery == 0) throw InputError("--keep-every: must be at least 1");
    for (const Table* table : tables_) {
        const auto count = static_cast<Row>(table->countAll());
        result_.populations.push_back({table->name(), count, count, std::nullopt});
    }
    result_.ticks = simulation().time();
    if (options_.lineage != LineageScope::None) lineage_.emplace(timeline_.model().simulation, options_.lineage);
}

RunResult Runner::start() {
    makeFolder();
    describe();
    recorder_->open(result_.folder);
    record(Clock::now());
    return runToEnd();
}

RunResult Runner::resume(const std::filesystem::path& folder, std::optional<Archive> snapshot) {
    result_.folder = folder;
    if (snapshot) {
        takeUp(snapshot->group("run"));
        takeUpTimes(folder, result_);
        checkRows(folder, snapshot->group("run").group("files"));
        savedAt_ = result_.ticks;
    }
    // First, so that it never says "completed" of files that have been cut back.
    describe();
    recorder_->open(folder, snapshot ? &snapshot->group("run").group("files") : nullptr);
    if (!snapshot) record(Clock::now());
    snapshot.reset();
    return runToEnd();
}

RunResult Runner::fork(const std::filesystem::path& from, Archive snapshot) {
    takeUp(snapshot.group("run"));
    takeUpTimes(from, result_);
    Archive files;
    RowMark::load(snapshot.group("run").group("files").group(kStatsFile)).save(files.addGroup(kStatsFile));
    snapshot = {};
    checkRows(from, files);
    makeFolder();
    if (peers().leads()) {
        std::filesystem::copy_file(from / kStatsFile, result_.folder / kStatsFile);
        std::filesystem::permissions(result_.folder / kStatsFile, std::filesystem::perms::owner_write,
                                     std::filesystem::perm_options::add);
    }
    recorder_->open(result_.folder, &files);
    saveSnapshot();
    describe();
    return runToEnd();
}

void Runner::makeFolder() {
    result_.folder = makeOutFolder(options_.out, timeline_.model().name, peers());
    if (!peers().leads()) return;
    lock_.emplace(result_.folder, true);
    writeInputs(timeline_.model().inputs, result_.folder);
}

void Runner::takeUp(const Archive& saved) {
    saved.get("actor_ticks", result_.actorTicks);
    const auto cameLate = [&](const std::string& kind) { return !saved.group("populations").hasGroup(kind); };
    std::erase_if(tables_, [&](const Table* table) { return cameLate(table->name()); });
    std::erase_if(result_.populations, [&](const Population& population) { return cameLate(population.kind); });
    for (Population& population : result_.populations) {
        const Archive& kind = saved.group("populations").group(population.kind);
        kind.get("founders", population.founders);
        if (kind.has("extinct_at")) population.extinctAt = kind.get<Tick>("extinct_at");
    }
    recorder_->load(saved.group("recorder"));
    if (lineage_ && saved.hasGroup("lineage")) lineage_->load(saved.group("lineage"));
}

void Runner::saveSnapshot() {
    if (savedAt_ != simulation().time()) replaceSnapshot();
}

void Runner::replaceSnapshot() {
    const Tick now = simulation().time();
    Archive snapshot;
    try {
        timeline_.save(snapshot);
    } catch (const ArchiveError& error) {
        result_.whyNotSaved = fmt::format("at tick {}, {}", now, error.what());
        return;
    }
    Archive& run = snapshot.addGroup("run");
    run.put("actor_ticks", result_.actorTicks);
    Archive& populations = run.addGroup("populations");
    for (const Population& population : result_.populations) {
        Archive& kind = populations.addGroup(population.kind);
        kind.put("founders", population.founders);
        if (population.extinctAt) kind.put("extinct_at", *population.extinctAt);
    }
    recorder_->save(run.addGroup("recorder"));
    recorder_->saveFiles(run.addGroup("files"));
    if (lineage_) lineage_->save(run.addGroup("lineage"));

    const std::filesystem::path file = snapshotFile(result_.folder, now);
    if (peers().leads()) std::filesystem::create_directory(file.parent_path());
    writeArchive(snapshot, file, simulation().workers(), peers());
    if (peers().leads() && savedAt_ && savedAt_ != now && !options_.keeps(*savedAt_))
        std::filesystem::remove(snapshotFile(result_.folder, *savedAt_));
    savedAt_ = now;
    result_.whyNotSaved.clear();
    result_.digest = fmt::format("{:016x}", snapshot.get<std::uint64_t>("digest"));
}

void Runner::describe() const {
    if (peers().leads()) writeRunJson(timeline_, options_, result_);
}

void Runner::writeReport() const {
    const std::string page = reportPage(timeline_, options_.forkedFrom, result_, recorder_->history());
    if (peers().leads()) replaceFile(result_.folder / "report.html", page);
}

RunResult Runner::runToEnd() {
    try {
        if (options_.onModel) options_.onModel(timeline_.model());
        withStandardErrors([&] { advanceToEnd(); });
        if (lineage_) lineage_->write(result_.folder / "lineage.csv");
        if (result_.digest.empty()) result_.digest = fmt::format("{:016x}", simulation().digest());
        result_.seed = timeline_.seed();
        result_.statistics = recorder_->statistics().lastRow();
        result_.sums = recorder_->statistics().sums();
        writeReport();
        describe();
    } catch (const std::exception& failure) {
        peers().fail(causeOf(failure));
        result_.ending = Ending::Failed;
        result_.reason = causeOf(failure);
        result_.digest.clear();
        result_.ticks = simulation().time();
        std::string message = fmt::format("the run in {} failed at tick {}: {}", result_.folder.string(), result_.ticks,
                                          causeOf(failure));
        try {
            describe();
            recorder_->flush();
            writeReport();
        } catch (const std::system_error&) {
            message += "; resume it when its folder can be written again";
        }
        std::throw_with_nested(std::runtime_error(message));
    }
    if (options_.steer) options_.steer(*this);
    return result_;
}

void Runner::advanceToEnd() {
    // A write costs as much as several ticks of a tiny model, so rows wait for it, but never for long.
    constexpr std::chrono::milliseconds kLongestWait{100};
    Clock::time_point flushDue{};
    Clock::time_point saveDue = Clock::now() + options_.saveInterval;
    for (std::uint64_t living = takeCensus(); (result_.ending = steerOrEnd(living)) == Ending::Unfinished;) {
        Clock::time_point start = Clock::now();
        const bool saves = peers().any(start >= saveDue) || options_.keeps(result_.ticks);
        if (saves || timeline_.isChangeDue()) {
            if (saves) {
                saveSnapshot();
                describe();
                saveDue = Clock::now() + options_.saveInterval;
            }
            makeDueChanges();
            start = Clock::now();
        }
        if (start >= flushDue) {
            recorder_->flush();
            flushDue = start + kLongestWait;
        }
        result_.digest.clear();
        simulation().advance();
        if (lineage_) lineage_->endTick();
        const Clock::time_point end = Clock::now();
        if (simulation().time() <= result_.ticks) throw std::logic_error("the model's tick did not move the clock");
        result_.seconds += Seconds(end - start).count();
        result_.actorTicks += living;
        living = takeCensus();
        if (simulation().time() % *options_.every == 0) record(end);
    }
    result_.reason = simulation().finishReason();
    // Before the last row, which a run that goes on from here must not have unless it is on the interval.
    simulation().audit();
    saveSnapshot();
    record(Clock::now());
    recorder_->flush();
}

void Runner::makeDueChanges() {
    if (!timeline_.isChangeDue()) return;
    replaced_ = timeline_.model().simulation;
    Archive recorded;
    recorder_->save(recorded.addGroup("recorder"));
    recorder_->saveFiles(recorded.addGroup("files"));
    timeline_.makeDueChanges();
    if (lineage_) lineage_->follow(timeline_.model().simulation);
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        tables_[i] = simulation().find<Table>(result_.populations[i].kind);
    }
    auto recorder = std::make_unique<Recorder>(simulation(), options_.record);
    recorder->load(recorded.group("recorder"));
    recorder->open(result_.folder, &recorded.group("files"));
    recorder_ = std::move(recorder);
    if (options_.onModel) options_.onModel(timeline_.model());
    replaced_.reset();
}

void Runner::record(Clock::time_point start) {
    recorder_->record();
    result_.recordingSeconds += Seconds(Clock::now() - start).count();
}

/// Returns how many live.
std::uint64_t Runner::takeCensus() {
    result_.ticks = simulation().time();
    std::uint64_t living = 0;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        Population& population = result_.populations[i];
        const Row before = std::exchange(population.count, static_cast<Row>(tables_[i]->countAll()));
        if (population.count > 0) {
            population.extinctAt.reset();
        } else if (before > 0) {
            population.extinctAt = result_.ticks;
        }
        living += population.count;
    }
    return living;
}

Ending Runner::steerOrEnd(std::uint64_t living) {
    if (options_.steer && ending(living) == Ending::Unfinished) options_.steer(*this);
    if (const Ending end = ending(living); end != Ending::Unfinished) return end;
    const bool stops = options_.keepGoing && !options_.keepGoing(result_.ticks);
    return peers().any(stops) ? Ending::Interrupted : Ending::Unfinished;
}

Ending Runner::ending(std::uint64_t living) const {
    const ModelDefaults& plan = timeline_.model().plan;
    const auto diedOut = [](const Population& population) { return population.extinctAt.has_value(); };
    if (!simulation().finishReason().empty()) return Ending::Finished;
    if (living == 0 && plan.endsWhenAllHaveDied && std::ranges::any_of(result_.populations, diedOut)) {
        return Ending::Extinct;
    }
    return result_.ticks >= plan.ticks ? Ending::Completed : Ending::Unfinished;
}

void Runner::change(std::vector<std::string> settings) {
    timeline_.change(std::move(settings));
    // A run resumes only if its snapshot and its run.json have the same changes.
    replaceSnapshot();
    describe();
}

void Runner::setTicks(Tick ticks) {
    timeline_.setTicks(ticks);
    describe();
}

void Runner::keepSnapshot() {
    saveSnapshot();
    if (savedAt_ != result_.ticks) throw InputError("the world cannot be saved: " + result_.whyNotSaved);
    if (!options_.keeps(result_.ticks)) options_.keepAt.push_back(result_.ticks);
    describe();
}

void Runner::relayBirths(TableObserver* observer) {
    if (lineage_) lineage_->relayBirths(observer);
}

}  // namespace orrery
