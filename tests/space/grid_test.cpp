#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "support/sandbox.h"

namespace orrery {
namespace {

bool withinSteps(const Grid& grid, Coord a, Coord b, Neighbourhood around) {
    const auto gap = [&](int from, int to, int side) {
        const int straight = std::abs(from - to);
        return grid.bounds().edges == Edges::Wrap ? std::min(straight, side - straight) : straight;
    };
    const int dx = gap(a.x, b.x, grid.width());
    const int dy = gap(a.y, b.y, grid.height());
    return (around.shape == Neighbourhood::Shape::Square ? std::max(dx, dy) : dx + dy) <= around.radius;
}

/// Two kinds on a random grid, changed at random.
struct RandomTown : Sandbox {
    explicit RandomTown(int seed) : Sandbox(seed) {}

    void change() {
        GridAgents& kind = random.chance(0.8) ? people : dogs;
        const Agent one = kind.pick(random);
        const std::uint64_t choice = one ? random.below(8) : 0;
        const auto free = grid.capacity() == Capacity::One ? grid.randomFreeCell(random) : grid.randomCell(random);
        if (choice < 2 && free) kind.add();
        if (choice == 2 && free) kind.clone(one, *free);
        if (choice == 3) kind.remove(one);
        if (choice == 3 || choice == 4) kind.moveTo(one, grid.randomCell(random) + Coord{1, -1});
        if (choice == 5 && grid.capacity() == Capacity::One) kind.moveToFreeCell(one);
        if (choice == 6) {
            const Coord from = kind.position(one);
            EXPECT_TRUE(withinSteps(grid, from, kind.walk(one, around), around));
        }
        if (people.owns(one)) group.set(one, static_cast<std::uint8_t>(random.below(3) * 8));
    }

    void changeAllAtOnce() {
        people.simultaneously([&](Turn& me) {
            people.walk(me, around);
            if (me.random().chance(0.2)) people.clone(me, people.position(me) + Coord{1, 0});
            group.set(me, static_cast<std::uint8_t>(group.countAlike(me) % 2));
        });
    }

    void expectNeighbours(Agent asker) const {
        AgentList expected;
        Row here = 0;
        for (const Agent other : people) {
            here += people.position(other) == people.position(asker) ? 1 : 0;
            if (other != asker && withinSteps(grid, people.position(asker), people.position(other), around)) {
                expected.push_back(other);
            }
        }
        const AgentList found = people.neighbours(asker, around);
        EXPECT_TRUE(std::ranges::is_permutation(found, expected));
        EXPECT_EQ(people.near(people.position(asker), around).size(), expected.size() + 1);
        EXPECT_EQ(people.countIn(people.position(asker)), here);
        EXPECT_EQ(people.in(people.position(asker)).size(), here);
        for (const std::uint8_t label : {0, 1, 5, 8, 16}) {
            EXPECT_EQ(group.countAround(asker, label),
                      std::ranges::count_if(expected, [&](Agent other) { return group[other] == label; }));
        }
    }

    void expectFreeCells() const {
        std::map<Cell, int> crowds;
        for (const GridAgents* kind : {&people, &dogs}) {
            for (const Agent agent : *kind) ++crowds[grid.number(kind->position(agent))];
        }
        EXPECT_EQ(grid.countFree(), grid.bounds().cells() - crowds.size());
        for (const auto& [cell, crowd] : crowds) {
            EXPECT_FALSE(grid.isFree(grid.cell(cell)));
            EXPECT_TRUE(crowd == 1 || grid.capacity() == Capacity::Many);
        }
    }

    Random& random = model.random();
    std::vector<int> sides{1, 2, 3, 6, 17, 300};
    Grid grid{model, random.pick(sides), random.pick(sides), random.chance(0.5) ? Edges::Wrap : Edges::Wall,
              random.chance(0.5) ? Capacity::One : Capacity::Many};
    int radius = random.pick(std::vector{0, 1, 1, 2, 7, 9});
    Neighbourhood around = random.chance(0.5) ? moore(radius) : vonNeumann(radius);
    GridAgents people{grid, "people"};
    GridAgents dogs{grid, "dogs"};
    Label<> group{people, "group", around};
};

TEST(Grid, QueriesEqualBruteForceWhileAgentsChange) {
    for (int seed = 1; seed <= 150; ++seed) {
        SCOPED_TRACE(seed);
        RandomTown town(seed);
        for (int tick = 0; tick < 5; ++tick) {
            town.tick([&] {
                for (int i = 0; i < 40; ++i) {
                    town.change();
                    if (tick == 3 && i == 20) town.changeAllAtOnce();
                    const Agent asker = town.people.pick(town.random);
                    if (asker && town.random.chance(0.2)) town.expectNeighbours(asker);
                }
                if (tick > 1) town.expectFreeCells();
            });
        }
    }
}

TEST(Grid, AnObserversQuestionsDoNotChangeTheHistory) {
    const auto digestOf = [](bool observed) {
        Sandbox sandbox;
        Grid grid(sandbox.model, 3, 3, Edges::Wrap);
        GridAgents people(grid, "people");
        for (int i = 0; i < 100; ++i) people.add();
        for (int tick = 0; tick < 10; ++tick) {
            if (observed) static_cast<void>(people.countIn({0, 0}) + grid.countFree());
            sandbox.tick([&] {
                people.inOrder([&](Agent person) { people.walk(person); });
                people.removeIf(true, people.pickIn({1, 1}, sandbox.model.random()));
            });
        }
        return sandbox.simulation.digest();
    };
    EXPECT_EQ(digestOf(true), digestOf(false));
}

TEST(Grid, AWalkIsEvenOverTheCellsAround) {
    for (int seed = 1; seed <= 40; ++seed) {
        RandomTown town(seed);
        const Neighbourhood around{std::min(town.radius, 2), town.around.shape};
        const auto cells = town.grid.cellsAround({0, 0}, around);
        std::map<Cell, int> arrivals;
        const Agent walker = town.people.add();
        for (std::size_t i = 0; i < 100 * cells.size(); ++i) {
            town.people.moveTo(walker, {0, 0});
            ++arrivals[town.grid.number(town.people.walk(walker, around))];
        }
        ASSERT_EQ(arrivals.size(), cells.size());
        for (const Coord cell : cells) EXPECT_NEAR(arrivals[town.grid.number(cell)], 100, 42);
    }
}

TEST(Grid, FreeCellsAreDrawnEvenlyDownToTheLast) {
    Random random(2);
    for (const auto& [cells, free] :
         std::vector<std::pair<Cell, Cell>>{{9, 5}, {20'000, 1000}, {5000, 4}, {1'100'000, 3}}) {
        FreeCells set(cells);
        for (Cell cell = 0; cell < cells; ++cell) set.take(cell);
        for (Cell i = 0; i < free; ++i) set.release(cells - 1 - (i * (cells / free)));
        std::map<Cell, int> draws;
        for (Cell i = 0; i < 60 * free; ++i) ++draws[set.draw(random)];
        ASSERT_EQ(draws.size(), free);
        for (const auto& [cell, count] : draws) EXPECT_TRUE(set.isFree(cell) && count > 25 && count < 100);
    }
}

TEST(Grid, OfFewFreeCellsTheNthIsDrawnWhateverCameBefore) {
    Random random(3);
    for (const Cell cells : {64, 1025, 20'000}) {
        FreeCells set(cells);
        std::set<Cell> free;
        for (Cell cell = 0; cell < cells; ++cell) set.take(cell);
        // The free ones wax and wane, past where they are ranked.
        for (Cell step = 0; step < cells / 2; ++step) {
            const Cell cell = random.below(cells);
            if (step % (cells / 4) < cells / 8 || free.empty()) {
                if (free.insert(cell).second) set.release(cell);
            } else {
                const auto taken = free.lower_bound(std::min(cell, *free.rbegin()));
                set.take(free.extract(taken).value());
            }
            if (free.empty() || free.size() >= cells / 32) continue;
            Random same = random;
            ASSERT_EQ(set.draw(random, 0), *std::next(free.begin(), same.below(free.size())));
        }
    }
}

TEST(Grid, ACellWithoutRoomIsRefused) {
    Sandbox sandbox;
    EXPECT_THROW(Grid(sandbox.model, 0, 5, Edges::Wall), std::invalid_argument);
    EXPECT_THROW(Grid(sandbox.model, (1LL << 32) + 1, 1, Edges::Wall), std::invalid_argument);
    Grid grid(sandbox.model, 2, 1, Edges::Wall, Capacity::One);
    GridAgents people(grid, "people");
    const Agent first = people.add({0, 0});
    EXPECT_EQ(grid.randomFreeCell(sandbox.model.random()), (Coord{1, 0}));
    EXPECT_THROW(people.clone(first), std::invalid_argument);
    EXPECT_THROW(people.add({0, 0}), std::invalid_argument);
    EXPECT_THROW(people.add({2, 0}), std::out_of_range);
    people.add();
    EXPECT_THROW(people.add(), std::invalid_argument);
    EXPECT_FALSE(grid.randomFreeCell(sandbox.model.random()));
    EXPECT_FALSE(people.moveToFreeCell(first) || people.moveTo(first, {1, 0}) || people.moveTo(first, {-1, 0}));
    EXPECT_EQ(people.count(), 2U);
}

TEST(Grid, RivalsForACellWinEquallyOften) {
    Sandbox sandbox;
    Grid grid(sandbox.model, 3, 1, Edges::Wall, Capacity::One);
    GridAgents people(grid, "people");
    const Agent west = people.add({0, 0});
    const Agent east = people.add({2, 0});
    int westWins = 0;
    for (int i = 0; i < 2000; ++i) {
        people.simultaneously([&](Turn& me) { people.moveTo(me, {1, 0}); });
        ASSERT_NE(people.position(west).x == 1, people.position(east).x == 1);
        westWins += people.position(west).x;
        people.moveTo(west, {0, 0});
        people.moveTo(east, {2, 0});
    }
    EXPECT_NEAR(westWins, 1000, 80);
}

TEST(Grid, AChildAndAMoverThatWantOneCellGetItEquallyOften) {
    Sandbox sandbox;
    Grid grid(sandbox.model, 3, 1, Edges::Wall, Capacity::One);
    GridAgents people(grid, "people");
    const Agent parent = people.add({0, 0});
    const Agent mover = people.add({2, 0});
    int births = 0;
    for (int i = 0; i < 2000; ++i) {
        people.simultaneously([&](Turn& me) {
            if (me == mover) people.moveTo(me, {1, 0});
            for (int x = -1; me == parent && x < 3; ++x) people.clone(me, {x, 0});
        });
        const Agent winner = people.in({1, 0})[0];
        ASSERT_EQ(people.count(), winner == mover ? 2 : 3);
        births += winner == mover ? 0 : 1;
        if (!people.moveTo(winner, {2, 0})) people.remove(winner);
    }
    EXPECT_NEAR(births, 1000, 80);
}

TEST(Grid, AGliderComesRoundTheTorusOnSeveralThreads) {
    Sandbox sandbox(1, 3);
    Grid grid(sandbox.model, 300, 8, Edges::Wrap, Capacity::One);
    GridAgents cells(grid, "cells");
    Label<bool> lit(cells, "lit");
    while (grid.countFree() > 0) cells.add();
    const std::vector<Coord> glider{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    for (const Coord cell : glider) lit.set(cells.in(cell + Coord{-4, -4})[0], true);
    for (int i = 0; i < 20; ++i) {
        cells.simultaneously([&](Turn& me) {
            const int around = lit.countAround(me, true);
            lit.set(me, around == 3 || (around == 2 && lit[me]));
        });
    }
    EXPECT_EQ(cells.count([&](Agent cell) { return lit[cell]; }), 5U);
    for (const Coord cell : glider) EXPECT_TRUE(lit[cells.in(cell + Coord{1, 1})[0]]);
}

}  // namespace
}  // namespace orrery
