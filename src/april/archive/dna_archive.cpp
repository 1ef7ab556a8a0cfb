#include <algorithm>
#include <iterator>

#include "april/archive/objects.h"

namespace april {

void DnaWriter::add(const DNA& dna) {
    const std::vector<std::uint64_t> values = dna.valuesI();
    integers_.push_back(values.size());
    std::ranges::copy(values, std::back_inserter(integers_));
    integers_.insert(integers_.end(), {dna.heredity().inherit ? 1U : 0U, dna.partitions().size()});
    for (const DNA::Partition& partition : dna.partitions()) {
        integers_.insert(integers_.end(), {partition.id, partition.count});
    }
    reals_.insert(reals_.end(), {dna.heredity().rate, dna.heredity().sigma});
    std::ranges::copy(dna.genes(), std::back_inserter(reals_));
}

void DnaWriter::save(Archive& archive) const {
    archive.put("dna_integers", integers_);
    archive.put("dna_reals", reals_);
}

DNA DnaReader::take() {
    DNA dna;
    const std::span<const std::uint64_t> values = integers_.take(integers_.take());
    bool isSound = dna.setValuesI({values.begin(), values.end()}) &&
                   dna.setHeredity({.inherit = integers_.take() != 0, .rate = reals_.take(), .sigma = reals_.take()});
    for (std::uint64_t left = integers_.take(); isSound && left > 0; --left) {
        const ID id = integers_.take();
        isSound = dna.setGenes(id, reals_.take(integers_.take()));
    }
    if (!isSound) throw orrery::ArchiveError("a saved DNA makes no sense");
    return dna;
}

void DNA::save(Archive& archive) const {
    DnaWriter writer;
    writer.add(*this);
    writer.save(archive);
}

void DNA::load(const Archive& archive) { *this = DnaReader(archive).take(); }

}  // namespace april
