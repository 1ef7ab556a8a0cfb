#include <gmock/gmock.h>

#include <cmath>

#include <orrery/run/run.h>
#include <orrery/space/bounds.h>

#include "run/history.h"
#include "run/report/picture.h"
#include "run/wording.h"
#include "support/scratch.h"

namespace orrery {
namespace {

using Report = scratch::InScratchFolder;

Colour colourAt(const Picture& picture, double fromLeft, double fromTop) {
    const auto x = static_cast<std::size_t>(fromLeft * picture.width);
    const auto y = static_cast<std::size_t>(fromTop * picture.height);
    const std::uint8_t* pixel = &picture.pixels.at(3 * ((y * picture.width) + x));
    return (pixel[0] << 16) | (pixel[1] << 8) | pixel[2];
}

/// One stone of group 0 in the north-west corner, and one of group 1 in the south-east.
template <class Coordinate>
void placeStones(Simulation& simulation, Bounds bounds, Coordinate withinCell) {
    simulation.add<Area>(bounds);
    auto& stones = simulation.add<Table>("stone", RowOrder::ById);
    const auto x = stones.addColumn<Coordinate>("x");
    const auto y = stones.addColumn<Coordinate>("y");
    const auto group = stones.addColumn<std::uint8_t>("group");
    stones.add(simulation.takeIds());
    stones.add(simulation.takeIds());
    x[0] = y[1] = withinCell;
    y[0] = static_cast<Coordinate>(bounds.height - 1 + withinCell);
    x[1] = static_cast<Coordinate>(bounds.width - 1 + withinCell);
    group[1] = 1;
}

template <class Coordinate>
void expectNorthUp(Coordinate withinCell) {
    Simulation simulation;
    placeStones(simulation, {.width = 10, .height = 5}, withinCell);
    const Picture picture = drawWorld(simulation).value();
    EXPECT_EQ(picture.width, 2 * picture.height);
    EXPECT_EQ(colourAt(picture, 0.05, 0.1), kindColour(0));
    EXPECT_EQ(colourAt(picture, 0.95, 0.9), kindColour(1));
    EXPECT_EQ(colourAt(picture, 0.05, 0.9), colourAt(picture, 0.5, 0.5));
}

}  // namespace

TEST(Picture, HasNorthUpForAnyTypeOfCoordinate) {
    expectNorthUp<std::int16_t>(0);
    expectNorthUp(0.5F);
}

TEST(Picture, IsBoundedForAHugeOrThinWorld) {
    Simulation simulation;
    EXPECT_FALSE(drawWorld(simulation));
    placeStones(simulation, {.width = Bounds::kMaxSide, .height = 1}, 0.5);
    const Picture picture = drawWorld(simulation).value();
    EXPECT_LE(picture.width, Picture::kMaxSide);
    EXPECT_GT(picture.height, 0);
    EXPECT_TRUE(picture.shrunk);
    EXPECT_EQ(colourAt(drawWorld(simulation, 10).value(), 0.05, 0.5), kindColour(0));
    EXPECT_EQ(picture.png().substr(1, 3), "PNG");
}

TEST(History, StaysSmallAndKeepsASpike) {
    const std::vector<Series> series{{Role::Measure, nullptr, "level", {}}};
    History history(series);
    for (Tick tick = 0; tick < 10000; ++tick) history.add(tick, std::vector<Number>{tick == 7777 ? 50.0 : 1.0});
    EXPECT_LE(history.points().size(), History::kMaxPoints);
    Spread all;
    for (const History::Point& point : history.points()) all.merge(point.values[0]);
    EXPECT_EQ(all.count, 10000);
    EXPECT_EQ(all.high, 50);
    EXPECT_EQ(history.points().back().tick.high, 9999);
}

TEST_F(Report, PlotsOnlyWhatAModelHas) {
    const BuildModel build = [](Simulation& simulation, Parameters&) {
        placeStones(simulation, {.width = 4, .height = 4}, 0);
        simulation.addMeasure("unknown", [] { return std::nan(""); });
    };
    run(loaderOf("stones", build)({}), {.out = "out"});
    const std::string page = scratch::contentsOf("out/report.html");
    const std::string text = page.substr(page.find("</figure>"));
    EXPECT_THAT(page, testing::HasSubstr("The final world"));
    EXPECT_THAT(text, testing::HasSubstr("<h2>unknown"));
    EXPECT_THAT(text, testing::Not(testing::ContainsRegex("nergy|Births|Populations|nan|inf")));
    EXPECT_EQ(scratch::linesOf("out/stats.csv").at(0), "tick,stone.count,stone.births,stone.deaths,unknown");
}

TEST(Wording, ReadsWell) {
    EXPECT_EQ(grouped(1234567), "1,234,567");
    EXPECT_EQ(compact(999.7), "1k");
    EXPECT_EQ(compact(-45600), "-45.6k");
    EXPECT_EQ(compact(0.25), "0.25");
    EXPECT_EQ(timeSpan(200), "3 min 20 s");
    EXPECT_EQ(timeSpan(7500), "2 h 05 min");
}

}  // namespace orrery
