#include <orrery/run/timeline.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "run/input/formats.h"
#include "run/input/schedule.h"

namespace orrery {
namespace {

LoadedModel buildEmpty(const ModelLoader& loader, ModelRequest request, const std::string& scenario,
                       std::vector<std::string> settings) {
    request.scenario = scenario;
    request.settings = std::move(settings);
    request.seed.reset();
    request.ticks.reset();
    request.needsFounders = false;
    return loader(request);
}

std::vector<std::shared_ptr<const InputFile>> loadDataFiles(const Archive& files) {
    std::vector<std::shared_ptr<const InputFile>> loaded;
    for (const std::string& number : files.groupNames()) {
        const Archive& file = files.group(number);
        const auto name = std::filesystem::path(file.get<std::string>("name")).lexically_normal();
        if (!name.string().starts_with("inputs/")) file.refuse("is not within a run's inputs");
        loaded.push_back(std::make_shared<InputFile>(InputFile{name, file.get<std::string>("contents")}));
    }
    return loaded;
}

/// A model and the budget that it was built with.
struct BuiltModel {
    LoadedModel model;
    Energy budget = 0;
};

BuiltModel rebuilt(const LoadedModel& old, const Change& change) {
    if (!old.loader) throw InputError("the model has no loader, so it cannot be built again");
    ModelRequest request = old.request;
    request.threads = old.simulation->workers().count();
    request.repeatsSettings = !change.origin.empty();
    // The timeline holds the schedule. Each change would otherwise read all the others again.
    Json scenario = Json::parse(old.scenario);
    scenario.erase("schedule");
    BuiltModel built{buildEmpty(old.loader, std::move(request), scenario.dump(), change.settings)};
    built.budget = built.model.simulation->ledger().total();
    built.model.plan = old.plan;
    return built;
}

/// Leaves `old` as it is, and the seed too.
BuiltModel withSettings(const LoadedModel& old, Energy budget, const Change& change) {
    try {
        BuiltModel built = rebuilt(old, change);
        Archive state;
        old.simulation->save(state);
        built.model.simulation->load(state);
        if (Ledger& ledger = built.model.simulation->ledger();
            built.budget != budget && !ledger.setTotal(built.budget)) {
            throw InputError(
                fmt::format("the energy budget cannot fall to {}, since {} is bound", built.budget, ledger.bound()));
        }
        return built;
    } catch (const InputError& error) {
        refuseChange(change, error.what());
    } catch (const ArchiveError& error) {
        refuseChange(change, error.what());
    }
}

}  // namespace

Timeline::Timeline(LoadedModel model)
    : model_(std::move(model)),
      budget_(simulation().ledger().total()),
      origin_(model_.scenario),
      schedule_(std::exchange(model_.schedule, {})) {
    rehearse();
}

Timeline::Timeline(const ModelLoader& loader, ModelRequest request, const Archive& archive)
    : origin_(archive.get<std::string>("origin")), made_(archive.get<std::uint64_t>("changes_made")) {
    request.settings.clear();
    request.seed.reset();
    request.ticks.reset();
    request.scenario = origin_;
    if (archive.hasGroup("data_files")) request.dataFiles = loadDataFiles(archive.group("data_files"));
    schedule_ = readSchedule(Document(request));
    if (made_ > schedule_.size()) archive.refuse("more changes were made than are scheduled");
    model_ = buildEmpty(loader, request, archive.get<std::string>("scenario"), {});
    model_.schedule.clear();
    archive.get("planned_ticks", model_.plan.ticks);
    budget_ = simulation().ledger().total();
    simulation().load(archive.group("state"));
    if (simulation().digest() != archive.get<std::uint64_t>("digest")) {
        archive.refuse("the loaded state is not the saved one: the model has changed, or does not load all it hashes");
    }
}

void Timeline::save(Archive& archive) const {
    simulation().save(archive.addGroup("state"));
    archive.put("digest", simulation().digest());
    archive.put("origin", scenario());
    archive.put("scenario", model_.scenario);
    archive.put("changes_made", std::uint64_t{made_});
    archive.put("planned_ticks", model_.plan.ticks);
}

void Timeline::saveDataFiles(Archive& archive) const {
    Archive& files = archive.addGroup("data_files");
    for (std::size_t number = 0; const auto& file : model_.request.dataFiles) {
        Archive& saved = files.addGroup(std::to_string(number++));
        saved.put("name", file->name.string());
        saved.put("contents", std::string(file->contents.view()));
    }
}

std::string Timeline::scenario() const {
    Json scenario = Json::parse(origin_);
    scenario["world"]["ticks"] = model_.plan.ticks;
    if (!schedule_.empty()) scenario["schedule"] = scheduleAsJson(schedule_);
    return scenario.dump();
}

std::uint64_t Timeline::seed() const {
    std::uint64_t seed = simulation().seed();
    for (const Change& change : std::span(schedule_).subspan(made_)) {
        if (change.at <= simulation().time()) seed = change.seed.value_or(seed);
    }
    return seed;
}

void Timeline::change(std::vector<std::string> settings, std::optional<std::uint64_t> seed) {
    if (settings.empty() && !seed) return;
    const Change change{.at = simulation().time(), .settings = std::move(settings), .seed = seed};
    checkChange(change);
    if (schedule_.size() >= kMaxEntries) refuseChange(change, fmt::format("a run may have {} changes", kMaxEntries));
    const auto added = schedule_.insert(std::ranges::upper_bound(schedule_, change.at, {}, &Change::at), change);
    try {
        rehearse();
    } catch (...) {
        schedule_.erase(added);
        throw;
    }
}

void Timeline::makeDueChanges() {
    for (; isChangeDue(); ++made_) {
        const Change& change = schedule_[made_];
        if (!change.settings.empty()) {
            BuiltModel built = withSettings(model_, budget_, change);
            built.model.inputs = std::move(model_.inputs);
            built.model.schedule.clear();
            model_ = std::move(built.model);
            budget_ = built.budget;
        }
        if (change.seed) simulation().setSeed(*change.seed);
    }
}

void Timeline::setInputs(std::vector<InputFile> inputs) {
    model_.inputs = std::move(inputs);
    keepDataFiles();
}

void Timeline::keepDataFiles() {
    for (const auto& file : model_.request.dataFiles) {
        if (std::ranges::count(model_.inputs, file->name, &InputFile::name) == 0) model_.inputs.push_back(*file);
    }
}

void Timeline::rehearse() {
    std::optional<BuiltModel> copy;
    bool isEmpty = false;
    for (const Change& change : std::span(schedule_).subspan(made_)) {
        if (change.settings.empty()) continue;
        // What the state will be at a later change is not known. An empty world shows what no state allows.
        if (change.at > simulation().time() && !std::exchange(isEmpty, true)) {
            copy = rebuilt(copy ? copy->model : model_, {});
        }
        copy = copy ? withSettings(copy->model, copy->budget, change) : withSettings(model_, budget_, change);
    }
    if (copy) model_.request.dataFiles = copy->model.request.dataFiles;
    keepDataFiles();
}

}  // namespace orrery
