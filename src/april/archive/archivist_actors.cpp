// The actors that are more than a row: those of users' classes, or with a DNA, parts or a payload of their own.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <april/logic/partfactory.h>

#include "april/archive/archivist.h"
#include "april/life/life.h"

namespace april {
namespace {

/// The genes of batch components are in the row; whether the DNA has a copy depends on who has looked.
DNA withoutRowGenes(DNA dna, const Kind* kind) {
    if (kind == nullptr) return dna;
    for (const Stage* stage : kind->withGenes) dna.setGenes(stage->id, {});
    return dna;
}

std::string partKey(std::size_t actor, std::size_t part) { return fmt::format("{}.{}", actor, part); }

std::string describeActor(const Actor& actor) { return fmt::format("actor {} ('{}')", actor.id(), actor.kindName()); }

}  // namespace

struct Archivist::ActorLists {
    std::vector<Id> ids;  ///< 0 for a bare actor.
    std::vector<std::uint32_t> partCounts;
    DnaWriter dnas;
    std::vector<Role> roles;
    std::vector<std::uint64_t> partNumbers;  ///< Four for each: ID, cost, energy, and the energy that is paid.
    std::vector<std::uint32_t> classes;      ///< Of each actor, and then of its parts.
    ClassList classNames;
};

struct Archivist::SavedParts {
    SavedList<std::uint32_t> counts;
    SavedList<Role> roles;
    SavedList<std::uint64_t> numbers;
    SavedList<std::uint32_t> classes;
};

bool Archivist::hasDnaOfItsOwn(const Actor& actor) {
    return withoutRowGenes(actor.dna_, actor.kind_) != withoutRowGenes(actor.kind_->dna, actor.kind_);
}

/// An object that saves nothing adds nothing, so that the digest does not tell an object from a bare row.
void Archivist::hashActors(Archive& archive) const {
    life_->roster.forEachFrom(1, [&](Id id, Kind& kind, const Actor* actor) {
        if (actor == nullptr) return;
        saveObject(*actor, archive, std::to_string(id), SaveFor::Digest);
        for (std::size_t i = 0; i < actor->parts_.entries().size(); ++i) {
            saveObject(*actor->parts_.entries()[i].part, archive, partKey(id, i), SaveFor::Digest);
        }
        if (hasDnaOfItsOwn(*actor))
            withoutRowGenes(actor->dna_, &kind).save(archive.addGroup(fmt::format("{} dna", id)));
    });
}

void Archivist::saveActor(const Actor& actor, ActorLists& lists, Archive& states) const {
    const std::size_t place = lists.ids.size();
    const DNA dna = withoutRowGenes(actor.dna_, actor.kind_);
    if (!dna.isValid()) throw orrery::ArchiveError("a bare actor has no valid DNA; give it one, or kill it");
    const bool hasState = saveObject(actor, states, std::to_string(place), SaveFor::Snapshot);
    const std::span<const PartList::Entry> parts = actor.parts_.entries();
    // Such an object may be there only because someone asked for it.
    if (actor.isAlive() && actor.kind_->isPlain() && typeid(actor) == typeid(Actor) && !hasState && parts.empty() &&
        !hasDnaOfItsOwn(actor)) {
        return;
    }
    lists.ids.push_back(actor.id());
    lists.partCounts.push_back(parts.size());
    lists.dnas.add(dna);
    lists.classes.push_back(lists.classNames.numberOf(actor));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const PartList::Entry& entry = parts[i];
        lists.roles.push_back(entry.role);
        lists.partNumbers.insert(lists.partNumbers.end(), {entry.id, entry.cost, entry.energy, entry.paidEnergy});
        lists.classes.push_back(lists.classNames.numberOf(*entry.part));
        saveObject(*entry.part, states, partKey(place, i), SaveFor::Snapshot);
        if (entry.cameWithActor) continue;
        const std::string& className = lists.classNames.name(lists.classes.back());
        if (partFactory(life_->world, entry.role, entry.id) == nullptr && !isRegistered(className)) {
            refuseClass("a part of " + describeActor(actor), className);
        }
    }
}

void Archivist::saveActors(Archive& archive) const {
    std::vector<Ref<Actor>> actors;
    life_->roster.forEachFrom(1, [&](Id, Kind&, Actor* actor) {
        if (actor != nullptr) actors.emplace_back(actor);
    });
    for (Actor* bare : life_->roster.bare()) actors.emplace_back(bare);
    ActorLists lists;
    Archive& states = archive.addGroup("states");
    for (const Ref<Actor>& actor : actors) saveActor(*actor, lists, states);
    if (lists.ids.empty()) {
        archive.eraseGroup("states");
        return;
    }
    archive.put("ids", lists.ids);
    archive.put("part_counts", lists.partCounts);
    lists.dnas.save(archive);
    archive.put("part_roles", lists.roles);
    archive.put("part_numbers", lists.partNumbers);
    archive.put("classes", lists.classes);
    lists.classNames.save(archive.addGroup("class_names"));
}

Ref<Actor> Archivist::makeActor(ID kind, const std::string& className) {
    World& world = life_->world;
    if (const Ref<ActorFactory> factory{world.actorFactory(kind)}) {
        Ref<Actor> actor = adopt(factory->create(kind));
        if (actor && life_->roster.isBare(*actor)) {
            if (classNameOf(*actor) == className) return actor;
            world.killActor(actor);
        }
    }
    const std::string what = fmt::format("an actor of kind '{}'", world.nameForId(kind));
    Ref<Actor> actor = makeRegistered<Actor>(className, {.world = &world, .id = kind}, what);
    if (!life_->roster.isBare(*actor)) refuseClass(what, className);
    return actor;
}

void Archivist::makeParts(Returning& returning, SavedParts& saved, const ClassList& classes) {
    Actor& actor = *returning.actor;
    std::vector<Ref<ActorComp>>& parts = returning.parts;
    const auto isTaken = [&](const ActorComp* part) {
        return std::ranges::count(parts, part, &Ref<ActorComp>::get) > 0;
    };
    actor.parts_.markAllAsCameWithActor();
    for (std::uint32_t left = saved.counts.take(); left > 0; --left) {
        const Role role = saved.roles.take();
        const std::span<const std::uint64_t> numbers = saved.numbers.take(4);
        const std::string& className = classes.name(saved.classes.take());
        const auto fits = [&](const PartList::Entry& entry) {
            return entry.role == role && !isTaken(entry.part) && classNameOf(*entry.part) == className;
        };
        // The actor's constructor, or another part's, may have made it already.
        const auto isThere = [&] { return std::ranges::any_of(actor.parts_.entries(), fits); };
        if (!isThere() && role <= Role::Actuator) static_cast<void>(life_->parts.create(actor, role, numbers[0]));
        if (!isThere()) static_cast<void>(makeRegistered(className, {&life_->world, &actor, numbers[0]}));
        if (!isThere()) refuseClass(fmt::format("a part of actor {}", returning.id), className);
        PartList::Entry& entry = *std::ranges::find_if(actor.parts_.entries(), fits);
        entry.id = numbers[0];
        entry.cost = numbers[1];
        entry.energy = numbers[2];
        entry.paidEnergy = numbers[3];
        parts.emplace_back(entry.part);
    }
    std::ranges::stable_sort(actor.parts_.entries(), {}, [&](const PartList::Entry& entry) {
        return std::ranges::find(parts, entry.part, &Ref<ActorComp>::get);
    });
    while (actor.parts_.entries().size() > parts.size()) actor.remove(actor.parts_.entries().back().part);
}

void Archivist::makeActors(const Archive& archive) {
    if (archive.empty()) return;
    ClassList classes;
    classes.load(archive.group("class_names"));
    SavedParts saved{
        {archive, "part_counts"}, {archive, "part_roles"}, {archive, "part_numbers"}, {archive, "classes"}};
    DnaReader dnas(archive);
    for (const Id id : archive.get<std::vector<Id>>("ids")) {
        DNA dna = dnas.take();
        Returning& returning =
            returning_.emplace_back(Returning{makeActor(dna.kind(), classes.name(saved.classes.take())), id, {}});
        returning.savedCost = dna.cost();
        if (const auto drift = drifts_.find(dna.kind()); drift != drifts_.end()) {
            dna = drift->second.applied(dna);
            // Most actors have their kind's DNA, and can share its storage.
            if (dna == drift->second.now) dna = drift->second.now;
        }
        returning.actor->dna_ = dna;
        makeParts(returning, saved, classes);
    }
}

void Archivist::embodyActors() {
    Id last = orrery::kNoId;
    for (const Returning& returning : returning_) {
        Actor& actor = *returning.actor;
        if (returning.id == orrery::kNoId) continue;
        const Kind* kind = life_->findKind(actor.kind());
        const Row row = kind == nullptr ? orrery::kNoRow : kind->table->find(returning.id);
        Energy paid = 0;
        for (const PartList::Entry& entry : actor.parts_.entries()) paid = saturatingSum(paid, entry.paidEnergy);
        if (row == orrery::kNoRow || std::exchange(last, returning.id) >= returning.id ||
            !life_->roster.isBare(actor) || paid != kind->columns.partsEnergy[row]) {
            throw orrery::ArchiveError(fmt::format("actor {} does not fit its row", returning.id));
        }
        life_->roster.embody(actor, returning.id);
        if (!returning.parts.empty()) life_->schedule.noteNewPart(actor);
        kind->columns.cost[row] += actor.dna_.cost() - returning.savedCost - drifts_[actor.kind()].addedCost;
    }
}

void Archivist::fillActors(const Archive& archive) {
    for (std::size_t place = 0; place < returning_.size(); ++place) {
        const Returning& returning = returning_[place];
        loadObject(*returning.actor, archive.group("states"), std::to_string(place));
        for (std::size_t i = 0; i < returning.parts.size(); ++i) {
            loadObject(*returning.parts[i], archive.group("states"), partKey(place, i));
        }
    }
}

}  // namespace april
