#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <orrery/engine/property.h>
#include <orrery/space/grid.h>
#include <orrery/space/site_agents.h>

namespace orrery {

class LabelTallies;

/// A kind of agent that lives on a Grid. Its columns "x" and "y" change only through the calls here.
class GridAgents : public SiteAgents {
public:
    GridAgents(Grid& grid, std::string name);
    ~GridAgents() override;

    [[nodiscard]] const Grid& grid() const { return *grid_; }
    [[nodiscard]] Coord position(ConstAgent agent) const { return placeOf(rowToRead(agent)); }

    /// In a random cell; with Capacity::One, a free one. Throws std::invalid_argument if there is none.
    Agent add();
    /// These throw std::out_of_range beyond a wall, and std::invalid_argument if the cell has no room.
    Agent add(Coord cell);
    Agent clone(Agent parent, Coord cell);
    using Agents::clone;
    /// Throws std::logic_error with Capacity::One, since the child would start in its parent's cell.
    void clone(Turn& parent) const {
        if (grid_->capacity() == Capacity::One) [[unlikely]]
            refuseBirthInPlace();
        Agents::clone(parent);
    }
    /// When the simultaneous update ends, unless the cell is beyond a wall. With Capacity::One the child contests it as
    /// a mover does, and is not born if it loses.
    void clone(Turn& parent, Coord cell) const {
        if (grid_->reaches(cell) && hasRoom(cell)) requestBirth(parent, grid_->number(cell));
    }

    /// False, and no move, if the cell is beyond a wall or has no room, or the agent has been removed.
    bool moveTo(Agent agent, Coord cell);

    /// False if the grid is full, or the agent has been removed.
    bool moveToFreeCell(Agent agent);

    /// Steps to a random cell of the neighbourhood that has room, if any has, and returns where the agent then is.
    Coord walk(Agent agent, Neighbourhood around = moore()) {
        const Row row = rowToChange(agent);
        if (around.radius != 1 || !stepsFreely_) [[unlikely]]
            return walkSlowly(row, around);
        const Coord cell = grid_->stepFrom(placeOf(row), around.shape, [this] { return nextStep(); });
        move(row, cell);
        return cell;
    }

    /// These take effect when the simultaneous update ends. With Capacity::One the cell must have been free when it
    /// began, and of several of this kind that want it, one chosen fairly moves.
    void moveTo(Turn& agent, Coord cell);
    void walk(Turn& agent, Neighbourhood around = moore()) {
        moveTo(agent, drawStep(position(agent), agent.random(), around));
    }

    /// Those of this kind in a cell.
    [[nodiscard]] AgentList in(Coord cell) const { return near(cell, moore(0)); }
    [[nodiscard]] Row countIn(Coord cell) const {
        grid_->look(cell);
        return static_cast<Row>(rowsAt(grid_->number(cell)).size());
    }
    /// Nobody if there are none.
    [[nodiscard]] Agent pickIn(Coord cell, Random& random) const {
        grid_->look(cell);
        return pickAt(grid_->number(cell), random);
    }

    /// Those of this kind in a cell and in the neighbourhood around it.
    [[nodiscard]] AgentList near(Coord centre, Neighbourhood around = moore()) const {
        return gather(centre, around, kNoRow);
    }
    /// The same around an agent, which is itself left out.
    [[nodiscard]] AgentList neighbours(ConstAgent agent, Neighbourhood around = moore()) const {
        return gather(position(agent), around, rowToRead(agent));
    }

private:
    friend class Grid;
    friend class LabelTallies;

    static constexpr std::uint64_t kNoSteps = 1;

    [[nodiscard]] Coord placeOf(Row row) const { return {x_.values()[row], y_.values()[row]}; }
    [[nodiscard]] bool hasRoom(Coord cell) const { return grid_->capacity() == Capacity::Many || grid_->isFree(cell); }

    [[nodiscard]] Coord drawStep(Coord from, Random& random, Neighbourhood around) const {
        if (grid_->capacity() == Capacity::One) return drawFreeStep(from, random, around);
        return grid_->randomCellAround(from, random, around);
    }

    /// One draw makes 21 steps.
    std::uint64_t nextStep() {
        if (steps_ == kNoSteps) [[unlikely]]
            steps_ = stream_->bits() | (kNoSteps << 63);
        return std::exchange(steps_, steps_ >> 3);
    }

    void setPlace(Row row, Coord cell) {
        x_.values()[row] = static_cast<std::uint16_t>(cell.x);
        y_.values()[row] = static_cast<std::uint16_t>(cell.y);
    }

    void move(Row row, Coord cell) {
        if (watched()) [[unlikely]] {
            relocate(row, cell, grid_->bounds().cellAt(cell));
            return;
        }
        setPlace(row, cell);
    }

    [[nodiscard]] Coord drawFreeStep(Coord from, Random& random, Neighbourhood around) const;
    [[nodiscard]] AgentList gather(Coord centre, Neighbourhood around, Row except) const;
    [[nodiscard]] Coord requireRoom(Coord cell) const;
    [[noreturn, gnu::noinline]] void refuseTaken(Coord cell) const;
    [[noreturn, gnu::noinline]] void refuseBirthInPlace() const;
    [[noreturn, gnu::noinline]] void refuseFull() const;
    Agent settle(Row row, Coord cell);
    void enterAt(Row row, Coord place);
    template <int Change>
    void tally(Row row, Coord place);
    /// Whether the grid or a label follows every change, whatever the index does.
    [[nodiscard]] bool isCounted() const { return grid_->counting_ || !labels_.empty(); }
    Coord walkSlowly(Row row, Neighbourhood around);
    void relocate(Row row, Coord place, Cell cell);

    void enter(Row row) final;
    void leave(Row row) final;
    void buildIndex(SiteIndex& index) const final;
    void fetchSurroundings(Row row) const final;
    void turnedOver() final;
    void loaded() final;
    void reviewDrafts(Row rows) final;
    void contestSites(Row rows, std::vector<Birth>& births, const Draws& ranks) final;
    void admitAt(Row row, Site site) final { settle(row, grid_->cell(site)); }
    [[nodiscard]] bool hasLines() const final { return true; }
    [[nodiscard]] std::uint32_t lineOf(Row row) const final { return y_.values()[row]; }
    void enterSpace(Row first) final;
    void leaveSpace(Row first) final;

    Grid* grid_;
    Random* stream_;
    std::uint64_t steps_ = kNoSteps;  ///< Unused random bits below a 1. A tick drops them, so they are no state.
    std::uint64_t guesses_ = 0;  ///< Likewise for the next free cell, drawn early so that a move need not wait; or 0.
    bool stepsFreely_;           ///< Whether each of the eight steps leads to a cell of its own that has room.
    Property<std::uint16_t> x_{*this, "x"};
    Property<std::uint16_t> y_{*this, "y"};
    std::vector<LabelTallies*> labels_;
};

}  // namespace orrery
