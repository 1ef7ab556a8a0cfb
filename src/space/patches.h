#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <orrery/space/energy_field.h>

namespace orrery {

/// The fertile cells of a patchy field: the highest of a smooth random landscape.
class FertileCells {
public:
    /// At least one.
    [[nodiscard]] static std::uint64_t count(const Bounds& bounds, const Patches& patches);

    /// Each rank finds those on its own `lines`.
    FertileCells(const Bounds& bounds, Lines lines, const Patches& patches, const Draws& draws, Peers peers);

    /// Deals `total` out to the fertile cells of `plane` as evenly as whole numbers allow. What is left over goes to
    /// the highest, so a larger total never gives any cell less.
    template <class Amount>
    void deal(Energy total, Amount* plane) {
        const std::size_t favoured = bringHighestForward(total % count_);
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            plane[static_cast<Cell>(cells_[i])] = static_cast<Amount>((total / count_) + (i < favoured ? 1 : 0));
        }
    }

private:
    /// The `count` highest of the whole world. Returns how many of them are here.
    std::size_t bringHighestForward(std::uint64_t count);

    std::vector<std::uint64_t> cells_;  ///< The height in the upper half, the cell in the lower.
    std::uint64_t count_;               ///< In the whole world.
    Peers peers_;
};

}  // namespace orrery
