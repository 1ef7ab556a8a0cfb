#include "run/sweep/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <orrery/engine/hash.h>

#include "run/input/schedule.h"
#include "run/kept_inputs.h"
#include "run/recorder.h"
#include "run/sweep/number.h"

namespace orrery {
namespace {

bool isSeedKey(const std::string& key) { return key == "seed" || key == "world.seed"; }

}  // namespace

SweepPlan::SweepPlan(const ModelLoader& loader, const SweepRequest& request)
    : request_(request), conditions_(request), sources_(findSources(request)) {
    if (request.replicates == 0 || request.replicates > SweepRequest::kMaxRuns || size() > SweepRequest::kMaxRuns) {
        throw InputError(fmt::format("a sweep has from 1 to {} runs", SweepRequest::kMaxRuns));
    }
    if (request.replicates > 1 && std::ranges::any_of(conditions_.keys(), isSeedKey)) {
        throw InputError("--replicates: would repeat the same runs, because the seed is varied by hand");
    }
    const LoadedModel model = rehearse(loader);
    checkColumnNames(model);
    // Consecutive, and so distinct; and short enough to survive a spreadsheet.
    firstSeed_ = combine(sources_.hash, model.simulation->seed()) % 1'000'000'000'000;
    describe(model);
}

LoadedModel SweepPlan::rehearse(const ModelLoader& loader) const {
    // A world that cannot be built is a result. A value that is itself wrong, or no world at all, is a mistake.
    const auto isSound = [](const SweepSource& source) { return source.folder.empty() || source.tick; };
    const std::uint64_t source = std::ranges::find_if(sources_.all, isSound) - sources_.all.begin();
    std::optional<LoadedModel> built;
    std::string refusal;
    for (const std::uint64_t condition : conditions_.sample()) {
        Run trial = run(1 + (((source * conditions_.count()) + condition) * request_.replicates));
        trial.model.seed = request_.model.seed;
        trial.model.needsFounders = trial.from.empty();
        if (!trial.from.empty()) trial.model.file = trial.from / "run.json";
        try {
            if (!trial.from.empty()) checkChange({.settings = trial.model.settings});
            LoadedModel model = loader(trial.model);
            if (trial.from.empty()) static_cast<void>(Recorder(*model.simulation, request_.run.record));
            if (!built) built = std::move(model);
        } catch (const InputError& error) {
            if (refusal.empty()) refusal = error.what();
            constexpr std::string_view kSet = "--set";
            if (const std::string_view message = error.what(); message.starts_with(kSet)) {
                throw InputError(fmt::format("{}{}", placeOf(condition), message.substr(kSet.size())));
            }
        }
    }
    if (!built) throw InputError(refusal);
    return *built;
}

void SweepPlan::checkColumnNames(const LoadedModel& model) const {
    std::set<std::string> taken{"run", "forked_at", "replicate", "seed", "digest", "ending", "reason", "tick"};
    const auto take = [&](const std::string& name) {
        if (taken.insert(name).second) return;
        throw InputError(fmt::format("two columns of runs.csv would be called '{}'; rename one in the model", name));
    };
    for (const auto& [key, value] : run(1).labels) take(key);
    for (const Measure& measure : model.simulation->measures()) take(measure.name);
}

std::string SweepPlan::placeOf(std::uint64_t condition) const {
    if (const auto line = conditions_.designLine(condition)) {
        return fmt::format("in the sweep, with line {} of {}", *line, request_.design.string());
    }
    return conditions_.keys().empty() ? "--set" : "in the sweep";
}

SweepPlan::Run SweepPlan::run(std::uint64_t number) const {
    const std::uint64_t condition = (number - 1) / request_.replicates;
    const SweepSource& source = sources_.all[condition / conditions_.count()];
    Run run{request_.model, source.folder, source.tick, source.labels, 1 + ((number - 1) % request_.replicates)};
    run.model.seed = firstSeed_ + number;
    const std::vector<std::string> values = conditions_.values(condition % conditions_.count());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::string& key = conditions_.keys()[i];
        const std::optional<std::uint64_t> seed = isSeedKey(key) ? readNumber<std::uint64_t>(values[i]) : std::nullopt;
        if (seed) {
            run.model.seed = seed;
            continue;
        }
        run.labels.emplace_back(key, values[i]);
        if (!values[i].empty()) run.model.settings.push_back(key + '=' + values[i]);
    }
    return run;
}

void SweepPlan::describe(const LoadedModel& model) {
    name_ = model.name;
    std::uint64_t inputs = foldText(0, model.scenario);
    std::uint64_t code = 0;
    for (const InputFile& input : model.inputs) {
        std::uint64_t& hash = isCode(input) ? code : inputs;
        hash = foldText(hash, input.contents.view());
    }
    std::uint64_t values = 0;
    for (std::uint64_t condition = 0; condition < conditions_.count(); ++condition) {
        for (const std::string& value : conditions_.values(condition)) values = foldText(values, value);
    }
    const RunOptions& options = request_.run;
    identity_ = {{"varied keys", fmt::to_string(fmt::join(conditions_.keys(), ", "))},
                 {"varied values", fmt::format("{:016x}", values)},
                 {"replicates", std::to_string(request_.replicates)},
                 {"settings", fmt::to_string(fmt::join(request_.model.settings, ", "))},
                 {"ticks", std::to_string(model.plan.ticks)},
                 {"source", fmt::format("{:016x}", sources_.hash)},
                 {"seeds", fmt::format("from {}", firstSeed_ + 1)},
                 {"code", fmt::format("{:016x}", code)},
                 {"scenario", fmt::format("{:016x}", inputs)},
                 {"recording", fmt::format("every {}; keep every {}; record {}; lineage {}", options.every.value_or(0),
                                           options.keepEvery.value_or(0), fmt::join(options.record, ","),
                                           static_cast<int>(options.lineage))}};
}

}  // namespace orrery
