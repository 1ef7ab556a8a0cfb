#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include <orrery/modelling.h>

#include "serve/viewer/camera.h"
#include "serve/viewer/charts.h"

namespace orrery::viewer {
namespace {

template <class T>
std::vector<T> arrayIn(const Frame& frame, const Json& pointer) {
    const std::string bytes = frame.bytes();
    std::vector<T> values(pointer[1].get<std::size_t>());
    const std::size_t body = 4 + static_cast<std::uint8_t>(bytes[0]);  // The head is empty.
    std::copy_n(&bytes[body + pointer[0].get<std::size_t>()], values.size() * sizeof(T),
                reinterpret_cast<char*>(values.data()));
    return values;
}

class Pictures : public testing::Test {
protected:
    static constexpr Bounds kBounds{1000, 600};

    void scatter(Row count) {
        for (Row i = 0; i < count; ++i) {
            const Row row = table.add(simulation->takeIds());
            xs[row] = random.uniform(0, kBounds.width);
            ys[row] = random.uniform(0, kBounds.height);
            moods[row] = static_cast<std::uint8_t>(i % 3);
            if (i % 10 == 0) table.remove(row);
        }
        atlas.survey(*simulation);
        families.start(simulation);
    }

    Json shoot(const View& view) { return Camera().shoot(view, atlas, families, frame); }

    Random random{1};
    std::shared_ptr<Simulation> simulation = std::make_shared<Simulation>();
    Area& area = simulation->add<Area>(kBounds);
    Table& table = simulation->add<Table>("midge", RowOrder::Any);
    Column<double> xs = table.addColumn<double>("x");
    Column<double> ys = table.addColumn<double>("y");
    Column<std::uint8_t> moods = table.addColumn<std::uint8_t>("mood");
    Atlas atlas;
    Families families;
    Frame frame;
};

TEST_F(Pictures, HoldWhoeverIsInViewAndNobodyElse) {
    scatter(3000);
    for (int round = 0; round < 20; ++round) {
        const double west = random.uniform(-50, 900);
        const double south = random.uniform(-50, 500);
        const Box asked{west, south, west + random.uniform(60, 900), south + random.uniform(60, 900)};
        const Json picture = shoot({.box = asked});
        const auto box = picture["box"].get<std::array<double, 4>>();
        EXPECT_NEAR(box[0], std::max(asked.west, 0.0), 3);
        EXPECT_NEAR(box[3], std::min<double>(asked.north, kBounds.height), 3);

        const Json& kind = picture["kinds"][0];
        const auto ids = arrayIn<std::uint32_t>(frame, kind["ids"]);
        const auto places = arrayIn<std::uint16_t>(frame, kind["places"]);
        const auto shades = arrayIn<std::uint8_t>(frame, kind["shades"]);
        std::size_t next = 0;
        for (Row row = 0; row < table.rows(); ++row) {
            if (!table.alive(row) || xs[row] < box[0] || ys[row] < box[1] || xs[row] >= box[2] || ys[row] >= box[3])
                continue;
            ASSERT_EQ(ids.at(next), table.ids()[row]);
            ASSERT_NEAR(std::lerp(box[1], box[3], places[(2 * next) + 1] / 65535.0), ys[row], 0.01);
            ASSERT_EQ(shades.at(next++), moods[row]);
        }
        EXPECT_EQ(next, ids.size());
    }
    EXPECT_TRUE(shoot({.box = Box{-9, -9, -1, -1}}).is_null());
    EXPECT_TRUE(shoot({.map = 1}).is_null());
}

TEST_F(Pictures, ShowDensitiesOfACrowd) {
    scatter(2 * Camera::kMaxActors);
    const Json kind = shoot({.colour = "kind"})["kinds"][0];
    EXPECT_EQ(kind["total"], table.count());
    EXPECT_FALSE(kind.contains("ids"));
    EXPECT_LT(frame.bytes().size(), Camera::kMaxTiles + 100);
}

TEST_F(Pictures, ScaleColoursToTheValuesAndSurviveThoseThatAreNotFinite) {
    scatter(500);
    xs[1] = std::nan("");
    ys[2] = HUGE_VAL;
    const Json legend = shoot({.colour = "column:y"})["legend"];
    EXPECT_EQ(legend["low"], 0);
    EXPECT_EQ(legend["high"], 600);
    moods[3] = 200;
    EXPECT_EQ(shoot({.colour = "column:mood"})["legend"]["scheme"], "range");
}

TEST_F(Pictures, TellColumnsFromKindsAndFamiliesOfTheSameName) {
    table.addColumn<float>("kind");
    table.addColumn<float>("family");
    scatter(50);
    for (const std::string name : {"kind", "family"}) {
        EXPECT_EQ(shoot({.colour = name})["legend"]["scheme"], name);
        const Json legend = shoot({.colour = "column:" + name})["legend"];
        EXPECT_EQ(legend["scheme"], "range");
        EXPECT_EQ(legend["name"], name);
    }
}

TEST_F(Pictures, HaveAFieldsFirstLineInTheSouth) {
    auto& field = simulation->add<CellValues>("heat", Bounds{4, 3}, ValueType::F32);
    auto* cells = reinterpret_cast<float*>(field.bytes().data());
    cells[1] = 4;
    cells[10] = 2;
    EXPECT_THAT(strengthsOf(field, Tiling({1, 0, 3, 3}, 100)), testing::ElementsAre(255, 0, 0, 0, 0, 127));
    EXPECT_THAT(strengthsOf(field, Tiling({0, 0, 4, 3}, 4)), testing::ElementsAre(63, 0, 0, 63));
}

TEST_F(Pictures, FamiliesMatchAPlainPedigreeAndForgetTheDead) {
    scatter(100);
    table.commit(simulation->workers());
    std::map<Id, std::pair<Id, Id>> parentAndFamily;
    for (const Id id : table.ids()) parentAndFamily[id] = {kNoId, id};
    for (int tick = 0; tick < 300; ++tick) {
        const Row living = table.rows();
        for (Row row = 0; row < living; ++row) {
            const Id parent = table.ids()[random.below(living)];
            const Id child = simulation->takeIds(10);
            table.add(child, {parent});
            parentAndFamily[child] = {parent, parentAndFamily.at(parent).second};
        }
        while (table.count() > living) table.remove(static_cast<Row>(random.below(table.rows())));
        table.commit(simulation->workers());
        families.tidy();
        for (const Id id : table.ids()) {
            ASSERT_EQ(std::pair(families.parentsOf(id).first, families.familyOf(id)), parentAndFamily.at(id));
        }
    }
    EXPECT_LT(families.size(), simulation->nextId() / 3);
}

TEST(ChartFeed, KeepsACopyInStepWithAHistoryThatMergesItsPoints) {
    const std::vector<Series> series{{Role::Measure, nullptr, "n", {}}};
    History history(series);
    ChartFeed feed;
    std::vector<double> copy;
    for (Tick tick = 0; tick < 3 * History::kMaxPoints; ++tick) {
        history.add(tick, std::vector<Number>{tick});
        if (tick % 37 != 0) continue;
        Frame frame;
        const Json news = feed.news(history, {}, frame);
        copy.resize(news["first"]);
        for (const double point : news["ticks"]) copy.push_back(point);
        ASSERT_TRUE(
            std::ranges::equal(copy, history.points(), {}, {}, [](const auto& point) { return point.tick.mean(); }));
        ASSERT_TRUE(feed.news(history, {}, frame).is_null());
    }
}

TEST(NetworkLayout, PutsNeighboursNearEachOtherAndAllInside) {
    Random random(1);
    for (const EdgeList& graph :
         {latticeGraph(15, 15, Edges::Wall), wattsStrogatz(300, 6, 0.02, random), ringGraph(200)}) {
        const NetworkLayout layout = layOut(graph);
        double length = 0;
        for (const Edge& edge : graph.edges) {
            const auto [from, to] = std::pair(layout.places[edge.from], layout.places[edge.to]);
            length += std::hypot(from.x - to.x, from.y - to.y) / static_cast<double>(graph.edges.size());
        }
        EXPECT_LT(length, 2.6) << "at random it would be over 7";
        for (const auto [x, y] : layout.places) ASSERT_TRUE(std::min(x, y) > 0 && std::max(x, y) < layout.side);
    }
    EXPECT_EQ(layOut({.nodes = 1}).places.size(), 1U);
    EXPECT_EQ(layOut(starGraph(12), layOut(starGraph(10))).places.size(), 12U);
}

}  // namespace
}  // namespace orrery::viewer
