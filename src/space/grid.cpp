#include <orrery/space/grid.h>

#include <algorithm>

#include <orrery/space/grid_agents.h>

namespace orrery {

Grid::Grid(Model& model, std::int64_t width, std::int64_t height, Edges edges, Capacity capacity)
    : Extent(model, width, height, edges), capacity_(capacity), roomy_(std::min(width, height) >= 3) {
    model.scratch(*this);
    if (capacity == Capacity::One) static_cast<void>(freeCells());
}

void Grid::countCrowds() const {
    free_ = FreeCells(static_cast<Cell>(bounds().cells()));
    if (capacity_ == Capacity::Many) crowds_.assign(bounds().cells(), 0);
    counting_ = true;
    for (const GridAgents* kind : kinds_) {
        for (Row row = 0; row < kind->table().rows(); ++row) {
            if (!kind->table().alive(row)) continue;
            const Cell cell = number(kind->placeOf(row));
            if (capacity_ == Capacity::Many || free_.isFree(cell)) occupy(cell);
        }
        kind->setWatched(true);
    }
}

ShortList<Coord> Grid::cellsAround(Coord centre, Neighbourhood around) const {
    centre = inside(centre);
    ShortList<Coord> cells;
    forEachCellWithin(centre, around, [&](Coord cell) {
        if (cell != centre) cells.push_back(cell);
    });
    return cells;
}

Coord Grid::drawAround(Coord centre, Random& random, Neighbourhood around) const {
    if (around.radius < 1 || bounds().cells() == 1) return centre;
    const Span across = span(centre.x, around.radius, width());
    const Span up = span(centre.y, around.radius, height());
    const auto draw = [&](Span offsets) {
        return offsets.first + static_cast<int>(random.below(static_cast<unsigned>(offsets.last - offsets.first) + 1));
    };
    while (true) {
        const Coord step{draw(across), draw(up)};
        if (step == Coord{} || std::abs(step.x) > around.reachAt(step.y)) continue;
        return {wrapOnce(centre.x + step.x, width()), wrapOnce(centre.y + step.y, height())};
    }
}

}  // namespace orrery
