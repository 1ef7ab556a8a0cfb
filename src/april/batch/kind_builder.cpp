#include "april/batch/kind_builder.h"

#include <fmt/core.h>

#include <stdexcept>

#include <april/batch/table_component.h>
#include <april/logic/partfactory.h>

#include "april/life/life.h"

namespace april {
namespace {

std::string tableName(const Life& life, ID kind) {
    const std::string name = life.world.nameForId(kind);
    return name.empty() || life.simulation.find(name) != nullptr ? fmt::format("(kind {})", kind) : name;
}

LifeColumns addLifeColumns(orrery::Table& table) {
    return {.id = table.column<Id>("id"),
            .x = table.addColumn<float>("x"),
            .y = table.addColumn<float>("y"),
            .heading = table.addColumn<float>("heading"),
            .energy = table.addColumn<Energy>("energy", {.account = true}),
            .age = table.addColumn<std::uint64_t>("age"),
            .span = table.addColumn<std::uint64_t>("span"),
            .birth = table.addColumn<std::uint64_t>("birth"),
            .generation = table.addColumn<std::uint64_t>("generation", {.averaged = true}),
            .cost = table.addColumn<Energy>("cost"),
            .partsEnergy = table.addColumn<Energy>("parts_energy", {.account = true}),
            .genes = {}};
}

}  // namespace

KindBuilder::KindBuilder(Life& life, const DNA& dna, const std::string& table)
    : life_(&life),
      kind_(std::make_unique<Kind>()),
      table_(std::make_unique<orrery::Table>(table, orrery::RowOrder::Any)) {
    kind_->dna = dna;
    kind_->table = table_.get();
    kind_->columns = addLifeColumns(*table_);
    for (const char* cause : kDeathNames) table_->addCause(cause);
    kind_->firstOwnColumn = table_->columns().size();
}

Kind& KindBuilder::build(Life& life, const DNA& dna, const std::string& table) {
    KindBuilder builder(life, dna, table.empty() ? tableName(life, dna.kind()) : table);
    Kind& kind = *builder.kind_;
    // Reflexes and brains come last, because they must know all the inputs, outputs and actuators.
    for (const Role role : {Role::Sensor, Role::Actuator, Role::Reflex, Role::Brain}) {
        builder.role_ = role;
        if (role == Role::Actuator) kind.outputs.first = kind.inputs.count;
        kind.stages[role].reserve(kind.dna.components(role).size());  // Pointers into it are kept.
        for (const ID id : kind.dna.components(role)) builder.addComponent(id);
    }
    // A factory may itself have made an actor of this kind meanwhile.
    if (life.findKind(kind.dna.kind()) == nullptr) builder.finish();
    return *life.findKind(kind.dna.kind());
}

void KindBuilder::addComponent(ID id) {
    id_ = id;
    const Ref<PartFactory> factory(partFactory(life_->world, role_, id));
    if (!factory) return;
    std::optional<std::uint32_t>* gate = nullptr;
    if (std::unique_ptr<BatchComponent> component = factory->createBatch(id)) {
        stage_ = &kind_->stages[role_].emplace_back();
        stage_->id = id;
        if (dynamic_cast<TableComponent*>(component.get()) != nullptr) {
            life_->simulation.peers().requireAlone("a component that asks for the whole table");
            kind_->hasTableComponents = true;
        }
        stage_->component = std::move(component);
        gate = &stage_->gate;
        Declaration declaration(*this);
        stage_->slots.first = kind_->slotCount();
        stage_->component->declare(declaration);
        stage_->slots.count = kind_->slotCount() - stage_->slots.first;
    } else if (const auto [port, fresh] = kind_->ports[role_].try_emplace(id); fresh) {
        life_->simulation.peers().requireAlone(fmt::format("the object component '{}'", life_->world.nameForId(id)));
        const Wiring wiring = factory->wiring(id);
        if (wiring.slots > 0) port->second.slots = addSlots(wiring.slots);
        for (const std::string& actuator : wiring.triggers) {
            std::ranges::copy(addTrigger(actuator).gates, std::back_inserter(port->second.trigger.gates));
        }
        gate = &port->second.gate;
    }
    if (role_ == Role::Actuator && gate != nullptr) {
        actuators_.push_back({.name = factory->name(id), .idName = life_->world.nameForId(id), .gate = gate});
    }
}

void KindBuilder::finish() {
    if (geneCount_ > 0) kind_->columns.genes = table_->addColumn<float>("genes", {.width = geneCount_});
    for (const TraitGene& trait : kind_->traits) {
        table_->nameValue({trait.name, kind_->columns.genes, trait.index, trait.min, trait.max});
    }
    life_->simulation.adopt(std::move(table_));
    life_->whereabouts(kind_->dna.kind()).kind = kind_.get();
    life_->kinds.push_back(std::move(kind_));
}

bool KindBuilder::fits(const Life& life, const Kind& kind, const DNA& dna) {
    for (const Role role : kRoles) {
        auto stage = kind.stages[role].begin();
        for (const ID id : dna.components(role)) {
            if (stage != kind.stages[role].end() && stage->id == id) {
                ++stage;
            } else if (kind.port(role, id) == nullptr) {
                const Ref<PartFactory> factory(partFactory(life.world, role, id));
                if (kind.isBatch(role, id) || (factory != nullptr && factory->createBatch(id))) return false;
            }
        }
        if (stage != kind.stages[role].end()) return false;
    }
    return true;
}

void KindBuilder::require(bool holds, const std::string& problem) const {
    if (holds) return;
    const std::string name = life_->world.nameForId(id_);
    throw std::invalid_argument(fmt::format("{}: {}", name.empty() ? fmt::format("component {}", id_) : name, problem));
}

Genes KindBuilder::addGenes(std::uint64_t count) {
    require(count <= Declaration::kMaxGenes - geneCount_,
            fmt::format("a kind has at most {} genes", Declaration::kMaxGenes));
    if (count == 0) return {};
    if (stage_->genes.count == 0) {
        require(std::ranges::count(kind_->withGenes, id_, &Stage::id) == 0, "an ID has one set of genes in a kind");
        stage_->genes.first = geneCount_;
        kind_->withGenes.push_back(stage_);
    }
    const Genes added{.first = geneCount_, .count = static_cast<std::uint32_t>(count)};
    stage_->genes.count += added.count;
    geneCount_ += added.count;
    return added;
}

Slots KindBuilder::addSlots(std::uint64_t count) {
    require(role_ == Role::Sensor || role_ == Role::Actuator, "only sensors and actuators have slots of their own");
    require(count <= Declaration::kMaxSlots - kind_->slotCount(),
            fmt::format("a kind has at most {} inputs and outputs", Declaration::kMaxSlots));
    const Slots own{.first = kind_->slotCount(), .count = static_cast<std::uint32_t>(count)};
    (role_ == Role::Sensor ? kind_->inputs : kind_->outputs).count += own.count;
    return own;
}

Trigger KindBuilder::addTrigger(const std::string& actuator) {
    require(role_ == Role::Reflex, "only reflexes trigger actuators");
    Trigger trigger;
    for (const Gateable& candidate : actuators_) {
        if (candidate.name != actuator && candidate.idName != actuator) continue;
        if (!*candidate.gate) *candidate.gate = kind_->gateCount++;
        trigger.gates.push_back(**candidate.gate);
    }
    require(!trigger.gates.empty(), fmt::format("the kind has no actuator named '{}'", actuator));
    return trigger;
}

orrery::EnergyField& KindBuilder::field(std::string_view name) const {
    orrery::EnergyField* found = life_->world.field(name);
    require(found != nullptr, fmt::format("the world has no field named '{}'", name));
    return *found;
}

bool KindBuilder::isOwn(const Whereabouts& seen) const { return &seen == &life_->whereabouts(kind_->dna.kind()); }

Whereabouts& KindBuilder::whereabouts(const std::string& kind) const {
    require(!kind.empty(), "it must name a kind");
    return life_->whereabouts(life_->world.checkAddId(kind));
}

}  // namespace april
