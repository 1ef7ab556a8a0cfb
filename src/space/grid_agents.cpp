#include <orrery/space/grid_agents.h>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <orrery/space/label.h>

#include "engine/model_ranks.h"

namespace orrery {

GridAgents::GridAgents(Grid& grid, std::string name)
    : SiteAgents(grid.model(), std::move(name)),
      grid_(&grid),
      stream_(&model().simulation().stream()),
      stepsFreely_(grid.roomy_ && grid.capacity() == Capacity::Many) {
    grid.kinds_.push_back(this);
    grid.show(table());
    model().scratch(*this);
    setWatched(grid.counting_);
}

GridAgents::~GridAgents() { std::erase(grid_->kinds_, this); }

void GridAgents::refuseTaken(Coord cell) const {
    throw std::invalid_argument(
        fmt::format("cell ({}, {}) is taken, so a new one of '{}' needs another: give it a free cell", cell.x, cell.y,
                    table().name()));
}

void GridAgents::refuseBirthInPlace() const {
    throw std::logic_error(fmt::format(
        "with Capacity::One a child of '{}' needs a cell of its own: use clone(parent, cell)", table().name()));
}

void GridAgents::refuseFull() const {
    throw std::invalid_argument(fmt::format("the {} by {} grid is full: it has no cell for another of '{}'",
                                            grid_->width(), grid_->height(), table().name()));
}

Agent GridAgents::settle(Row row, Coord cell) {
    setPlace(row, cell);
    if (watched()) enterAt(row, cell);
    return at(row);
}

Coord GridAgents::requireRoom(Coord cell) const {
    cell = grid_->inside(cell);
    if (!hasRoom(cell)) refuseTaken(cell);
    return cell;
}

[[gnu::flatten]] Agent GridAgents::add() {
    Random& random = model().random();
    const auto cell = grid_->capacity() == Capacity::Many ? grid_->randomCell(random) : grid_->randomFreeCell(random);
    if (!cell) refuseFull();
    return settle(addRow(), *cell);
}

Agent GridAgents::add(Coord cell) {
    cell = requireRoom(cell);
    return settle(addRow(), cell);
}

Agent GridAgents::clone(Agent parent, Coord cell) {
    cell = requireRoom(cell);
    return settle(copyRow(parent), cell);
}

bool GridAgents::moveTo(Agent agent, Coord cell) {
    const Row row = rowToChange(agent);
    if (!table().alive(row) || !grid_->reaches(cell)) return false;
    cell = grid_->inside(cell);
    if (cell != placeOf(row) && !hasRoom(cell)) return false;
    move(row, cell);
    return true;
}

[[gnu::flatten]] bool GridAgents::moveToFreeCell(Agent agent) {
    const Row row = rowToChange(agent);
    if (grid_->countFree() == 0 || !table().alive(row)) return false;
    if (guesses_ == 0) [[unlikely]]
        guesses_ = stream_->bits();
    const Cell cell = grid_->free_.draw(*stream_, guesses_);
    guesses_ = stream_->bits();
    relocate(row, grid_->cell(cell), cell);
    return true;
}

void GridAgents::moveTo(Turn& agent, Coord cell) {
    if (!grid_->reaches(cell)) return;
    cell = grid_->inside(cell);
    if (cell != position(agent) && !hasRoom(cell)) return;
    x_[agent] = static_cast<std::uint16_t>(cell.x);
    y_[agent] = static_cast<std::uint16_t>(cell.y);
}

Coord GridAgents::walkSlowly(Row row, Neighbourhood around) {
    const Coord cell = drawStep(placeOf(row), *stream_, around);
    move(row, cell);
    return cell;
}

Coord GridAgents::drawFreeStep(Coord from, Random& random, Neighbourhood around) const {
    ShortList<Coord> free;
    grid_->forEachCellWithin(from, around, [&](Coord cell) {
        *free.roomFor(1) = cell;
        free.keep(grid_->isFree(cell) ? 1 : 0);
    });
    return free.empty() ? from : random.pick(free);
}

[[gnu::flatten]] AgentList GridAgents::gather(Coord centre, Neighbourhood around, Row except) const {
    grid_->look(centre, around.radius);
    AgentList found;
    const SiteIndex& sites = index();
    grid_->forEachRunWithin(centre, around, [&](Coord cell, int count) {
        const Cell first = grid_->bounds().cellAt(cell);
        sites.forEachUsed(first, first + count, [&](std::span<const Row> rows) { collect(rows, except, found); });
    });
    return found;
}

void GridAgents::relocate(Row row, Coord place, Cell cell) {
    const Coord lastPlace = placeOf(row);
    const Cell lastCell = grid_->bounds().cellAt(lastPlace);
    setPlace(row, place);
    if (!table().alive(row)) return;
    if (grid_->counting_) grid_->shift(lastCell, cell);
    for (LabelTallies* tallies : labels_) {
        const std::uint8_t label = tallies->column_->values()[row];
        tallies->tally<-1>(lastPlace, label);
        tallies->tally<1>(place, label);
    }
    relist(row, lastCell, cell);
}

/// A clone starts in its parent's cell, which may have no room for it.
void GridAgents::enter(Row row) {
    if (grid_->capacity() == Capacity::One && !grid_->free_.isFree(grid_->number(placeOf(row)))) {
        withdraw(row);
        refuseTaken(placeOf(row));
    }
    enterAt(row, placeOf(row));
}

template <int Change>
void GridAgents::tally(Row row, Coord place) {
    for (LabelTallies* tallies : labels_) tallies->tally<Change>(place, tallies->column_->values()[row]);
}

void GridAgents::enterAt(Row row, Coord place) {
    const Cell cell = grid_->bounds().cellAt(place);
    if (grid_->counting_) grid_->occupy(cell);
    tally<1>(row, place);
    list(row, cell);
}

void GridAgents::leave(Row row) {
    const Coord place = placeOf(row);
    const Cell cell = grid_->bounds().cellAt(place);
    if (grid_->counting_) grid_->vacate(cell);
    unlist(row, cell);
    tally<-1>(row, place);
}

void GridAgents::buildIndex(SiteIndex& index) const {
    const auto cellOfRow = [x = x_.values(), y = y_.values(), bounds = grid_->bounds()](Row row) {
        return bounds.cellAt(Coord{x[row], y[row]});
    };
    index.build(static_cast<Site>(grid_->bounds().cells()), table().ids(), cellOfRow);
}

void GridAgents::fetchSurroundings(Row row) const { grid_->fetchFields(placeOf(row)); }

void GridAgents::turnedOver() {
    SiteAgents::turnedOver();
    steps_ = kNoSteps;
    guesses_ = 0;
    if (isCounted()) setWatched(true);
}

void GridAgents::loaded() {
    discardIndex();
    Cell agents = 0;
    for (const GridAgents* kind : grid_->kinds_) {
        for (const Agent agent : *kind) {
            if (!grid_->bounds().contains(kind->position(agent))) kind->refuseLoaded();
        }
        agents += kind->count();
    }
    if (grid_->counting_) grid_->countCrowds();
    if (grid_->capacity() == Capacity::One && grid_->countFree() + agents != grid_->bounds().cells()) refuseLoaded();
    for (LabelTallies* tallies : labels_) tallies->recount();
}

void GridAgents::enterSpace(Row first) {
    discardIndex();
    if (model().spread()->hasGhosts()) grid_->forgetTakenCells();
    for (Row row = first; isCounted() && row < table().rows(); ++row) {
        if (grid_->counting_ && !grid_->knowsAllTaken_) grid_->occupy(grid_->number(placeOf(row)));
        tally<1>(row, placeOf(row));
    }
}

void GridAgents::leaveSpace(Row first) {
    discardIndex();
    for (Row row = first; isCounted() && row < table().rows(); ++row) {
        if (!table().alive(row)) continue;
        if (grid_->counting_ && !grid_->knowsAllTaken_) grid_->vacate(grid_->number(placeOf(row)));
        tally<-1>(row, placeOf(row));
    }
}

void GridAgents::reviewDrafts(Row rows) {
    if (!watched()) return;
    const std::uint16_t* x = x_.drafts();
    const std::uint16_t* y = y_.drafts();
    if (!std::equal(x, x + rows, x_.values()) || !std::equal(y, y + rows, y_.values())) discardIndex();
    for (Row row = 0; isCounted() && row < rows; ++row) {
        if (const Coord cell{x[row], y[row]}; cell != placeOf(row)) move(row, cell);
    }
    for (LabelTallies* tallies : labels_) {
        const std::uint8_t* labels = tallies->column_->values();
        const std::uint8_t* drafts = tallies->column_->drafts();
        for (Row row = 0; row < rows; ++row) {
            if (drafts[row] != labels[row]) tallies->relabel(row, drafts[row]);
        }
    }
}

}  // namespace orrery
