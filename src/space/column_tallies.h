#pragma once

#include <array>
#include <cstdint>
#include <numeric>

#include <orrery/engine/buffer.h>
#include <orrery/space/label.h>

namespace orrery {

/// A Label's tallies where a byte is too small for them: at a wide radius, or on shared cells. For a square, each cell
/// has the count of its column within the radius, so that a change and a question both take time in proportion to the
/// radius. For a diamond a cell has only its own count.
class ColumnTallies {
public:
    ColumnTallies(const Grid& grid, Neighbourhood around) : grid_(&grid), around_(around) {}

    void clear() { planes_ = {}; }

    void add(Coord cell, std::uint8_t label, int change) {
        int* counts = planes_[label].reserve(grid_->bounds().cells());
        grid_->forEachLineWithin(cell.y, isSquare() ? around_.radius : 0,
                                 [&](int y, int) { counts[grid_->bounds().cellAt(Coord{cell.x, y})] += change; });
    }

    /// Those in the centre included.
    [[nodiscard]] int countWithin(Coord centre, std::uint8_t label) const {
        const int* counts = planes_[label].data();
        if (counts == nullptr) return 0;
        int sum = 0;
        const auto addRun = [&](Coord cell, int length) {
            const int* run = counts + grid_->bounds().cellAt(cell);
            sum = std::accumulate(run, run + length, sum);
        };
        if (isSquare()) {
            grid_->forEachRunBeside(centre, around_.radius, addRun);
        } else {
            grid_->forEachRunWithin(centre, around_, addRun);
        }
        return sum;
    }

private:
    [[nodiscard]] bool isSquare() const { return around_.shape == Neighbourhood::Shape::Square; }

    const Grid* grid_;
    Neighbourhood around_;
    std::array<Buffer<int>, LabelTallies::kLabels> planes_;
};

}  // namespace orrery
