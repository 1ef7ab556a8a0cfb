// A world's IDs and kinds.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "april/archive/archivist.h"
#include "april/batch/kind_builder.h"
#include "april/life/life.h"

namespace april {
namespace {

bool isFromSpec(const World& world, ID kind) {
    return dynamic_cast<const MadeFromSpec*>(world.actorFactory(kind)) != nullptr;
}

/// Equal numbers of genes are not enough: each must keep its meaning.
std::string geneLayoutOf(const Kind& kind) {
    std::vector<std::string> owners;
    for (const Stage* stage : kind.withGenes) {
        std::string& owner = owners.emplace_back(std::to_string(stage->genes.count));
        for (const TraitGene& trait : kind.traits) {
            if (trait.component == stage->id) owner += " " + trait.name;
        }
    }
    return fmt::format("[{}]", fmt::join(owners, ", "));
}

}  // namespace

DNA Archivist::Drift::applied(DNA dna) const {
    if (was == now || !was.isValid() || !now.isValid()) return dna;
    const auto follow = [](auto& own, auto before, auto after) {
        if (own == before) own = after;
    };
    std::vector<std::uint64_t> values = dna.valuesI();
    follow(values[DNA::OffCost], was.cost(), now.cost());
    follow(values[DNA::OffAge], was.age(), now.age());
    follow(values[DNA::OffEnergy], was.energy(), now.energy());
    dna.setValuesI(values);
    Heredity heredity = dna.heredity();
    follow(heredity.inherit, was.heredity().inherit, now.heredity().inherit);
    follow(heredity.rate, was.heredity().rate, now.heredity().rate);
    follow(heredity.sigma, was.heredity().sigma, now.heredity().sigma);
    dna.setHeredity(heredity);
    return dna;
}

void Archivist::saveIds(Archive& archive) const {
    std::vector<ID> ids;
    Archive& names = archive.addGroup("names");
    for (const auto& [id, name] : life_->world.allocatedIds()) {
        ids.push_back(id);
        names.put(std::to_string(id), name);
    }
    archive.put("ids", ids);
    archive.put("next", life_->world.nextId_);
}

void Archivist::loadIds(const Archive& archive, bool areInUse) {
    UniqueId& registry = life_->world;
    const bool hasSpecs =
        std::ranges::any_of(life_->kinds, [&](const auto& kind) { return isFromSpec(life_->world, kind->dna.kind()); });
    // Without addKind(), which hands out IDs itself, an ID means what the world's code says, whatever its name.
    if (door_ == Door::World && !hasSpecs) registry = {};
    for (const ID id : archive.get<std::vector<ID>>("ids")) {
        const auto name = archive.group("names").get<std::string>(std::to_string(id));
        if (!hasSpecs || !registry.isIDAssigned(id)) {
            registry.insertId(id, name);
        } else if (areInUse && registry.nameForId(id) != name) {
            throw orrery::ArchiveError(
                fmt::format("the kinds' components cannot change in a world with objects: ID {} was '{}', and is '{}'",
                            id, name, registry.nameForId(id)));
        }
    }
    archive.get("next", registry.nextId_);
}

void Archivist::saveKinds(Archive& archive) const {
    for (std::size_t place = 0; place < life_->kinds.size(); ++place) {
        const Kind& kind = *life_->kinds[place];
        Archive& group = archive.addGroup(std::to_string(place));
        group.put("table", kind.table->name());
        group.put("from_spec", isFromSpec(life_->world, kind.dna.kind()));
        kind.dna.save(group);
        defaultDna(life_->world.actorFactory(kind.dna.kind()), kind.dna.kind()).save(group.addGroup("default"));
        if (kind.objectRoles) {
            group.put("object_roles", std::array<std::uint64_t, 2>{kind.objectRoles->first, kind.objectRoles->last});
        }
        group.put("gene_layout", geneLayoutOf(kind));
    }
}

void Archivist::loadKinds(const Archive& archive) {
    drifts_.clear();
    std::vector<Kind*> kinds;
    for (const Archive* saved : numberedGroups(archive)) {
        const auto table = saved->get<std::string>("table");
        DNA dna;
        dna.load(*saved);
        const auto named = std::ranges::find(life_->kinds, table, [](const auto& kind) { return kind->table->name(); });
        Kind* kind = named != life_->kinds.end() ? named->get() : life_->findKind(dna.kind());
        if (kind == nullptr && saved->get<bool>("from_spec")) {
            throw orrery::ArchiveError(fmt::format(
                "the kind '{}' was made by addKind(), and this world lacks it: add it as before, then load", table));
        }
        if (!dna.isValid() || (kind != nullptr && std::ranges::count(kinds, kind) > 0)) {
            saved->refuse("is no kind, or is there twice");
        }
        const ID id = kind != nullptr ? kind->dna.kind() : dna.kind();
        Drift& drift = drifts_[id];
        drift.was.load(saved->group("default"));
        drift.now = defaultDna(life_->world.actorFactory(id), id);
        if (kind == nullptr) kind = &KindBuilder::build(*life_, drift.applied(dna), table);
        kinds.push_back(kind);
    }
    dropKindsBut(kinds);
    std::ranges::stable_sort(life_->kinds, {}, [&](const auto& kind) { return std::ranges::find(kinds, kind.get()); });
}

/// A kind that came with a birth after the save goes again. One from addKind() stays, for the simulation to refuse.
void Archivist::dropKindsBut(const std::vector<Kind*>& kept) {
    std::erase_if(life_->kinds, [&](const std::unique_ptr<Kind>& kind) {
        if (std::ranges::count(kept, kind.get()) > 0 || isFromSpec(life_->world, kind->dna.kind())) return false;
        life_->whereabouts(kind->dna.kind()) = Whereabouts(bounds());
        life_->simulation.discard(*kind->table);
        return true;
    });
}

void Archivist::resettle(Kind& kind, const Archive& saved) {
    kind.objectRoles.reset();
    if (saved.has("object_roles")) {
        const auto [first, last] = saved.get<std::array<std::uint64_t, 2>>("object_roles");
        if (first >= last || last > kRoles.size()) saved.refuse("has roles that there are not");
        kind.objectRoles = {first, last};
    }
    if (geneLayoutOf(kind) != saved.get<std::string>("gene_layout")) {
        throw orrery::ArchiveError(fmt::format("the genes of '{}' cannot change: they were {}, and would be {}",
                                               kind.table->name(), saved.get<std::string>("gene_layout"),
                                               geneLayoutOf(kind)));
    }
    kind.claimRows = 0;
    kind.bandsFresh = false;
    kind.sortedAt = life_->simulation.time();
    kind.addedWhenSorted = kind.table->added();

    DNA was;
    was.load(saved);
    drifts_[kind.dna.kind()].addedCost = kind.dna.cost() - was.cost();
    const LifeColumns& columns = kind.columns;
    for (Row row = 0; row < kind.table->rows(); ++row) {
        const float x = columns.x[row];
        const float y = columns.y[row];
        if (!(x >= 0 && x < static_cast<float>(bounds().width) && y >= 0 && y < static_cast<float>(bounds().height) &&
              std::abs(columns.heading[row]) <= 360)) {
            throw orrery::ArchiveError(fmt::format("an actor of '{}' is outside the world", kind.table->name()));
        }
        // Modulo 2^64, so that a cost may also fall. An actor with a DNA of its own is put right later.
        columns.cost[row] += kind.dna.cost() - was.cost();
    }
}

}  // namespace april
