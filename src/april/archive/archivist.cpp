// The order in which a world's pieces are saved and loaded.

#include "april/archive/archivist.h"

#include <limits>

#include <april/logic/director.h>

#include "april/life/life.h"

namespace april {

std::vector<const Archive*> numberedGroups(const Archive& archive) {
    std::vector<const Archive*> groups;
    while (archive.hasGroup(std::to_string(groups.size()))) {
        groups.push_back(&archive.group(std::to_string(groups.size())));
    }
    return groups;
}

const Archive& groupOrNothing(const Archive& archive, std::string_view name) {
    static const Archive kNothing;
    return archive.hasGroup(name) ? archive.group(name) : kNothing;
}

Archivist::Archivist(Life& life) : Area(life.bounds), life_(&life) {}

void Archivist::watch(std::span<const orrery::Id> ids) { life_->batches.tap().watch(ids); }

std::optional<orrery::Mind> Archivist::mindOf(orrery::Id id) const { return life_->batches.tap().mindOf(id); }

std::optional<Energy> Archivist::hunt(const orrery::Table& table, Row row, Energy& hunter) {
    const auto prey = std::ranges::find(life_->kinds, &table, [](const auto& kind) { return kind->table; });
    if (prey == life_->kinds.end()) return std::nullopt;
    const Callbacks::Scope scope(life_->world);
    const Energy meal = (*prey)->columns.energy[row];
    orrery::Ledger::transfer((*prey)->columns.energy[row], hunter, meal);
    life_->bury(**prey, row, Death::Hunted);
    return meal;
}

void Archivist::rememberSetUp() {
    setUp_ = SetUp{};
    for (const auto& [kind, factory] : life_->world.actorFactories()) setUp_->dnaDigests[kind] = dnaDigest(*factory);
    while (life_->events.sourceAt(setUp_->sources) != nullptr) ++setUp_->sources;
}

void Archivist::saveObjects(Archive& archive, SaveFor purpose) const {
    const Callbacks::Scope scope(life_->world);
    if (door_ != Door::World || purpose == SaveFor::Digest) {
        const Meanwhile door(door_, Door::Simulation);
        saveObject(life_->world, archive, "world", purpose);
    }
    saveFactories(archive.addGroup("factories"), purpose);
    if (purpose == SaveFor::Digest) {
        hashActors(archive.addGroup("actors"));
    } else {
        saveActors(archive.addGroup("actors"));
    }
    saveEvents(archive.addGroup("events"), purpose);
    saveDirector(archive.addGroup("director"), purpose);
    for (const std::string& name : archive.groupNames()) {
        if (archive.group(name).empty()) archive.eraseGroup(name);
    }
}

std::uint64_t Archivist::digest() const {
    Archive objects;
    saveObjects(objects, SaveFor::Digest);
    return Area::digest() + objects.digest();
}

void Archivist::save(Archive& archive) const {
    if (life_->callbacks.inside()) throw orrery::ArchiveError("a world cannot be saved from inside a callback");
    Area::save(archive);
    saveIds(archive.addGroup("ids"));
    saveKinds(archive.addGroup("kinds"));
    archive.put("unsettled", life_->parts.unsettled());
    saveObjects(archive.addGroup("objects"), SaveFor::Snapshot);
}

void Archivist::clearActors() {
    {
        const Callbacks::Scope scope(life_->world);
        returning_.clear();
        life_->roster.close();
    }
    life_->roster.reread();
    for (const auto& kind : life_->kinds) {
        for (Row row = 0; row < kind->table->rows(); ++row) kind->table->remove(row);
    }
    life_->closeGaps();
}

void Archivist::load(const Archive& archive) {
    if (life_->callbacks.inside()) throw orrery::ArchiveError("a world cannot be loaded from inside a callback");
    Area::load(archive);
    noteSetUp();
    archive_ = &archive;
    // Users' constructors and destructors run next. They must not touch the ledger, which is the saved one already.
    const Meanwhile ledger(life_->simulation.ledger(), orrery::Ledger(std::numeric_limits<Energy>::max() / 2));
    const Meanwhile loading(loading_, true);
    clearActors();
    makeObjects(archive);
}

/// Objects are made while the tables are empty, so that a constructor that looks for an actor finds none half made.
void Archivist::makeObjects(const Archive& archive) {
    const Callbacks::Scope scope(life_->world);
    const Archive& objects = archive.group("objects");
    loadIds(archive.group("ids"), !objects.empty());
    makeFactories(groupOrNothing(objects, "factories"));
    // A factory's state may decide which batch component, or which class of object, it makes.
    fillFactories(groupOrNothing(objects, "factories"));
    loadKinds(archive.group("kinds"));
    makeDirector(groupOrNothing(objects, "director"));
    makeEvents(groupOrNothing(objects, "events"));
    makeActors(groupOrNothing(objects, "actors"));
}

void Archivist::afterLoad() {
    const Callbacks::Scope scope(life_->world);
    const Meanwhile loading(loading_, true);
    const Archive& archive = *std::exchange(archive_, nullptr);
    const std::vector<const Archive*> kinds = numberedGroups(archive.group("kinds"));
    for (std::size_t i = 0; i < kinds.size(); ++i) resettle(*life_->kinds[i], *kinds[i]);
    life_->borders.settle();
    life_->schedule = Schedule(*life_);
    life_->roster.reread();
    embodyActors();
    archive.get("unsettled", life_->parts.unsettled());
    fillObjects(archive.group("objects"));
    returning_.clear();
}

void Archivist::fillObjects(const Archive& archive) {
    // Again, since making an object may have changed its factory.
    fillFactories(groupOrNothing(archive, "factories"));
    fillActors(groupOrNothing(archive, "actors"));
    fillEvents(groupOrNothing(archive, "events"));
    if (Director* director = life_->world.director()) {
        loadObject(*director, groupOrNothing(archive, "director"), "state");
    }
    if (door_ == Door::World) return;
    const Meanwhile door(door_, Door::Simulation);
    loadObject(life_->world, archive, "world");
}

}  // namespace april
