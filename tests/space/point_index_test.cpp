#include <orrery/space/point_index.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include <orrery/engine/simd.h>

namespace orrery {
namespace {

constexpr Draws kTieDraws(1, 2, Purpose("ties"));

Neighbour<float> nearestTo(const PointIndex::Asker& asker, float radius, const PointIndex& index) {
    Neighbour<float> found{};
    index.findNearest({1, &asker.x, &asker.y, &asker.id, &radius, asker.row}, kTieDraws, &found);
    return found;
}

struct Scatter {
    using Found = std::vector<std::tuple<Id, float, float>>;

    /// Evenly spread, in a swarm across the seam, or on a lattice where distances tie; a tenth are gaps.
    Scatter(Bounds area, Row count, Random& random) : bounds(area), index(area) {
        const std::uint64_t layout = random.below(3);
        const auto coordinate = [&](std::uint32_t extent) {
            if (layout == 0) return static_cast<float>(random.uniform(0, extent));
            return static_cast<float>(layout == 1 ? random.uniform(-2, 2) : static_cast<double>(random.below(5)));
        };
        for (Row row = 0; row < count; ++row) {
            ids.push_back(random.chance(0.1) ? kNoId : row + 1);
            x.push_back(bounds.confineX(coordinate(bounds.width)));
            y.push_back(bounds.confineY(coordinate(bounds.height)));
        }
        index.build(ids, x.data(), y.data(), Workers(1));
    }

    void expectBruteForce(const PointIndex::Asker& asker, float radius) const {
        Found expected;
        std::tuple<float, std::uint64_t, Id> nearest{std::numeric_limits<float>::max(), 0, kNoId};
        std::pair picked{std::numeric_limits<std::uint64_t>::max(), kNoRow};
        for (Row row = 0; row < ids.size(); ++row) {
            const Neighbour<float> other{
                ids[row], row, displacement(asker.x, x[row], static_cast<float>(bounds.width), bounds.edges),
                displacement(asker.y, y[row], static_cast<float>(bounds.height), bounds.edges)};
            if (other.id == kNoId || row == asker.row || other.distanceSquared() > radius * radius) continue;
            expected.emplace_back(other.id, other.dx, other.dy);
            nearest = std::min(nearest, {other.distanceSquared(), kTieDraws.rank(asker.id, other.id), other.id});
            picked = std::min(picked, {kTieDraws.rank(asker.id, other.id), row});
        }
        Found found;
        index.forEachWithin(asker, radius, [&](const Neighbour<float>& other) {
            EXPECT_EQ(ids[other.row], other.id);
            found.emplace_back(other.id, other.dx, other.dy);
        });
        std::ranges::sort(found);
        EXPECT_EQ(found, expected);
        EXPECT_EQ(nearestTo(asker, radius, index).id, std::get<2>(nearest));
        EXPECT_EQ(index.pickByLot(asker, radius, kTieDraws), picked.second);
    }

    Bounds bounds;
    std::vector<Id> ids;
    std::vector<float> x;
    std::vector<float> y;
    PointIndex index;
};

TEST(PointIndex, EqualsBruteForceAtEverySimdLevel) {
    Random random(5);
    const std::vector<std::uint32_t> sides{1, 2, 7, 33, 100, 16000};
    for (std::size_t trial = 0; trial < 160; ++trial) {
        limitSimd(simdLevels()[trial / 2 % simdLevels().size()]);
        const Bounds bounds{sides[random.below(6)], sides[random.below(6)], trial % 2 == 0 ? Edges::Wrap : Edges::Wall};
        const auto count = static_cast<Row>(1 + random.below(trial % 3 == 0 ? 20 : 2500));
        const Scatter scatter(bounds, count, random);
        for (const double radius : {0.0, 0.3, 1.0, 5.0, bounds.width * 0.49, bounds.height * 0.6, HUGE_VAL}) {
            const auto row = static_cast<Row>(random.below(count));
            const PointIndex::Asker stranger{bounds.confineX(static_cast<float>(random.uniform(0, bounds.width))),
                                             bounds.confineY(static_cast<float>(random.uniform(0, bounds.height)))};
            const PointIndex::Asker member{scatter.x[row], scatter.y[row], row + 1, row};
            scatter.expectBruteForce(random.chance(0.3) ? stranger : member, static_cast<float>(radius));
        }
    }
    limitSimd(simdLevels().back());
}

TEST(PointIndex, AnswersManyAskersAsItDoesEach) {
    Random random(6);
    for (int trial = 0; trial < 6; ++trial) {
        const Scatter scatter({40, 30}, 700, random);
        std::vector<float> radii(scatter.ids.size());
        for (float& radius : radii) radius = static_cast<float>(random.uniform(0, 3));
        const PointIndex::Askers askers{radii.size(),       scatter.x.data(), scatter.y.data(),
                                        scatter.ids.data(), radii.data(),     0};
        std::vector<Neighbour<float>> found(askers.size);
        scatter.index.findNearest(askers, kTieDraws, found.data());
        for (std::size_t i = 0; i < askers.size; ++i)
            ASSERT_EQ(found[i].id, nearestTo(askers[i], radii[i], scatter.index).id);
    }
}

TEST(PointIndex, KeepsItsOwnPositionsAndFindsNothingForABadRadius) {
    PointIndex index({10, 10});
    EXPECT_EQ(nearestTo({1, 1}, 5, index).id, kNoId);
    const std::vector<Id> ids{7, kNoId};
    std::vector<float> x{0.25, 9.75};
    index.build(ids, x.data(), x.data(), Workers(1));
    x[0] = 5;
    EXPECT_EQ(index.size(), 1U);
    EXPECT_EQ(nearestTo({9.75, 0.25}, 1, index).dx, 0.5);
    for (const float radius : {-1.0F, std::numeric_limits<float>::quiet_NaN()}) {
        EXPECT_EQ(nearestTo({0, 0}, radius, index).id, kNoId);
        EXPECT_EQ(index.pickByLot({0, 0}, radius, kTieDraws), kNoRow);
    }
}

}  // namespace
}  // namespace orrery
