#include <orrery/scenario/scenario.h>

#include <fmt/core.h>

#include <new>

#include "engine/machine.h"
#include "run/wording.h"
#include "scenario/blueprint.h"
#include "scenario/restocking.h"

namespace orrery {
namespace {

/// Turns what the World refuses into a refusal of `key`.
template <class Step>
void blaming(const Document& document, const KeyPath& key, const Step& step) {
    try {
        step();
    } catch (const std::invalid_argument& refusal) {
        document.refuse(key, refusal.what());
    } catch (const std::bad_alloc&) {
        document.refuse(key, "is too big for the memory that is available");
    }
}

void checkBudget(const Document& document, const Blueprint& blueprint) {
    Energy free = blueprint.world.energy;
    const auto pay = [&](const KeyPath& key, std::uint64_t count, std::string_view things, Energy each) {
        if (Wide{count} * each > free) {
            document.refuse(key, fmt::format("the world cannot pay for {} {} of {} energy each; it has {} left",
                                             grouped(count), things, grouped(each), grouped(free)));
        }
        free -= count * each;
    };
    // What files ask for is known only when they are loaded.
    for (const auto& field : blueprint.fields) {
        if (!field.spec.maps) pay(field.key / "start", blueprint.world.bounds.cells(), "cells", field.spec.start);
    }
    for (const auto& kind : blueprint.kinds) {
        if (!kind.file || kind.file->genesOnly) pay(kind.foundersKey, kind.founders, "founders", kind.spec.energy);
    }
}

/// For a world that saved state is about to fill, and in which a new start would silently change nothing.
void dropFounders(const Document& document, Blueprint& blueprint) {
    const auto refuseIfSet = [&](const KeyPath& key) {
        if (document.wasSet(key)) document.refuse(key, "tells how a world starts, so it cannot change later");
    };
    for (const auto& field : blueprint.fields) {
        const KeyPath start = field.key / "start";
        for (const KeyPath& key : {start, start / "file", start / "scale"}) refuseIfSet(key);
    }
    for (auto& kind : blueprint.kinds) {
        for (const KeyPath& key : {kind.foundersKey, kind.key / "founders", kind.key / "genomes"}) refuseIfSet(key);
        if (document.wasAdded(kind.key / "restock")) {
            document.refuse(kind.key / "restock",
                            "can change later only in a run that began with it; start with restock = 0");
        }
        kind.founders = 0;
    }
}

/// A world with its fields and kinds, and the kinds' IDs.
struct EmptyWorld {
    april::Ref<april::World> world;
    std::vector<april::ID> kinds;
};

EmptyWorld buildEmpty(const Document& document, const Blueprint& blueprint, int threads, Peers peers = {}) {
    EmptyWorld built;
    blaming(document, {"world", "size"}, [&] {
        const Peers::Invitation invitation(peers);
        built.world = april::make<april::World>(blueprint.world);
    });
    built.world->simulation().setThreads(threads);
    for (const auto& field : blueprint.fields) {
        blaming(document, field.key, [&] { built.world->addField(field.key.back(), field.spec); });
    }
    for (const auto& kind : blueprint.kinds) {
        blaming(document, kind.key, [&] { built.kinds.push_back(april::addKind(*built.world, kind.spec)); });
    }
    return built;
}

double bytesACell(const EnergyFieldSpec& field) {
    if (field.maps) return 3 * sizeof(std::uint32_t);
    const double cap = static_cast<double>(field.cap) / (field.patches ? field.patches->cover : 1);
    const double amount = 1 + (cap > 0xff ? 1 : 0) + (cap > 0xffff ? 2 : 0);
    return field.patches ? 3 * amount : amount;
}

/// The size of a row is known only to the components, so a world of one cell is built to ask them.
void checkMemory(const Document& document, const Blueprint& blueprint, const Peers& peers) {
    // Claims, sorting and the spatial index, and the births of the first ticks.
    constexpr double kWorkingBytesAnActor = 64;
    constexpr double kRoomToGrow = 1.25;

    Blueprint miniature = blueprint;
    miniature.world.bounds = {};
    for (auto& field : miniature.fields) field.spec = {};
    const EmptyWorld probe = buildEmpty(document, miniature, 1);

    const auto cells = static_cast<double>(blueprint.world.bounds.cells());
    double needed = cells * static_cast<double>(blueprint.kinds.size());
    for (const auto& field : blueprint.fields) needed += cells * bytesACell(field.spec);
    KeyPath culprit{"world", "size"};
    double largestShare = needed;
    for (const auto& kind : blueprint.kinds) {
        if (kind.founders > Table::kMaxRows) {
            document.refuse(kind.foundersKey, fmt::format("gives {} founders; a kind has at most {}",
                                                          grouped(kind.founders), grouped(Table::kMaxRows)));
        }
        double rowBytes = kWorkingBytesAnActor;
        for (const auto& column : probe.world->simulation().find<Table>(kind.spec.name)->columns()) {
            rowBytes += static_cast<double>(column->rowBytes());
        }
        const double share = rowBytes * static_cast<double>(kind.founders) * kRoomToGrow;
        needed += share;
        // At less than an actor a cell, it is the world that is large.
        if (share > largestShare && static_cast<double>(kind.founders) > cells) culprit = kind.foundersKey;
        largestShare = std::max(largestShare, share);
    }
    needed *= static_cast<double>(peers.onThisMachine()) / peers.count();
    if (const auto available = static_cast<double>(availableMemory()); needed > available) {
        document.refuse(culprit,
                        fmt::format("the world is too big for memory: it needs about {}B, and {}B is available",
                                    compact(needed), compact(available)));
    }
}

void addFounders(const Document& document, const Blueprint::Kind& kind, april::World& world, april::ID id) {
    // Those from a file may hold less than a newborn, so the world is lent what their birth takes.
    Ledger& ledger = world.simulation().ledger();
    const Energy budget = ledger.total();
    if (kind.file)
        ledger.setTotal(
            static_cast<Energy>(std::min<Wide>(budget + (Wide{kind.founders} * kind.spec.energy), ~Energy{0})));
    std::uint64_t born = 0;
    blaming(document, kind.key, [&] { born = world.populate(id, kind.founders); });
    if (born < kind.founders) {
        document.refuse(kind.foundersKey,
                        fmt::format("the world could pay for only {} of {} founders with their components",
                                    grouped(born), grouped(kind.founders)));
    }
    if (!kind.file) return;
    blaming(document, kind.foundersKey,
            [&] { loadFounders(*kind.file, *world.simulation().find<Table>(kind.spec.name), world); });
    if (!ledger.setTotal(budget)) {
        document.refuse(kind.foundersKey, fmt::format("the world cannot pay for these founders; it is {} short",
                                                      grouped(ledger.bound() - budget)));
    }
}

void addRestocking(const Blueprint& blueprint, april::World& world, std::span<const april::ID> kinds) {
    april::Ref<RestockingDirector> director;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const Blueprint::Kind& kind = blueprint.kinds[i];
        if (!kind.restock) continue;
        if (!director) director = april::make<RestockingDirector>(&world);
        director->keepAtLeast(kind.spec.name, kinds[i], *kind.restock);
    }
    if (director) world.setDirector(director.get());
}

}  // namespace

LoadedModel loadScenario(const ModelRequest& request, const april::Catalogue& catalogue) {
    if (request.file.empty() && request.scenario.empty()) throw InputError("an empty path names no file");
    Document document(request);
    LoadedModel model;
    model.name = "world";
    model.loader = [catalogue](const ModelRequest& again) { return loadScenario(again, catalogue); };
    Blueprint blueprint = readBlueprint(document, catalogue, model);
    if (!request.needsFounders) dropFounders(document, blueprint);
    document.describe(model);
    checkBudget(document, blueprint);
    checkMemory(document, blueprint, request.peers);

    const auto [world, kinds] = buildEmpty(document, blueprint, request.threads, request.peers);
    for (std::size_t i = 0; i < kinds.size(); ++i) addFounders(document, blueprint.kinds[i], *world, kinds[i]);
    addRestocking(blueprint, *world, kinds);
    world->start();
    model.simulation = {std::make_shared<april::Ref<april::World>>(world), &world->simulation()};
    return model;
}

}  // namespace orrery
