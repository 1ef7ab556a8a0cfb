#include "run/run_json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>

#include <orrery/engine/version.h>

#include "run/files.h"
#include "run/input/formats.h"

namespace orrery {
namespace {

std::string pretty(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace

std::string_view toString(Ending ending) {
    constexpr std::array kNames{"unfinished", "completed", "finished", "extinct", "interrupted", "failed"};
    return kNames.at(static_cast<std::size_t>(ending));
}

void writeRunJson(const Timeline& timeline, const RunOptions& options, const RunResult& result) {
    const LoadedModel& model = timeline.model();
    Json run;
    run["version"] = kVersion;
    run["seed"] = timeline.seed();
    if (!options.forkedFrom.empty()) run["forked_from"] = options.forkedFrom.string();
    run["ending"] = toString(result.ending);
    if (!result.reason.empty()) run["reason"] = result.reason;
    run["ticks"] = result.ticks;
    run["actor_ticks"] = result.actorTicks;
    run["seconds"] = result.seconds;
    run["recording_seconds"] = result.recordingSeconds;
    run["threads"] = model.simulation->workers().count();
    if (const Peers& peers = model.simulation->peers(); peers.several()) run["ranks"] = peers.count();
    if (result.ending != Ending::Unfinished && !result.digest.empty()) run["digest"] = result.digest;
    if (!result.whyNotSaved.empty()) run["cannot_resume"] = result.whyNotSaved;
    run["extinct"] = Json::object();
    for (const Population& population : result.populations) {
        if (population.extinctAt) run["extinct"][population.kind] = *population.extinctAt;
    }
    run["every"] = options.every.value_or(model.plan.every);
    if (options.keepEvery) run["keep_every"] = *options.keepEvery;
    if (!options.keepAt.empty()) run["keep_at"] = options.keepAt;
    run["record"] = options.record;
    if (options.lineage != LineageScope::None)
        run["lineage"] = options.lineage == LineageScope::All ? "all" : "ancestors";
    run["inputs"] = Json::array();
    for (const InputFile& input : model.inputs) run["inputs"].push_back(input.name.string());
    run["scenario"] = Json::parse(timeline.scenario());
    replaceFile(result.folder / "run.json", pretty(run));
}

std::string contentsAsJson(const LoadedModel& model) {
    Json contents;
    contents["name"] = model.name;
    contents["kinds"] = Json::object();
    for (const Table* table : model.simulation->all<Table>()) contents["kinds"][table->name()] = table->countAll();
    contents["scenario"] = Json::parse(model.scenario);
    return pretty(contents);
}

std::optional<EarlierRun> readEarlierRun(const std::filesystem::path& file) {
    if (!namesRunJson(file)) return std::nullopt;
    const Json run = readRunJson(file);
    const auto refuse = [&](std::string_view key, std::string_view problem) {
        return InputError(fmt::format("{}: {}: {}", file.string(), key, problem));
    };
    const auto get = [&]<class T>(const char* key, const T& byDefault) {
        try {
            return run.value(key, byDefault);
        } catch (const Json::type_error& error) {
            throw refuse(key, error.what());
        }
    };
    const auto ticks = [&](const char* key) -> std::optional<Tick> {
        if (!run.contains(key)) return std::nullopt;
        if (!run[key].is_number_unsigned()) throw refuse(key, "must be a whole number of ticks");
        return run[key].get<Tick>();
    };
    EarlierRun earlier;
    earlier.options.every = ticks("every");
    earlier.options.record = get("record", std::vector<std::string>{});
    if (const std::string scope = get("lineage", std::string()); !scope.empty()) {
        if (scope != "all" && scope != "ancestors") throw refuse("lineage", R"(must be "ancestors" or "all")");
        earlier.options.lineage = scope == "all" ? LineageScope::All : LineageScope::Ancestors;
    }
    earlier.digest = get("digest", std::string());
    if (get("ending", std::string()) == toString(Ending::Interrupted)) earlier.interruptedAt = ticks("ticks");
    earlier.options.keepEvery = ticks("keep_every");
    earlier.options.keepAt = get("keep_at", std::vector<Tick>{});
    earlier.options.forkedFrom = get("forked_from", std::string());
    earlier.whyNotSaved = get("cannot_resume", std::string());
    earlier.scenario = run["scenario"].dump();
    if (const auto planned = "/scenario/world/ticks"_json_pointer; run.contains(planned)) {
        if (!run[planned].is_number_unsigned()) throw refuse("scenario.world.ticks", "must be a whole number of ticks");
        earlier.plannedTicks = run[planned].get<Tick>();
    }
    for (const std::string& name : get("inputs", std::vector<std::string>{})) {
        const std::filesystem::path input = std::filesystem::path(name).lexically_normal();
        if (input.empty() || input.is_absolute() || *input.begin() == "..") {
            throw refuse("inputs", fmt::format("'{}' is not within the run's folder", name));
        }
        earlier.inputs.push_back(input);
    }
    return earlier;
}

void takeUpTimes(const std::filesystem::path& folder, RunResult& result) {
    const Json run = readRunJson(folder / "run.json");
    const auto number = [&](const char* key) {
        return run.contains(key) && run[key].is_number() ? run[key].get<double>() : 0;
    };
    const double share = number("ticks") > 0 ? static_cast<double>(result.ticks) / number("ticks") : 0;
    result.seconds = number("seconds") * share;
    result.recordingSeconds = number("recording_seconds") * share;
}

std::string adoptEarlierRun(ModelRequest& request, RunOptions& options) {
    const std::optional<EarlierRun> earlier = readEarlierRun(request.file);
    if (!earlier) return "";
    const bool unchanged = !request.ticks && !request.seed && request.settings.empty();
    if (unchanged) request.ticks = earlier->interruptedAt;
    if (!options.every) options.every = earlier->options.every;
    if (!options.keepEvery) options.keepEvery = earlier->options.keepEvery;
    if (options.lineage == LineageScope::None) options.lineage = earlier->options.lineage;
    if (options.record.empty()) options.record = earlier->options.record;
    return unchanged ? earlier->digest : "";
}

bool isSameHistory(const std::string& scenario, const std::string& other) {
    const auto withoutEnd = [](const std::string& text) {
        Json json = Json::parse(text);
        if (json["world"].is_object()) json["world"].erase("ticks");
        return json;
    };
    return withoutEnd(scenario) == withoutEnd(other);
}

}  // namespace orrery
