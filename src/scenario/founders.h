#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <april/logic/world.h>

namespace orrery {

/// A CSV file with a row for each actor, such as an export.
struct FounderFile {
    std::string name;  ///< For refusals.
    std::string_view text;
    bool genesOnly = false;
    std::uint64_t rows = 0;
};

/// Throws InputError, as does the next.
[[nodiscard]] std::uint64_t countFounderRows(const FounderFile& file);

/// Gives the founders in `table` what the file has, and settles their energy with the free pool. If there are more or
/// fewer founders than rows, the rows are dealt out in a random order, each as often as the others, give or take one.
void loadFounders(const FounderFile& file, Table& table, april::World& world);

}  // namespace orrery
