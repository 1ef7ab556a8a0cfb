#include <orrery/space/grid.h>

#include <algorithm>
#include <bit>

#include <orrery/space/grid_agents.h>
#include <orrery/space/territory.h>

#include "engine/model_ranks.h"

namespace orrery {

Grid::Grid(Model& model, std::int64_t width, std::int64_t height, Edges edges, Capacity capacity)
    : Extent(model, width, height, edges), capacity_(capacity), roomy_(std::min(width, height) >= 3) {
    model.scratch(*this);
    if (capacity == Capacity::Many) return;
    static_cast<void>(freeCells());
    knowsAllTaken_ = territory() != nullptr;
}

void Grid::countCrowds() const {
    free_ = FreeCells(static_cast<Cell>(bounds().cells()));
    if (capacity_ == Capacity::Many) crowds_.assign(bounds().cells(), 0);
    counting_ = true;
    knowsAllTaken_ = false;
    for (const GridAgents* kind : kinds_) {
        for (Row row = 0; row < kind->table().rows(); ++row) {
            if (!kind->table().alive(row)) continue;
            const Cell cell = number(kind->placeOf(row));
            if (capacity_ == Capacity::Many || free_.isFree(cell)) occupy(cell);
        }
        kind->setWatched(true);
    }
}

void Grid::lookForRoom(Coord cell) const {
    if (model().isSimultaneous()) {
        look(cell);
    } else {
        lookForRoomAnywhere();
    }
}

void Grid::lookForRoomAnywhere() const {
    if (model().isSimultaneous()) {
        model().requireWhole("in a rule, a search of the whole grid for free cells", "draw a cell and ask isFree()");
    } else if (capacity_ == Capacity::Many) {
        model().spread()->expectSearch("with Capacity::Many, a look for free cells outside a rule");
    } else if (!model().isWhole()) {
        if (model().isMeeting()) {
            model().requireWhole("in a meeting, a move or a look for a free cell with Capacity::One",
                                 "settle the claims with simultaneously(rule, settle)");
        }
        model().requireTogether("a look for a free cell");
        if (!knowsAllTaken_) gatherTakenCells();
    }
}

void Grid::gatherTakenCells() const {
    // Only a cell's owner sets its bit, so a sum carries them.
    std::vector<std::uint64_t> bits((bounds().cells() / 64) + 1);
    const Lines own = territory()->own();
    for (const GridAgents* kind : kinds_) {
        for (Row row = 0; row < kind->table().rows(); ++row) {
            const Coord place = kind->placeOf(row);
            if (!kind->table().alive(row) || !own.contains(place.y)) continue;
            bits[number(place) / 64] |= std::uint64_t{1} << (number(place) % 64);
        }
    }
    territory()->peers().sumEach(bits);
    free_ = FreeCells(static_cast<Cell>(bounds().cells()));
    for (Cell word = 0; word < bits.size(); ++word) {
        for (; bits[word] != 0; bits[word] &= bits[word] - 1) free_.take((word * 64) + std::countr_zero(bits[word]));
    }
    knowsAllTaken_ = true;
}

void Grid::forgetTakenCells() const {
    if (std::exchange(knowsAllTaken_, false)) free_ = FreeCells(static_cast<Cell>(bounds().cells()));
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
