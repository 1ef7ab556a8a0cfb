#include <april/batch/declaration.h>

#include <fmt/core.h>

#include <cmath>

#include <orrery/engine/math.h>

#include "april/batch/kind_builder.h"
#include "april/life/life.h"

namespace april {

void Declaration::require(bool holds, const std::string& problem) const { builder_->require(holds, problem); }

float Declaration::distance(double cells) const {
    require(cells >= 0 && cells <= orrery::motion::kMaxDistance,
            fmt::format("a distance is from 0 to {} cells, not {}", orrery::motion::kMaxDistance, cells));
    builder_->stage_->reach = std::max(builder_->stage_->reach, static_cast<float>(cells));
    return static_cast<float>(cells);
}

const orrery::AnyColumn& Declaration::column(std::string name, orrery::ValueType type, orrery::ColumnOptions options) {
    require(!options.account, "a component cannot keep an account of energy");
    require(name != "genes" && builder_->table_->findColumn(name) == nullptr,
            fmt::format("the kind already has a column '{}'", name));
    return builder_->table_->addColumn(std::move(name), type, std::move(options));
}

const orrery::Table& Declaration::table() const { return *builder_->table_; }

Locus Declaration::distance(const Trait& cells, const std::string& name) {
    for (const double bound : {cells.min(), cells.max()}) static_cast<void>(distance(bound));
    return trait(cells, name);
}

Genes Declaration::genes(std::uint64_t count, float low, float high) {
    Stage& stage = *builder_->stage_;
    require(stage.genes.count == std::ranges::count(builder_->kind_->traits, stage.id, &TraitGene::component),
            "it may call genes() only once");
    require(low <= high && std::isfinite(high - low), "its genes need a finite range, from low to high");
    stage.lowestGene = low;
    stage.highestGene = high;
    return builder_->addGenes(count);
}

Locus Declaration::trait(const Trait& trait, const std::string& name) {
    if (!trait.gene()) return {.fixed = static_cast<float>(trait.min())};
    constexpr double kLargest = 1e18;
    const Gene& gene = *trait.gene();
    const std::string& called = gene.name.empty() ? name : gene.name;
    const auto demand = [&](bool holds, std::string_view problem) {
        require(holds, fmt::format("the gene '{}' {}", called, problem));
    };
    demand(gene.min <= gene.max && trait.isWithin(-kLargest, kLargest), "needs min <= max, both within ±1e18");
    demand(!gene.start || Trait(*gene.start).isWithin(gene.min, gene.max), "must start between its min and max");
    demand(gene.cost >= 0 && gene.cost * std::max(-gene.min, gene.max) <= 1e15, "needs a cost from 0 to 1e15 a tick");
    std::vector<TraitGene>& traits = builder_->kind_->traits;
    demand(std::ranges::count(traits, called, &TraitGene::name) == 0 && called != "genes" &&
               !called.starts_with("genes.") && builder_->table_->findColumn(called) == nullptr,
           "shares its name with another gene or a column of the kind; give it a `name` of its own");
    traits.push_back({.name = called,
                      .component = builder_->stage_->id,
                      .index = builder_->addGenes(1).first,
                      .min = static_cast<float>(gene.min),
                      .max = static_cast<float>(gene.max),
                      .start = gene.start ? std::optional(static_cast<float>(*gene.start)) : std::nullopt,
                      .cost = gene.cost});
    return {.gene = traits.back().index};
}

Slots Declaration::slots(std::uint64_t count) { return builder_->addSlots(count); }

Slots Declaration::inputs() const { return builder_->kind_->inputs; }

Slots Declaration::outputs() const { return builder_->kind_->outputs; }

Trigger Declaration::triggers(const std::string& actuator) { return builder_->addTrigger(actuator); }

Probe Declaration::probe(double angle, double cells) const {
    require(std::isfinite(angle), "an angle must be finite");
    const auto [ahead, left] = orrery::math::direction(angle);
    const double reach = distance(cells);
    const orrery::motion::Offset offset{.ahead = static_cast<float>(ahead * reach),
                                        .left = static_cast<float>(left * reach)};
    std::vector<orrery::motion::Offset>& known = builder_->probes_;
    const auto number = static_cast<std::size_t>(std::ranges::find(known, offset) - known.begin());
    if (number == known.size()) known.push_back(offset);
    return {.offset = offset, .number = number};
}

const orrery::EnergyField& Declaration::readsField(std::string_view field) {
    builder_->stage_->looks = true;
    return **builder_->kind_->fieldsRead.insert(&builder_->field(field)).first;
}

Presence Declaration::readsPresence(const std::string& kind) {
    Whereabouts& seen = *builder_->stage_->occupancyRead.emplace_back(&builder_->whereabouts(kind));
    builder_->stage_->looks = true;
    builder_->kind_->occupanciesRead.insert(&seen.occupancy);
    const bool ownKind = builder_->isOwn(seen);
    if (ownKind) builder_->kind_->sensesItself = true;
    return {.occupancy = &seen.occupancy, .ownKind = ownKind};
}

Neighbours Declaration::readsNeighbours(const std::string& kind, double radius) {
    const Whereabouts& seen = *builder_->stage_->indexRead.emplace_back(&builder_->whereabouts(kind));
    builder_->stage_->looks = true;
    return {.index = &seen.index, .radius = distance(radius), .ownKind = builder_->isOwn(seen)};
}

Claim<std::uint32_t> Declaration::claimsField(std::string_view field) {
    return builder_->addClaim<std::uint32_t>({.sort = ClaimColumn::Sort::Field, .field = &builder_->field(field)});
}

Claim<float> Declaration::claimsPrey(const std::string& kind) {
    return builder_->addClaim<float>({.sort = ClaimColumn::Sort::Prey, .prey = &builder_->whereabouts(kind)});
}

Claim<std::uint8_t> Declaration::claimsBirth() {
    return builder_->addClaim<std::uint8_t>({.sort = ClaimColumn::Sort::Birth});
}

Claim<std::uint8_t> Declaration::claimsMate(const Trait& reach) {
    return builder_->addClaim<std::uint8_t>({.sort = ClaimColumn::Sort::Mate,
                                             .reach = distance(reach, "reach"),
                                             .farthest = static_cast<float>(reach.max())});
}

}  // namespace april
