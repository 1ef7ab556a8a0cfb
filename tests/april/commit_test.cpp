// Claims: grazing, hunting and births.

#include <gmock/gmock.h>

#include <set>

#include "april/stage.h"

namespace april {
namespace {

using namespace builtin;

using Claims = Stage;

constexpr int kContests = 10000;

}  // namespace

TEST_F(Claims, GrazersAreServedAsIfOneByOneInAFairOrder) {
    orrery::Random random(1);
    for (int round = 0; round < 12; ++round) {
        // From sparse to crowded, with a byte to a word a cell, and with several bands of cells.
        open(
            round == 0 ? orrery::Bounds{.width = 700, .height = 100} : orrery::Bounds{.width = 1U + round, .height = 7},
            1ULL << 40, round);
        const Energy cap = std::array<Energy, 3>{40, 1000, 100000}[round % 3];
        orrery::EnergyField& grass = world->addField("grass", {.cap = cap});
        std::vector<Energy> stock(world->bounds().cells());
        for (orrery::Cell cell = 0; cell < stock.size(); ++cell) stock[cell] = grass.feed(cell, random.below(cap + 1));
        std::map<ID, Energy> bites;
        for (const Energy bite : {cap / 10, cap / 3, cap, Energy{0}}) {
            const ID id = kind({.actuators = {graze("grass", bite)}});
            bites[id] = bite;
            world->populate(id, round == 0 ? 800 : 25);
        }
        advance();

        std::vector<Actor*> queue = everyone();
        const orrery::Draws draws = world->simulation().draws(orrery::Purpose("graze"));
        std::ranges::sort(queue, {}, [&](const Actor* actor) { return draws.rank(actor->id()); });
        for (const Actor* actor : queue) {
            Energy& left = stock[world->bounds().cellAt(actor->x(), actor->y())];
            const Energy meal = std::min(left, bites[actor->kind()]);
            left -= meal;
            ASSERT_EQ(actor->energy(), meal);
        }
    }
}

TEST_F(Claims, TwoEqualsWinOneMealEquallyOften) {
    int olderWins = 0;
    open({}, 40);
    world->addField("grass", {.growth = 40, .cap = 40});
    world->populate(kind({.actuators = {graze("grass", 40)}}), 2);
    const std::vector<Actor*> rivals = everyone();
    for (int seed = 1; seed <= kContests; ++seed) {
        world->setSeed(seed);
        world->advance();
        const bool older = world->take(rivals[0], 40);
        ASSERT_NE(world->take(rivals[1], 40), older);
        olderWins += older ? 1 : 0;
    }
    EXPECT_NEAR(olderWins, kContests * 0.5, kContests * 0.015);
}

TEST_F(Claims, HuntsAreFairToHuntersAndPreyAndFollowTheChance) {
    constexpr std::uint32_t kCells = 2000;
    open({.width = kCells, .height = 1}, 1000000);
    const ID mouse = kind({.name = "mouse", .energy = 7});
    const std::array hunters{kind({.actuators = {hunt("mouse", 1)}}), kind({.actuators = {hunt("mouse", 1)}})};
    const ID owl = kind({.actuators = {hunt("vole", 0.25)}});
    const ID vole = kind({.name = "vole", .energy = 1});
    std::vector<std::array<Ref<Actor>, 6>> cells;
    for (std::uint32_t cell = 0; cell < kCells; ++cell) {
        const auto put = [&](ID id) { return spawnAt(id, static_cast<float>(cell), 0); };
        cells.push_back({put(hunters[0]), put(hunters[1]), put(mouse), put(owl), put(vole), put(vole)});
    }
    advance();
    int firstFed = 0;
    int olderCaught = 0;
    int youngerCaught = 0;
    for (const auto& [first, second, meal, bird, older, younger] : cells) {
        ASSERT_FALSE(meal->isAlive());
        ASSERT_EQ(first->energy() + second->energy(), 7);
        ASSERT_EQ(bird->energy() + older->energy() + younger->energy(), 2);
        firstFed += first->energy() == 7 ? 1 : 0;
        olderCaught += older->isAlive() ? 0 : 1;
        youngerCaught += younger->isAlive() ? 0 : 1;
    }
    EXPECT_NEAR(firstFed, 1000, 80);
    EXPECT_NEAR(olderCaught, 250, 55);
    EXPECT_NEAR(youngerCaught, 250, 55);
}

TEST_F(Claims, CannibalsSpareThemselvesAndTheDeadNeitherHuntNorDivide) {
    for (int seed = 1; seed <= 20; ++seed) {
        open({}, 100, seed);
        world->populate(kind({.name = "pike", .energy = 10, .actuators = {hunt("pike", 1), divide()}}), 2);
        advance();
        const std::vector<Actor*> left = everyone();
        ASSERT_EQ(left.size(), 2);
        EXPECT_EQ(left[0]->energy(), 10);
        EXPECT_EQ(left[1]->generation(), 1);
    }
    open({});
    world->populate(kind({.name = "pike", .actuators = {hunt("pike", 1)}}), 1);
    advance();
    EXPECT_EQ(world->actorCount(), 1);
}

TEST_F(Claims, ChildrenAreNumberedByRowOfCellsThenParent) {
    const ID one = kind({.energy = 10, .actuators = {divide()}});
    const ID other = kind({.energy = 10, .actuators = {divide(), divide()}});
    static_cast<void>(spawnAt(one, 1, 8.1));
    world->feed(spawnAt(other, 2, 3.9), 15);
    static_cast<void>(spawnAt(one, 3, 3.1));
    world->take(spawnAt(one, 4, 0), 1);
    advance();
    std::vector<float> places;
    for (const Actor* actor : everyone()) places.push_back(actor->x());
    EXPECT_THAT(places, testing::ElementsAre(1, 2, 3, 4, 2, 2, 3, 1));
}

TEST_F(Claims, MatesInReachPayHalfAndMixTheirGenes) {
    KindSpec spec{.energy = 7, .sensors = {energy(1)}, .brains = {network({9})}, .actuators = {move(0, 0), mate(1)}};
    for (const bool withObjects : {false, true}) {
        open({.width = 10, .height = 10});
        if (withObjects) spec.reflexes = {scripted<Reflex>(nullptr)};
        const ID id = kind(spec);
        const Ref<Actor> first = spawnAt(id, 9.7, 1);
        const Ref<Actor> second = spawnAt(id, 0.3, 1);
        const Ref<Actor> far = spawnAt(id, 1.4, 1);
        static_cast<void>(spawnAt(id, 5, 5));
        world->take(spawnAt(id, 5, 5), 5);
        advance();
        ASSERT_EQ(world->actorCount(), 6);
        EXPECT_EQ((std::set{first->energy(), second->energy()}), (std::set<Energy>{3, 4}));
        EXPECT_EQ(far->energy(), 7);
        const std::span<const double> genes = everyone().back()->dna().genes();
        int fromFirst = 0;
        for (std::size_t i = 0; i < genes.size(); ++i) {
            ASSERT_THAT(genes[i], testing::AnyOf(first->dna().genes()[i], second->dna().genes()[i]));
            fromFirst += genes[i] == first->dna().genes()[i] ? 1 : 0;
        }
        EXPECT_NEAR(fromFirst, 19, 12);
    }
}

TEST_F(Claims, InACrowdNobodyMatesTwice) {
    open({});
    world->populate(kind({.energy = 10, .actuators = {mate(2)}}), 200);
    advance();
    const std::vector<Actor*> all = everyone();
    const auto parents = std::ranges::count(all, 5, &Actor::energy);
    EXPECT_EQ(parents, 2 * (all.size() - 200));
    EXPECT_NEAR(parents, 100, 30);
}

}  // namespace april
