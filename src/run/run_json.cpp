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

void writeRunJson(const LoadedModel& model, const RunOptions& options, const RunResult& result) {
    Json run;
    run["version"] = kVersion;
    run["seed"] = model.simulation->seed();
    run["ending"] = toString(result.ending);
    if (!result.reason.empty()) run["reason"] = result.reason;
    run["ticks"] = result.ticks;
    run["actor_ticks"] = result.actorTicks;
    run["seconds"] = result.seconds;
    run["recording_seconds"] = result.recordingSeconds;
    run["threads"] = model.simulation->workers().count();
    if (!result.digest.empty()) run["digest"] = result.digest;
    run["extinct"] = Json::object();
    for (const Population& population : result.populations) {
        if (population.extinctAt) run["extinct"][population.kind] = *population.extinctAt;
    }
    run["every"] = options.every.value_or(model.plan.every);
    run["record"] = options.record;
    run["inputs"] = Json::array();
    for (const InputFile& input : model.inputs) run["inputs"].push_back(input.name.string());
    run["scenario"] = Json::parse(model.scenario);
    replaceFile(result.folder / "run.json", pretty(run));
}

std::string contentsAsJson(const LoadedModel& model) {
    Json contents;
    contents["name"] = model.name;
    contents["kinds"] = Json::object();
    for (const Table* table : model.simulation->all<Table>()) contents["kinds"][table->name()] = table->count();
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
    earlier.digest = get("digest", std::string());
    if (get("ending", std::string()) == toString(Ending::Interrupted)) earlier.interruptedAt = ticks("ticks");
    return earlier;
}

}  // namespace orrery
