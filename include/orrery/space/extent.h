#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <orrery/engine/model.h>
#include <orrery/space/bounds.h>

namespace orrery {

class AreaBorders;

/// What a grid and a plane share: a size and edges. Each has a picture in a run's report.
class Extent {
public:
    /// Throws std::invalid_argument unless each side is from 1 to Bounds::kMaxSide, within Bounds::kMaxCells.
    Extent(Model& model, std::int64_t width, std::int64_t height, Edges edges);
    Extent(const Extent&) = delete;
    Extent& operator=(const Extent&) = delete;

    [[nodiscard]] Model& model() const { return *model_; }
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] int width() const { return static_cast<int>(bounds_.width); }
    [[nodiscard]] int height() const { return static_cast<int>(bounds_.height); }

    /// The cell itself, or where it comes to around a torus. Throws std::out_of_range for one beyond a wall.
    [[nodiscard]] Coord inside(Coord cell) const { return bounds_.contains(cell) ? cell : wrapIn(cell); }
    /// Whether inside() has an answer.
    [[nodiscard]] bool reaches(Coord cell) const { return bounds_.contains(cell) || bounds_.edges == Edges::Wrap; }
    /// The cell's number, from 0 to the count of cells.
    [[nodiscard]] Cell number(Coord cell) const { return bounds_.cellAt(inside(cell)); }
    /// The cell of a number.
    [[nodiscard]] Coord cell(Cell number) const {
        const auto y = static_cast<Cell>((Wide{2ULL * number} * overWidth_) >> 64);
        return {static_cast<int>(number - (y * bounds_.width)), static_cast<int>(y)};
    }

    /// Starts to load the fields of this space at a cell, and on the lines north and south of it.
    [[gnu::always_inline]] void fetchFields(Coord cell) const {
        for (const auto& [values, cellBytes] : fields_) {
            const Cell here = bounds_.cellAt(cell);
            const Cell south = here - (cell.y > 0 ? bounds_.width : 0);
            const Cell north = here + (cell.y + 1 < height() ? bounds_.width : 0);
            for (const Cell each : {south, here, north}) __builtin_prefetch(values + (each * cellBytes));
        }
    }
    void noteField(const std::byte* values, std::size_t cellBytes) const { fields_.emplace_back(values, cellBytes); }
    /// Both are null unless the model is spread over ranks.
    [[nodiscard]] Territory* territory() const { return territory_; }
    [[nodiscard]] AreaBorders* borders() const { return borders_; }
    /// Every query says how far it looks from a height. Throws CannotSpread where this rank cannot know the answer.
    void look(double y, double radius) const {
        if (territory_ != nullptr) [[unlikely]]
            lookAcrossBorders(y, radius);
    }
    void look(Coord cell, int radius = 0) const {
        if (territory_ != nullptr) [[unlikely]] {
            if (radius != 0 || !isAtHand(number(cell))) lookAcrossBorders(inside(cell).y + 0.5, radius);
        }
    }
    /// On several ranks: whether a rule is asking, and about one of its rank's own cells.
    [[nodiscard]] bool isAtHand(Cell cell) const {
        return model_->isSimultaneous() && cell >= own_->first * bounds_.width && cell < own_->last * bounds_.width;
    }

    /// Puts a kind's table, or a field, in this space's picture.
    void show(const Part& part) const { area_->maps()[map_].parts.push_back(&part); }

private:
    [[nodiscard, gnu::cold]] Coord wrapIn(Coord cell) const;

    [[gnu::cold]] void lookAcrossBorders(double y, double radius) const;

    Model* model_;
    Territory* territory_ = nullptr;
    AreaBorders* borders_ = nullptr;
    const Lines* own_ = nullptr;
    Bounds bounds_;
    Area* area_;
    std::size_t map_;
    mutable std::vector<std::pair<const std::byte*, std::size_t>> fields_;
    std::uint64_t overWidth_;  ///< 2^63 / width, rounded up: multiplying is quicker than dividing.
};

}  // namespace orrery
