#pragma once

#include <cstddef>
#include <span>

#include <april/logic/dna.h>

#include "april/life/kind.h"

// Genes are floats in a kind's column and doubles in a DNA. Both go through these, and come out the same.
namespace april {

inline constexpr orrery::Purpose kGenesPurpose("genes");

/// `genes` are the stage's.
template <class Real>
void drawFounderGenes(const Kind& kind, const Stage& stage, std::span<Real> genes, orrery::Random& random) {
    const auto between = [&](float low, float high) {
        return low + (static_cast<float>(static_cast<int>(random.bits() >> 40)) * ((high - low) * 0x1p-24F));
    };
    for (Real& gene : genes) gene = between(stage.lowestGene, stage.highestGene);
    for (const TraitGene& trait : kind.traits) {
        if (trait.component != stage.id) continue;
        genes[trait.index - stage.genes.first] =
            trait.start ? *trait.start : std::min(between(trait.min, trait.max), trait.max);
    }
}

/// Replaces each gene, with a chance of one half, by the other parent's if that has one.
template <class Real>
void crossOver(std::span<Real> genes, std::span<const Real> other, orrery::Random& random) {
    std::uint64_t coins = 0;
    for (std::size_t i = 0; i < std::min(genes.size(), other.size()); ++i, coins >>= 1) {
        if (i % 64 == 0) coins = random.bits();
        const std::array<Real, 2> both{genes[i], other[i]};
        genes[i] = both[coins & 1];
    }
}

class Mutation {
public:
    /// `traits` give the genes that have bounds, by their index in what apply() gets. They must outlive this.
    explicit Mutation(const Heredity& heredity, std::span<const TraitGene> traits = {})
        : gaps_(heredity.rate), sigma_(heredity.sigma), traits_(traits) {}

    template <class Real>
    void apply(std::span<Real> genes, orrery::Random& random) const {
        if (sigma_ == 0) return;
        for (std::uint64_t at = gaps_.next(random); at < genes.size(); at += 1 + gaps_.next(random)) {
            const double noise = sigma_ * random.normal();
            const auto trait = std::ranges::find(traits_, at, &TraitGene::index);
            genes[at] =
                static_cast<Real>(trait == traits_.end() ? genes[at] + noise : bounce(*trait, genes[at], noise));
        }
    }

private:
    /// Moves a value by `ranges` times the trait's range. Stopping at a bound instead would pile values up there.
    static double bounce(const TraitGene& trait, double value, double ranges);

    orrery::Gaps gaps_;
    double sigma_;
    std::span<const TraitGene> traits_;
};

/// The steps that make a child's DNA.
class Breeding {
public:
    /// Of two valid DNAs of one kind, before mutation.
    [[nodiscard]] static DNA merge(const DNA& first, const DNA& second, orrery::Random& random);
    /// `traits` are indexed as the DNA's genes().
    static void mutate(DNA& dna, orrery::Random& random, std::span<const TraitGene> traits = {});
    /// Makes the genes of the kind's batch components what its columns can hold: floats, within their bounds.
    static void fitToColumns(DNA& dna, const Kind& kind);
    static void dropGenes(DNA& dna);
    static void setKind(DNA& dna, ID kind);
};

}  // namespace april
