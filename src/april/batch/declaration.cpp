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
    return static_cast<float>(cells);
}

const orrery::AnyColumn& Declaration::column(std::string name, orrery::ValueType type, orrery::ColumnOptions options) {
    require(!options.account, "a component cannot keep an account of energy");
    require(name != "genes" && builder_->table_->findColumn(name) == nullptr,
            fmt::format("the kind already has a column '{}'", name));
    return builder_->table_->addColumn(std::move(name), type, options);
}

const orrery::Table& Declaration::table() const { return *builder_->table_; }

Genes Declaration::genes(std::uint64_t count, float low, float high) {
    Kind& kind = *builder_->kind_;
    Stage& stage = *builder_->stage_;
    require(std::ranges::find(kind.withGenes, stage.id, &Stage::id) == kind.withGenes.end(),
            "an ID has one set of genes in a kind");
    require(count <= kMaxGenes - builder_->geneCount_, fmt::format("a kind has at most {} genes", kMaxGenes));
    require(low <= high && std::isfinite(high - low), "its genes need a finite range, from low to high");
    if (count == 0) return {};
    stage.genes = {.first = builder_->geneCount_, .count = static_cast<std::uint32_t>(count)};
    stage.lowestGene = low;
    stage.highestGene = high;
    builder_->geneCount_ += stage.genes.count;
    kind.withGenes.push_back(&stage);
    return stage.genes;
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
    return **builder_->kind_->fieldsRead.insert(&builder_->field(field)).first;
}

Presence Declaration::readsPresence(const std::string& kind) {
    Whereabouts& seen = *builder_->stage_->occupancyRead.emplace_back(&builder_->whereabouts(kind));
    builder_->kind_->occupanciesRead.insert(&seen.occupancy);
    const bool ownKind = &seen == &builder_->life_->whereabouts(builder_->kind_->dna.kind());
    if (ownKind) builder_->kind_->sensesItself = true;
    return {.occupancy = &seen.occupancy, .ownKind = ownKind};
}

Neighbours Declaration::readsNeighbours(const std::string& kind, double radius) {
    const Whereabouts& seen = *builder_->stage_->indexRead.emplace_back(&builder_->whereabouts(kind));
    return {.index = &seen.index, .radius = distance(radius)};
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

Claim<std::uint8_t> Declaration::claimsMate(double reach) {
    return builder_->addClaim<std::uint8_t>({.sort = ClaimColumn::Sort::Mate, .reach = distance(reach)});
}

}  // namespace april
