#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <orrery/engine/simd.h>

#include "support/sandbox.h"

namespace orrery {
namespace {

struct RandomSky : Sandbox {
    explicit RandomSky(int seed) : Sandbox(seed) {
        for (int left = random.pick(std::vector{1, 10, 400}); left > 0; --left) add();
    }

    /// Anywhere, or on a lattice across the corner, where distances tie.
    void add() {
        const Vec2 tied{random.between(-2, 2) * 0.5, random.between(-2, 2) * 0.5};
        const Agent bird = swarms ? birds.add(tied) : birds.add();
        heading[bird] = {random.unit(), random.unit()};
        age[bird] = random.between(0, 9);
    }

    void change() {
        const Agent bird = birds.pick(random);
        const std::uint64_t choice = random.below(8);
        if (choice == 0) add();
        if (choice == 1) birds.clone(bird);
        if (choice == 2 && birds.count() > 1) birds.remove(bird);
        if (choice == 3) birds.moveTo(bird, sky.randomPlace(random));
        if (choice >= 2) birds.moveBy(bird, Vec2{random.normal(), random.normal()} * 0.4);
    }

    void expectNeighbours(Agent asker, double radius) const {
        const Neighbours found = birds.neighbours(asker, radius);
        std::vector<Id> expected;
        std::size_t close = 0;
        std::int64_t closeAges = 0;
        Vec2 offsets;
        Vec2 closeOffsets;
        Vec2 headings;
        double least = HUGE_VAL;
        for (const Agent other : birds) {
            const Vec2 offset = sky.offset(birds.position(asker), birds.position(other));
            if (other == asker || offset.lengthSquared() > radius * radius) continue;
            expected.push_back(birds.id(other));
            offsets += offset;
            headings += heading[other];
            least = std::min(least, offset.length());
            if (offset.lengthSquared() > 1) continue;
            ++close;
            closeAges += age[other];
            closeOffsets += offset;
        }
        std::vector<Id> ids;
        for (const ConstNearby other : found) {
            ids.push_back(birds.id(other));
            ASSERT_EQ(other.offset, sky.offset(birds.position(asker), birds.position(other)));
        }
        std::ranges::sort(ids);
        ASSERT_EQ(ids, expected);
        EXPECT_EQ(birds.near(birds.position(asker), radius).size(), found.size() + 1);
        EXPECT_EQ(found.count(1), close);
        EXPECT_EQ(found.sum(age, 1), closeAges);
        EXPECT_LT((found.sumOffsets() - offsets).length() + (found.sumOffsets(1) - closeOffsets).length() +
                      (found.sum(heading) - headings).length(),
                  1e-6);
        const Nearby nearest = birds.nearest(asker, radius);
        EXPECT_EQ(nearest ? nearest.offset.length() : HUGE_VAL, least);
    }

    Random& random = model.random();
    std::vector<int> sides{1, 2, 7, 33, 20'000};
    Plane sky{model, random.pick(sides), random.pick(sides), random.chance(0.5) ? Edges::Wrap : Edges::Wall,
              random.pick(std::vector{0.0, 0.3, 2.0, 1e9})};
    bool swarms = random.chance(0.4);
    PlaneAgents birds{sky, "birds"};
    Property<Vec2> heading{birds, "heading"};
    Property<int> age{birds, "age"};
};

TEST(Plane, QueriesEqualBruteForceWhileAgentsChange) {
    for (int seed = 1; seed <= 120; ++seed) {
        SCOPED_TRACE(seed);
        limitSimd(simdLevels()[seed % simdLevels().size()]);
        RandomSky test(seed);
        const std::vector<double> radii{0, 0.5, 1, 2.3, test.sky.width() * 0.49, test.sky.height() * 0.6, HUGE_VAL};
        for (int tick = 0; tick < 2; ++tick) {
            test.tick([&] {
                for (int i = 0; i < 10; ++i) {
                    for (int changes = 0; changes < 8; ++changes) test.change();
                    if (i == 8)
                        test.birds.simultaneously([&](Turn& me) { test.birds.moveBy(me, {3, me.random().unit()}); });
                    test.expectNeighbours(test.birds.pick(test.random), test.random.pick(radii));
                }
            });
        }
    }
    limitSimd(simdLevels().back());
}

TEST(Plane, PlacesStayInsideAndTheShortestWayCrossesTheSeam) {
    Sandbox sandbox;
    EXPECT_THROW(Plane(sandbox.model, 10, 10, Edges::Wrap, -1), std::invalid_argument);
    const Plane torus(sandbox.model, 10, 10, Edges::Wrap, 1);
    PlaneAgents birds(torus, "birds");
    const Agent bird = birds.add({10, -1e-17});
    EXPECT_EQ(birds.position(bird), Vec2{});
    EXPECT_NEAR(torus.offset({9.9, 0}, {0.1, 0}).x, 0.2, 1e-12);
    EXPECT_EQ(torus.distance({9, 8}, {2, 2}), 5);
    EXPECT_THROW(birds.moveBy(bird, {std::nan(""), 0}), std::invalid_argument);
    EXPECT_TRUE(birds.near({}, std::nan("")).empty() && birds.near({}, -1).empty() && !birds.nearest(bird));
    EXPECT_EQ(birds.nearest(Vec2{9, 0}).offset, (Vec2{1, 0}));
    EXPECT_LT(Plane(sandbox.model, 10, 10, Edges::Wall, 1).confine({12, 0}).x, 10);

    Agents dogs(sandbox.model, "dogs");
    const Property<int> bark(dogs, "bark");
    EXPECT_THROW(static_cast<void>(birds.near({}, 1).sum(bark)), std::logic_error);
}

TEST(Plane, ATieForNearestIsFair) {
    Sandbox sandbox;
    const Plane plane(sandbox.model, 10, 10, Edges::Wall, 1);
    PlaneAgents birds(plane, "birds");
    for (const double x : {5, 4, 6}) birds.add({x, 5});
    double lean = 0;
    for (int i = 0; i < 2000; ++i) sandbox.tick([&] { lean += birds.nearest(birds.find(1)).offset.x; });
    EXPECT_NEAR(lean, 0, 160);
}

TEST(Plane, OneHistoryOnAnyThreadCount) {
    const auto digestOn = [](int threads) {
        Sandbox sandbox(3, threads);
        const Plane plane(sandbox.model, 100, 60, Edges::Wrap, 2);
        PlaneAgents birds(plane, "birds");
        for (int i = 0; i < 4000; ++i) birds.add();
        const auto gather = [&](Turn& me) { birds.moveBy(me, birds.neighbours(me, 2).sumOffsets() * 0.1); };
        for (int i = 0; i < 2; ++i) sandbox.tick([&] { birds.simultaneously(gather); });
        return sandbox.simulation.digest();
    };
    EXPECT_EQ(digestOn(3), digestOn(1));
}

TEST(CellField, SharesWithItsNeighboursAndDecays) {
    Sandbox sandbox;
    const Grid grid(sandbox.model, 5, 4, Edges::Wrap);
    CellField<double> heat(grid, "heat");
    heat[Coord{0, 0}] = 16;
    heat.diffuse(0.5);
    heat.decay(0.25);
    EXPECT_EQ(heat.at(Coord{0, 0}), 6);
    EXPECT_EQ(heat.at(Coord{-1, -1}), 0.75);
    EXPECT_EQ(heat.at(Vec2{2.5, 0}), 0);
    heat.diffuse(1, vonNeumann());
    heat[Vec2{2.5, 0}] *= 4;
    EXPECT_EQ(heat.at(Coord{2, 0}), 0.75);
    EXPECT_THROW(heat.diffuse(1.5), std::invalid_argument);
    EXPECT_THROW(heat.diffuse(0.5, moore(2)), std::invalid_argument);

    CellField<std::uint8_t> grass(grid, "grass");
    std::ranges::fill(grass.cells(), 200);
    const Field& seen = *sandbox.simulation.find<Field>("grass");
    std::vector<double> values(2);
    seen.read(18, values);
    EXPECT_EQ(grass.total() + seen.ceiling() + values[1], 4400);
}

TEST(CellField, TakesDepositsAndUpdatesAtOnce) {
    Sandbox sandbox;
    const Plane plane(sandbox.model, 3, 1, Edges::Wrap, 1);
    PlaneAgents ants(plane, "ants");
    Property<int> load(ants, "load");
    CellField<int> trail(plane, "trail");
    for (const double x : {0.2, 0.9, 2.5}) load[ants.add({x, 0.5})] = 10;
    ants.remove(ants.add({1, 0}));
    load[ants.add({1, 0})] = -5;
    EXPECT_EQ(std::pair(load.min(), load.max()), std::pair(-5, 10));
    ants.remove(ants.find(5));
    EXPECT_EQ(load.min(), 10);
    trail.deposit(ants, 1);
    trail.deposit(ants, load);
    EXPECT_THAT(trail.values(), testing::ElementsAre(22, 0, 11));

    trail.update([&](Coord cell, Random&) { return trail.at(cell + Coord{-1, 0}); });
    EXPECT_THAT(trail.values(), testing::ElementsAre(11, 22, 0));
    EXPECT_THROW(trail.update([&](Coord cell, Random&) { return ++trail[cell]; }), std::logic_error);
    EXPECT_THAT(trail.values(), testing::ElementsAre(11, 22, 0));

    trail.update([](Coord, Random& random) { return random.below(1'000'000); });
    EXPECT_NE(trail.values()[0], trail.values()[1]);
}

TEST(CellField, DiffusionKeepsTheTotalOnAnyThreadsAndInstructionSet) {
    for (const auto& [width, height] : {std::pair(1, 1), {2, 3}, {37, 1}, {500, 300}}) {
        for (const Edges edges : {Edges::Wall, Edges::Wrap}) {
            const auto digestOn = [&](int threads, SimdLevel level) {
                limitSimd(level);
                Sandbox sandbox(1, threads);
                const Grid grid(sandbox.model, width, height, edges);
                CellField<float> scent(grid, "scent");
                for (float& value : scent.cells().first(width))
                    value = static_cast<float>(sandbox.model.random().unit());
                const double total = scent.total();
                scent.diffuse(0.7);
                scent.diffuse(0.9, vonNeumann());
                EXPECT_NEAR(scent.total() / total, 1, 1e-6);
                return sandbox.simulation.digest();
            };
            const std::uint64_t plain = digestOn(1, SimdLevel::Baseline);
            EXPECT_EQ(digestOn(3, simdLevels().back()), plain);
        }
    }
}

}  // namespace
}  // namespace orrery
