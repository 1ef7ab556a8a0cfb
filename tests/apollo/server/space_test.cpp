#include <cmath>
#include <numbers>
#include <random>

#include <orrery/engine/simulation.h>
#include <orrery/space/bounds.h>

#include "apollo/server/game.h"

namespace apollo::bw::heroes {
namespace {

class CellSpaceTest : public GameTest {
protected:
    void openOnTorus(std::uint32_t width, std::uint32_t height) {
        const auto world = std::make_shared<orrery::Simulation>();
        world->add<orrery::Area>(orrery::Bounds{width, height});
        open({.world = world});
    }

    /// Moves, adds and removes between searches. `side` is that of the torus, or infinite.
    void searchAgainstBruteForce(float spread, Vector3 side) {
        std::mt19937 random(5);
        const auto anywhere = [&] {
            std::uniform_real_distribution<float> any(-spread, spread);
            return Vector3{any(random), any(random) / 10, any(random)};
        };
        const auto gap = [](float way, float extent) { return std::min(std::abs(way), extent - std::abs(way)); };
        std::vector<CellEntity*> rocks;
        while (rocks.size() < 100) rocks.push_back(&rockAt(anywhere()));
        for (int round = 0; round < 600; ++round) {
            rocks[random() % rocks.size()]->setPosition(anywhere());
            if (round % 3 == 0) std::exchange(rocks[random() % rocks.size()], &rockAt(anywhere()))->destroy();
            if (round % 50 == 0) tick();
            const CellEntity& asker = *rocks[random() % rocks.size()];
            const float range = std::abs(anywhere().x);
            std::vector<EntityId> expected;
            for (const CellEntity* rock : rocks) {
                const Vector3 way = rock->position() - asker.position();
                if (rock != &asker && Vector3{gap(way.x, side.x), way.y, gap(way.z, side.z)}.length() <= range) {
                    expected.push_back(rock->id());
                }
            }
            std::ranges::sort(expected);
            std::vector<EntityId> found;
            for (const EntityView& each : asker.entitiesInRange(range)) found.push_back(each.id());
            ASSERT_EQ(found, expected) << "round " << round;
        }
    }
};

TEST_F(CellSpaceTest, SearchesMatchBruteForceAtAnyScale) {
    for (const float spread : {0.01F, 30.0F, 9e5F}) {
        open();
        searchAgainstBruteForce(spread, {INFINITY, 0, INFINITY});
    }
    openOnTorus(50, 17);
    searchAgainstBruteForce(30, {50, 0, 17});
}

TEST_F(CellSpaceTest, ASearchTakesATypeAndACentreAndViewsReadTheEntity) {
    HeroCell& me = heroAt({});
    HeroCell& other = heroAt({0, 3, 4});
    other.setDirection({0, 0, 2});
    rockAt({});
    rockAt({100, 0, 0});
    const std::vector<EntityView> heroes = me.entitiesInRange(5, "Hero");
    ASSERT_EQ(heroes, std::vector{*server->view(other.id())});
    EXPECT_EQ(heroes[0].get<int>("health"), 100);
    EXPECT_EQ(heroes[0].direction().z, 2);
    EXPECT_EQ(heroes[0].cell(), other.mailbox());
    EXPECT_EQ(me.entitiesInRange(1, "", Vector3{100, 0, 0}).at(0).type().name, "Rock");
    EXPECT_EQ(me.entitiesInRange(INFINITY).size(), 3);
    EXPECT_TRUE(server->entitiesInRange(77, {}, 10).empty());
    EXPECT_REFUSED(me.entitiesInRange(NAN), Value, "range");
    other.destroy();
    EXPECT_FALSE(heroes[0].exists());
    EXPECT_REFUSED(heroes[0].position(), State, "has gone");
}

TEST_F(CellSpaceTest, ATrapIsASquareAndEveryEnterGetsOneLeave) {
    HeroCell& watcher = heroAt({});
    CellEntity& corner = rockAt({2, 50, 2});
    CellEntity& outside = rockAt({2.1, 0, 0});
    const ControllerId trap = watcher.addProximity(2, 9);
    watcher.addProximity(2, 8, 1);
    EXPECT_EQ(tick(2), Lines{"enter 2 9"});
    corner.destroy();
    outside.setPosition({1, 0, 0});
    EXPECT_EQ(tick(), (Lines{"leave 2", "enter 3 9", "enter 3 8"}));
    EXPECT_FALSE(outside.cancel(trap));
    EXPECT_TRUE(watcher.cancel(trap));
    watcher.teleport({}, {9, 0, 9}, {});
    EXPECT_EQ(tick(), Lines{"leave 3"});
}

TEST_F(CellSpaceTest, AnEnterCallbackMayDestroyNewcomersOrTheWatcher) {
    HeroCell& watcher = heroAt({});
    CellEntity& first = rockAt({});
    CellEntity& second = rockAt({});
    watcher.onEnter = [&](const EntityView&) { first.destroy() && second.destroy(); };
    watcher.addProximity(1);
    EXPECT_EQ(tick(3), (Lines{"enter 2 0", "leave 2"}));
    rockAt({});
    rockAt({});
    watcher.onEnter = [&](const EntityView&) { watcher.destroy(); };
    EXPECT_EQ(tick(3), Lines{"enter 4 0"});
}

TEST_F(CellSpaceTest, MovesToAPointAtItsSpeed) {
    HeroCell& walker = heroAt({0, 1, 0});
    walker.moveToPoint({0, 0, -50}, 1);
    walker.moveToPoint({3, 9, 0}, 3, {.userArg = 4});
    EXPECT_EQ(tick(9), Lines());
    EXPECT_NEAR(walker.position().x, 2.7, 1e-5);
    EXPECT_FLOAT_EQ(walker.direction().z, std::numbers::pi_v<float> / 2);
    EXPECT_EQ(tick(), Lines{"onMove 4"});
    EXPECT_EQ(walker.position(), (Vector3{3, 1, 0}));
    EXPECT_EQ(walker.steps, 9);

    walker.moveToPoint({3, 5, -3}, 100, {.faceMovement = false, .moveVertically = true});
    tick();
    EXPECT_EQ(walker.position(), (Vector3{3, 5, -3}));
    EXPECT_GT(walker.direction().z, 0);
    EXPECT_REFUSED(walker.moveToPoint({}, 0), Value, "speed");
}

TEST_F(CellSpaceTest, FollowsAnEntityUntilItIsNearOrGone) {
    HeroCell& walker = heroAt({});
    CellEntity& target = rockAt({0, 0, 50});
    walker.moveToEntity(target.id(), 10, {.range = 2});
    tick(2);
    target.setPosition({0, 0, 5});
    EXPECT_EQ(tick(), Lines{"onMove 0"});
    EXPECT_EQ(walker.position(), (Vector3{0, 0, 3}));
    walker.moveToEntity(target.id(), 1);
    target.destroy();
    EXPECT_EQ(tick(2), Lines{"onMoveFailure"});
}

TEST_F(CellSpaceTest, CancelStopsTimersAndMovementsWithNoCallback) {
    HeroCell& walker = heroAt({});
    const TimerId timer = walker.addTimer(0.1);
    const ControllerId movement = walker.moveToPoint({1, 0, 0}, 100);
    EXPECT_NE(timer, movement);
    EXPECT_TRUE(walker.cancel(timer));
    EXPECT_TRUE(walker.cancel(movement));
    EXPECT_FALSE(walker.cancel(movement));
    EXPECT_FALSE(walker.cancel(0));
    walker.moveToPoint({1, 0, 0}, 100);
    EXPECT_TRUE(walker.cancelMovement());
    walker.moveToPoint({1, 0, 0}, 100);
    walker.teleport({}, {}, {});
    EXPECT_EQ(tick(3), Lines());
    EXPECT_EQ(walker.position(), Vector3());
}

TEST_F(CellSpaceTest, AWorldThatWrapsIsCrossedTheShortWay) {
    openOnTorus(10, 10);
    HeroCell& walker = heroAt({-0.5, 0, 25});
    EXPECT_EQ(walker.position(), (Vector3{9.5, 0, 5}));
    EXPECT_EQ(walker.wayTo({0.25, 1, 5}), (Vector3{0.75, 1, 0}));
    rockAt({0.25, 0, 5});
    walker.addProximity(0.75);
    EXPECT_EQ(tick(), Lines{"enter 2 0"});
    walker.moveToPoint({0.5, 0, 5}, 5);
    EXPECT_EQ(tick(2), Lines{"onMove 0"});
}

}  // namespace
}  // namespace apollo::bw::heroes
