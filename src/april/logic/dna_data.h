#pragma once

#include <array>
#include <vector>

#include <april/logic/dna.h>

namespace april {

struct DNA::Data {
    InitData numbers;
    Heredity heredity;
    std::array<std::vector<ID>, 4> components;  ///< By role.
    std::vector<Partition> partitions;
    std::vector<double> genes;

    bool operator==(const Data&) const = default;
};

}  // namespace april
