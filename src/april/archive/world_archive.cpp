// World's own calls, which also save what a runner would get from building the model: its name, fields and class.

#include <fmt/core.h>

#include <april/aprillibrary.h>
#include <april/logic/worldfactory.h>
#include <orrery/engine/archive_file.h>

#include "april/archive/archivist.h"
#include "april/life/life.h"

namespace april {
namespace {

constexpr const char* kWorldGroup = "april";

/// Of the last WorldFactory::create(archive), which can only give null.
thread_local std::string whyNoWorld;

/// Returns whether `work` ran through, and if not says why in `error`.
template <class Work>
bool succeeds(std::string& error, const Work& work) {
    try {
        work();
        error.clear();
        return true;
    } catch (const std::exception& failure) {
        error = failure.what();
        return false;
    }
}

[[noreturn]] void refuseWorld(const World& world, std::string_view call) {
    throw orrery::ArchiveError(world.archiveError().empty()
                                   ? fmt::format("{}::{}() gave false", classNameOf(world), call)
                                   : world.archiveError());
}

void requireStopped(const World& world) {
    if (world.isRunning()) throw orrery::ArchiveError("the world is running; stop it first");
    if (Life::of(world).callbacks.inside()) throw orrery::ArchiveError("the call comes from inside a callback");
}

Ref<World> makeBlankWorld(WorldFactory& factory, const Archive& saved) {
    const Archive& area = saved.group("state").group("parts").group("(area)");
    const WorldSpec spec{.name = saved.get<std::string>("name"),
                         .energy = saved.group("state").get<Energy>("energy_total"),
                         .bounds = {area.get<std::uint32_t>("width"), area.get<std::uint32_t>("height"),
                                    area.get<orrery::Edges>("edges")}};
    if (typeid(factory) == typeid(WorldFactory) && !saved.get<bool>("listed")) return make<World>(spec);
    return adopt(factory.create(spec.name, spec.energy));
}

}  // namespace

void Archivist::saveWhole(Archive& archive) const {
    const World& world = life_->world;
    archive.put("name", world.name());
    archive.put("factory", world.factoryName());
    archive.put("class", classNameOf(world));
    archive.put("listed", world.listed_);
    Archive& fields = archive.addGroup("fields");
    for (std::size_t place = 0; place < life_->fields.size(); ++place) {
        Archive& field = fields.addGroup(std::to_string(place));
        field.put("name", life_->fields[place]->name());
        life_->fields[place]->saveLayout(field);
    }
    life_->simulation.save(archive.addGroup("state"));
}

void Archivist::loadWhole(const Archive& archive) {
    World& world = life_->world;
    for (const Archive* saved : numberedGroups(archive.group("fields"))) {
        const auto name = saved->get<std::string>("name");
        if (world.field(name) != nullptr) continue;
        life_->fields.reserve(life_->fields.size() + 1);
        life_->fields.push_back(
            &life_->simulation.add<orrery::EnergyField>(name, world.bounds(), *saved, life_->simulation));
    }
    life_->simulation.load(archive.group("state"));
    archive.get("name", world.name_);
}

bool Archivist::saveWorld(Archive& archive) {
    World& world = life_->world;
    if (door_ != Door::None) return world.Component::save(archive);
    const Meanwhile door(door_, Door::World);
    return succeeds(world.archiveError_, [&] {
        requireStopped(world);
        Archive& whole = archive.addGroup(kWorldGroup);
        try {
            saveWhole(whole);
        } catch (...) {
            archive.eraseGroup(kWorldGroup);
            throw;
        }
        if (!mayLend_) whole.copyWhatIsLent();
        world.Component::save(archive);
    });
}

bool Archivist::loadWorld(const Archive& archive) {
    World& world = life_->world;
    if (door_ != Door::None) return world.Component::load(archive);
    const Meanwhile door(door_, Door::World);
    return succeeds(world.archiveError_, [&] {
        requireStopped(world);
        if (!archive.hasGroup(kWorldGroup)) throw orrery::ArchiveError("it was not saved by World::save()");
        Archive before;
        std::string ignored;
        const bool canGoBack = succeeds(ignored, [&] { saveWhole(before); });
        before.copyWhatIsLent();
        factoryUndos_.clear();
        const std::size_t fields = life_->fields.size();
        try {
            loadWhole(archive.group(kWorldGroup));
            world.Component::load(archive);
        } catch (...) {
            goBack(canGoBack ? &before : nullptr, fields);
            throw;
        }
    });
}

void Archivist::goBack(const Archive* before, std::size_t fields) {
    clearActors();
    for (const auto& undo : std::exchange(factoryUndos_, {})) undo();
    if (before == nullptr) return;
    // No kind that reads them runs before it is dropped in turn.
    for (; life_->fields.size() > fields; life_->fields.pop_back()) life_->simulation.discard(*life_->fields.back());
    std::string ignored;
    succeeds(ignored, [&] { loadWhole(*before); });
}

void Archivist::saveToFile(const std::string& file) {
    World& world = life_->world;
    const Meanwhile mayLend(mayLend_, true);
    Archive archive;
    world.archiveError_.clear();
    if (!world.save(archive)) refuseWorld(world, "save");
    orrery::writeArchive(archive, file, life_->simulation.workers());
}

bool World::save(Archive& archive) const { return life_->archivist->saveWorld(archive); }
bool World::load(const Archive& archive) { return life_->archivist->loadWorld(archive); }

bool World::saveAsStg(const std::string& file, std::string& error) {
    return succeeds(error, [&] {
        life_->archivist->saveToFile(file);
        associatedFile_ = file;
    });
}

World* World::fromStg(const Archive& archive, std::string* error) {
    World* world = nullptr;
    std::string reason;
    succeeds(reason, [&] {
        if (!archive.hasGroup(kWorldGroup)) throw orrery::ArchiveError("it was not saved by World::save()");
        const auto name = archive.group(kWorldGroup).get<std::string>("factory");
        Ref<WorldFactory> factory(AprilLibrary::findWorldFactory(name));
        if (!factory && name == "World.Factory.Default") factory = make<WorldFactory>(name);
        if (!factory) throw orrery::ArchiveError(fmt::format("there is no WorldFactory named '{}'", name));
        whyNoWorld.clear();
        world = factory->create(archive);
        if (world == nullptr) throw orrery::ArchiveError(fmt::format("'{}' made no world: {}", name, whyNoWorld));
    });
    if (error != nullptr) *error = reason;
    return world;
}

World* World::fromStg(const std::string& file, std::string& error) {
    Archive archive;
    if (!succeeds(error, [&] { archive = orrery::readArchive(file); })) return nullptr;
    World* world = fromStg(archive, &error);
    if (world == nullptr) {
        error = fmt::format("{}: {}", file, error);
    } else {
        world->associatedFile_ = file;
    }
    return world;
}

World* WorldFactory::create(const Archive& archive) {
    Ref<World> world;
    const bool loaded = succeeds(whyNoWorld, [&] {
        const Archive& saved = archive.group(kWorldGroup);
        world = makeBlankWorld(*this, saved);
        if (!world) throw orrery::ArchiveError("create() gave null");
        if (const auto className = saved.get<std::string>("class"); classNameOf(*world) != className) {
            throw orrery::ArchiveError(
                fmt::format("the world was a {}; give that class a factoryName(), and a WorldFactory", className));
        }
        if (!world->load(archive)) refuseWorld(*world, "load");
    });
    if (loaded) return world.release();
    if (world) AprilLibrary::remWorld(world);
    return nullptr;
}

}  // namespace april
