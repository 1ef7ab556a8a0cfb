#include "april/life/heredity.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "april/logic/dna_data.h"

namespace april {
namespace {

/// A half is rounded either way by lot, or numbers would drift down over the generations.
std::uint64_t fairMean(std::uint64_t a, std::uint64_t b, orrery::Random& random) {
    if ((a ^ b) % 2 == 1 && random.below(2) == 1) std::swap(a, b);
    return std::midpoint(a, b);
}

}  // namespace

double Mutation::bounce(const TraitGene& trait, double value, double ranges) {
    const double range = double{trait.max} - trait.min;
    const double lap =
        std::fmod(std::abs(value - trait.min + (ranges * range)), 2 * range);  // NaN if there is no room.
    return std::max<double>(trait.min,
                            std::min<double>(trait.min + (lap > range ? (2 * range) - lap : lap), trait.max));
}

DNA Breeding::merge(const DNA& first, const DNA& second, orrery::Random& random) {
    DNA child = first;
    DNA::Data& data = child.edit();
    data.numbers.cost_ = fairMean(first.cost(), second.cost(), random);
    data.numbers.age_ = fairMean(first.age(), second.age(), random);
    data.numbers.energy_ = fairMean(first.energy(), second.energy(), random);

    for (const Role role : kRoles) {
        std::vector<ID>& list = data.components[static_cast<std::size_t>(role)];
        for (const ID id : second.components(role)) {
            if (role == Role::Brain || std::ranges::count(first.components(role), id) == 0) list.push_back(id);
        }
        if (role != Role::Brain || list.empty()) continue;
        const bool alike = std::ranges::count(list, list.front()) == std::ssize(list);
        list = {list[alike ? 0 : random.below(list.size())]};
    }

    for (const DNA::Partition& partition : second.partitions()) {
        const DNAView mine = first.getView(partition.id);
        const std::span<const double> other = second.genes().subspan(partition.start, partition.count);
        std::vector<double> genes(mine.values().begin(), mine.values().end());
        crossOver<double>(genes, other, random);
        if (other.size() > genes.size()) genes.insert(genes.end(), other.begin() + std::ssize(genes), other.end());
        child.setGenes(partition.id, genes);
    }
    return child;
}

void Breeding::mutate(DNA& dna, orrery::Random& random, std::span<const TraitGene> traits) {
    if (dna.heredity().rate > 0 && !dna.genes().empty())
        Mutation(dna.heredity(), traits).apply<double>(dna.edit().genes, random);
}

void Breeding::fitToColumns(DNA& dna, const Kind& kind) {
    for (const Stage* stage : kind.withGenes) {
        const DNA::Partition partition = dna.partitions()[dna.findID(stage->id)];
        const std::span<double> genes = std::span(dna.edit().genes).subspan(partition.start, partition.count);
        for (const TraitGene& trait : kind.traits) {
            if (trait.component != stage->id) continue;
            double& gene = genes[trait.index - stage->genes.first];
            gene = std::max<double>(trait.min, std::min<double>(gene, trait.max));
        }
        for (double& gene : genes) gene = static_cast<float>(gene);
    }
}

void Breeding::dropGenes(DNA& dna) {
    dna.edit().partitions.clear();
    dna.edit().genes.clear();
}

void Breeding::setKind(DNA& dna, ID kind) {
    if (dna.kind() != kind) dna.edit().numbers.kind_ = kind;
}

}  // namespace april
