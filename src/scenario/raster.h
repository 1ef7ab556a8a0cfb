#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/space/bounds.h>

namespace orrery {

/// An amount of energy for each cell on the `kept` lines of `bounds`, from an ESRI ASCII grid or a CSV matrix whose
/// first row is north. Cells with no data are 0. With a `scale`, values are multiplied by it and rounded; without, they
/// must be whole. Throws InputError, which names `file` and the line.
[[nodiscard]] std::vector<std::uint32_t> readRaster(std::string_view text, const std::string& file,
                                                    const Bounds& bounds, Lines kept, std::optional<double> scale);

}  // namespace orrery
