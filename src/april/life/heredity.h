#pragma once

#include <cstddef>
#include <span>

#include <april/logic/dna.h>

#include "april/life/kind.h"

// Genes are floats in a kind's column and doubles in a DNA. Both go through these, and come out the same.
namespace april {

inline constexpr orrery::Purpose kGenesPurpose("genes");

template <class Gene>
void drawFounderGenes(const Stage& stage, std::span<Gene> genes, orrery::Random& random) {
    const float low = stage.lowestGene;
    const float range = (stage.highestGene - low) * 0x1p-24F;
    for (Gene& gene : genes) gene = low + (static_cast<float>(static_cast<int>(random.bits() >> 40)) * range);
}

/// Replaces each gene, with a chance of one half, by the other parent's if that has one.
template <class Gene>
void crossOver(std::span<Gene> genes, std::span<const Gene> other, orrery::Random& random) {
    std::uint64_t coins = 0;
    for (std::size_t i = 0; i < std::min(genes.size(), other.size()); ++i, coins >>= 1) {
        if (i % 64 == 0) coins = random.bits();
        const std::array<Gene, 2> both{genes[i], other[i]};
        genes[i] = both[coins & 1];
    }
}

class Mutation {
public:
    explicit Mutation(const Heredity& heredity) : gaps_(heredity.rate), sigma_(heredity.sigma) {}

    template <class Gene>
    void apply(std::span<Gene> genes, orrery::Random& random) const {
        if (sigma_ == 0) return;
        for (std::uint64_t at = gaps_.next(random); at < genes.size(); at += 1 + gaps_.next(random)) {
            genes[at] = static_cast<Gene>(genes[at] + (sigma_ * random.normal()));
        }
    }

private:
    orrery::Gaps gaps_;
    double sigma_;
};

/// The steps that make a child's DNA.
class Breeding {
public:
    /// Of two valid DNAs of one kind, before mutation.
    [[nodiscard]] static DNA merge(const DNA& first, const DNA& second, orrery::Random& random);
    static void mutate(DNA& dna, orrery::Random& random);
    static void dropGenes(DNA& dna);
    static void setKind(DNA& dna, ID kind);
};

}  // namespace april
