#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include <orrery/engine/lazy.h>
#include <orrery/engine/short_list.h>
#include <orrery/space/extent.h>
#include <orrery/space/free_cells.h>

namespace orrery {

class GridAgents;

/// The cells within some steps of a centre. Make one with moore() or vonNeumann().
struct Neighbourhood {
    enum class Shape : int { Square, Diamond };

    int radius = 1;
    Shape shape = Shape::Square;

    /// How far it reaches east and west on the line `dy` from the centre.
    [[nodiscard]] constexpr int reachAt(int dy) const {
        return shape == Shape::Square ? radius : radius - (dy < 0 ? -dy : dy);
    }
};

/// A square: 8 cells at radius 1.
[[nodiscard]] constexpr Neighbourhood moore(int radius = 1) { return {radius, Neighbourhood::Shape::Square}; }
/// A diamond: 4 cells at radius 1.
[[nodiscard]] constexpr Neighbourhood vonNeumann(int radius = 1) { return {radius, Neighbourhood::Shape::Diamond}; }

/// How many agents, of all kinds together, a cell may hold.
enum class Capacity : std::uint8_t { Many, One };

/// A space of square cells, which any number of kinds of GridAgents may share.
class Grid : public Extent {
public:
    Grid(Model& model, std::int64_t width, std::int64_t height, Edges edges, Capacity capacity = Capacity::Many);

    [[nodiscard]] Capacity capacity() const { return capacity_; }

    [[nodiscard]] bool isFree(Coord cell) const {
        if (territory() != nullptr) [[unlikely]]
            lookForRoom(cell);
        return freeCells().isFree(number(cell));
    }
    [[nodiscard]] Cell countFree() const {
        if (territory() != nullptr) [[unlikely]]
            lookForRoomAnywhere();
        return freeCells().count();
    }

    [[nodiscard]] Coord randomCell(Random& random) const {
        return cell(static_cast<Cell>(random.below(bounds().cells())));
    }

    /// Nothing if the grid is full.
    [[nodiscard]] std::optional<Coord> randomFreeCell(Random& random) const {
        if (countFree() == 0) return std::nullopt;
        return cell(free_.draw(random));
    }

    /// Each cell of the neighbourhood once, however small the torus, but not the centre.
    [[nodiscard]] ShortList<Coord> cellsAround(Coord centre, Neighbourhood around = moore()) const;

    /// One of cellsAround() with equal chance, or the centre if there are none.
    [[nodiscard]] Coord randomCellAround(Coord centre, Random& random, Neighbourhood around = moore()) const {
        centre = inside(centre);
        if (around.radius != 1 || !roomy_) return drawAround(centre, random, around);
        return stepFrom(centre, around.shape, [&] { return random.bits(); });
    }

    /// Calls `visit(Coord)` for each cell of the neighbourhood once, the centre included.
    template <class Visit>
    void forEachCellWithin(Coord centre, Neighbourhood around, const Visit& visit) const {
        forEachRunWithin(centre, around, [&](Coord cell, int count) {
            for (; count > 0; --count, ++cell.x) visit(cell);
        });
    }

    /// The same as `visit(Coord, count)` for runs of cells that go east, and never past the edge.
    template <class Visit>
    void forEachRunWithin(Coord centre, Neighbourhood around, const Visit& visit) const {
        centre = inside(centre);
        forEachLineWithin(centre.y, around.radius,
                          [&](int y, int dy) { forEachRunBeside({centre.x, y}, around.reachAt(dy), visit); });
    }

    /// Its two halves, for a centre that is inside the grid. The first calls `visit(y, dy)`.
    template <class Visit>
    void forEachLineWithin(int centre, int reach, const Visit& visit) const {
        const Span lines = span(centre, reach, height());
        for (int dy = lines.first; dy <= lines.last; ++dy) visit(wrapOnce(centre + dy, height()), dy);
    }
    template <class Visit>
    void forEachRunBeside(Coord centre, int reach, const Visit& visit) const {
        const Span line = span(centre.x, reach, width());
        int x = wrapOnce(centre.x + line.first, width());
        for (int left = line.last - line.first + 1; left > 0; left -= width() - std::exchange(x, 0)) {
            visit(Coord{x, centre.y}, std::min(left, width() - x));
        }
    }

private:
    friend class GridAgents;

    struct Span {
        int first;
        int last;
    };

    /// The offsets within `reach` that lead to different cells; on a torus, each the shortest way.
    [[nodiscard]] Span span(int centre, int reach, int side) const {
        if (reach < 0) return {0, -1};
        if (bounds().edges == Edges::Wall) return {-std::min(reach, centre), std::min(reach, side - 1 - centre)};
        return {-std::min(reach, (side - 1) / 2), std::min(reach, side / 2)};
    }

    static int wrapOnce(int value, int side) { return value + (value < 0 ? side : 0) - (value >= side ? side : 0); }

    /// The lowest three bits of each `draw()` must be random.
    template <class Draw>
    [[nodiscard]] Coord stepFrom(Coord centre, Neighbourhood::Shape shape, const Draw& draw) const {
        static constexpr std::int8_t kEast[] = {1, 0, -1, 0, 1, -1, -1, 1};
        static constexpr std::int8_t kNorth[] = {0, 1, 0, -1, 1, 1, -1, -1};
        while (true) {
            const std::uint64_t step = draw() & (shape == Neighbourhood::Shape::Square ? 7U : 3U);
            const int x = centre.x + kEast[step];
            const int y = centre.y + kNorth[step];
            if (bounds().contains({x, y})) [[likely]]
                return {x, y};
            if (bounds().edges == Edges::Wrap) return {wrapOnce(x, width()), wrapOnce(y, height())};
        }
    }

    [[nodiscard]] Coord drawAround(Coord centre, Random& random, Neighbourhood around) const;

    [[nodiscard]] const FreeCells& freeCells() const {
        counted_.ensure([this] { countCrowds(); });
        return free_;
    }
    void countCrowds() const;

    void lookForRoom(Coord cell) const;
    void lookForRoomAnywhere() const;
    void gatherTakenCells() const;
    /// Before a rank's own agents and its ghosts enter.
    void forgetTakenCells() const;

    void occupy(Cell cell) const {
        if (capacity_ == Capacity::One || crowds_[cell]++ == 0) free_.take(cell);
    }
    void vacate(Cell cell) const {
        if (capacity_ == Capacity::One || --crowds_[cell] == 0) free_.release(cell);
    }

    void shift(Cell from, Cell to) const {
        if (capacity_ == Capacity::One) {
            free_.move(from, to);
            return;
        }
        vacate(from);
        occupy(to);
    }

    Capacity capacity_;
    bool roomy_;  ///< Whether the eight steps from a cell all lead to different ones.
    std::vector<GridAgents*> kinds_;
    mutable Lazy counted_;           ///< With Capacity::Many, nobody counts until a free cell is first asked for.
    mutable bool counting_ = false;  ///< The same, for the calling thread, which needs no atomic.
    /// On several ranks, free_ has only the agents that are in the space: see Agents::enterSpace(). But with
    /// Capacity::One, code outside rules needs them all, and it has all from then until the next simultaneous update.
    mutable bool knowsAllTaken_ = false;
    mutable FreeCells free_;
    mutable std::vector<Row> crowds_;
};

}  // namespace orrery
