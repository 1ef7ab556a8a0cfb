#include "april/life/nursery.h"

#include <fmt/core.h>

#include <april/logic/actorfactory.h>
#include <april/logic/partfactory.h>

#include "april/batch/kind_builder.h"
#include "april/life/heredity.h"
#include "april/life/life.h"

namespace april {
namespace {

/// The kind's traits, each with its index among the DNA's genes, where objects' genes may lie in between.
std::vector<TraitGene> traitsWithin(const DNA& dna, const Kind& kind) {
    std::vector<TraitGene> traits = kind.traits;
    for (TraitGene& trait : traits) {
        trait.index -= (*std::ranges::find(kind.withGenes, trait.component, &Stage::id))->genes.first;
        trait.index += dna.partitions()[dna.findID(trait.component)].start;
    }
    return traits;
}

}  // namespace

Ref<Actor> Nursery::founder(ID kind) {
    Labour labour{.kindId = kind};
    return deliver(labour);
}

Ref<Actor> Nursery::offspring(Actor& parent, Actor& partner) {
    Labour labour{.kindId = parent.kind(), .parents = {&parent, &partner}};
    return deliver(labour);
}

Ref<Actor> Nursery::deliver(Labour& labour) {
    if (life_->closing || life_->archivist->isLoading()) return nullptr;
    Ref<Actor> child;
    bool born = false;
    labour.outer = std::exchange(innermost_, &labour);
    try {
        born = runSteps(labour, child);
    } catch (...) {
        innermost_ = labour.outer;
        abandon(labour);
        throw;
    }
    innermost_ = labour.outer;
    if (!born) {
        abandon(labour);
        return nullptr;
    }
    Life::tellInserted(*child);
    return child;
}

bool Nursery::runSteps(Labour& labour, Ref<Actor>& child) {
    const Ref<ActorFactory> factory(life_->world.actorFactory(labour.kindId));
    if (!factory) return false;
    child = adopt(factory->create(labour.kindId));
    if (!child || !life_->roster.isBare(*child)) return false;
    labour.child = child;
    child->parts_.markAllAsCameWithActor();
    if (!conceive(labour, child->dna_.isValid() ? child->dna_ : DNA(&life_->world, labour.kindId))) return false;
    child->dna_ = labour.dna;

    labour.step = Step::Decode;
    if (!child->decodeDNA() || labour.starved || !life_->roster.isBare(*child) || !pay(labour)) return false;

    labour.step = Step::MakeAlive;
    child->makeAlive();
    return labour.step == Step::Done;
}

bool Nursery::conceive(Labour& labour, const DNA& fromFactory) {
    orrery::Random random = life_->simulation.draws(kGenesPurpose).of(life_->simulation.nextId());
    const auto [parent, partner] = labour.parents;
    if (parent == nullptr) {
        labour.dna = fromFactory;
        Breeding::setKind(labour.dna, labour.kindId);
    } else {
        std::array<DNA, 2> dnas{parent->dna(), partner->dna()};
        if (!dnas[0].heredity().inherit) std::ranges::for_each(dnas, Breeding::dropGenes);
        labour.dna = parent == partner ? dnas[0] : Breeding::merge(dnas[0], dnas[1], random);
    }
    labour.kind = life_->findKind(labour.kindId);
    if (labour.kind == nullptr) labour.kind = &KindBuilder::build(*life_, labour.dna);
    if (!KindBuilder::fits(*life_, *labour.kind, labour.dna) || !fillGenes(labour, random)) return false;
    if (parent != nullptr) Breeding::mutate(labour.dna, random, traitsWithin(labour.dna, *labour.kind));
    Breeding::fitToColumns(labour.dna, *labour.kind);
    return true;
}

bool Nursery::fillGenes(Labour& labour, orrery::Random& random) const {
    DNA& dna = labour.dna;
    const DNA listed = dna;
    for (const Role role : kRoles) {
        for (const ID id : listed.components(role)) {
            const Ref<PartFactory> factory(partFactory(life_->world, role, id));
            if (!labour.kind->isBatch(role, id)) dna.getView(id, factory);
        }
    }
    for (const Stage* stage : labour.kind->withGenes) {
        const std::size_t given = dna.getView(stage->id).count();
        if (given == stage->genes.count) continue;
        if (given > 0) return false;
        std::vector<double> genes(stage->genes.count);
        drawFounderGenes<double>(*labour.kind, *stage, genes, random);
        dna.setGenes(stage->id, genes);
    }
    return true;
}

Nursery::Labour* Nursery::labourOf(const Actor& actor, Step step) const {
    const bool atStep = innermost_ != nullptr && innermost_->child == &actor && innermost_->step == step;
    return atStep && life_->roster.isBare(actor) ? innermost_ : nullptr;
}

bool Nursery::decodeDna(Actor& actor) {
    Labour* labour = labourOf(actor, Step::Decode);
    if (labour == nullptr) return false;
    labour->step = Step::Pay;
    actor.parts_.reserve(labour->dna);
    for (const Role role : {Role::Brain, Role::Actuator, Role::Sensor, Role::Reflex}) {
        for (const ID id : labour->dna.components(role)) {
            if (labour->kind->isBatch(role, id) || life_->parts.create(actor, role, id) != nullptr) continue;
            if (labour->starved || !life_->roster.isBare(actor)) return false;
            if (!warnedOf_.insert(id).second) continue;
            fmt::print(stderr,
                       "april: warning: in world '{}' no factory made component {} ('{}'), so actors go without\n",
                       life_->world.name(), id, life_->world.nameForId(id));
        }
    }
    return true;
}

bool Nursery::canAfford(const Actor& actor, Energy amount) {
    const bool beingBorn = innermost_ != nullptr && (innermost_->child == &actor ||
                                                     (innermost_->child == nullptr && life_->roster.isBare(actor)));
    Energy funds = life_->simulation.ledger().free();
    if (!beingBorn) return amount <= funds;
    if (const auto [parent, partner] = innermost_->parents; parent != nullptr) {
        funds = parent->energy() + (partner == parent ? 0 : partner->energy());
    }
    if (amount > funds) innermost_->starved = true;
    return amount <= funds;
}

bool Nursery::pay(Labour& labour) {
    Energy price = labour.dna.energy();
    for (const PartList::Entry& entry : labour.child->parts_.entries()) {
        if (__builtin_add_overflow(price, entry.energy, &price)) return false;
    }
    if (const auto [parent, partner] = labour.parents; parent == nullptr) {
        if (!life_->simulation.ledger().draw(labour.paid[0], price)) return false;
    } else {
        if (!parent->isAlive() || !partner->isAlive()) return false;
        labour.place = Birthplace::beside(*labour.kind, parent->row(), partner->row());
        for (std::size_t i = 0; i < labour.parents.size(); ++i) {
            Energy& account = labour.kind->columns.energy[labour.parents[i]->row()];
            if (!orrery::Ledger::transfer(account, labour.paid[i], halves(price)[i])) return false;
        }
    }
    for (PartList::Entry& entry : labour.child->parts_.entries()) entry.paidEnergy = entry.energy;
    return true;
}

void Nursery::makeAlive(Actor& actor) {
    Labour* labour = labourOf(actor, Step::MakeAlive);
    if (labour == nullptr) return;
    Kind& kind = *labour->kind;
    const Id id = life_->simulation.nextId();
    const auto [parent, partner] = labour->parents;
    const orrery::Parents parents{parent == nullptr ? orrery::kNoId : parent->id(),
                                  partner == parent ? orrery::kNoId : partner->id()};
    const Row row = kind.table->addUnset({&id, 1}, {&parents, 1});
    life_->simulation.takeIds();
    Cradle(life_->simulation, life_->bounds, kind, labour->dna).fill(row, labour->place);
    actor.dna_ = labour->dna;
    for (const Stage* stage : kind.withGenes) {
        std::ranges::copy(labour->dna.getView(stage->id).values(), &kind.genesOf(row)[stage->genes.first]);
        actor.dna_.setGenes(stage->id, {});
    }

    // An override may have changed the parts since they were paid for; the free pool makes up the difference.
    Energy rest = labour->paid[0] + labour->paid[1] - labour->dna.energy();
    labour->paid = {};
    for (const PartList::Entry& entry : actor.parts_.entries()) {
        orrery::Ledger::transfer(rest, kind.columns.partsEnergy[row], entry.paidEnergy);
    }
    life_->simulation.ledger().release(rest, rest);

    life_->roster.noteBirth(kind, id);
    life_->roster.embody(actor, id);
    life_->parts.settle(actor);
    labour->step = Step::Done;
}

void Nursery::abandon(Labour& labour) {
    for (std::size_t i = 0; i < labour.parents.size(); ++i) {
        const Actor* parent = labour.parents[i];
        Energy& paid = labour.paid[i];
        if (parent != nullptr && parent->isAlive()) {
            orrery::Ledger::transfer(paid, parent->kind_->columns.energy[parent->row()], paid);
        } else {
            life_->simulation.ledger().release(paid, paid);
        }
    }
    if (labour.child != nullptr && life_->roster.isBare(*labour.child)) life_->world.killActor(labour.child);
}

}  // namespace april
