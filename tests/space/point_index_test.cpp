#include <orrery/space/point_index.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <vector>

namespace orrery {
namespace {

constexpr Draws kTieDraws(1, 2, Purpose("ties"));

template <class Real>
struct Scatter {
    using Found = std::vector<std::tuple<Id, Real, Real>>;

    /// Evenly spread, in a swarm across the seam, or on a lattice where distances tie; a tenth are gaps.
    Scatter(Bounds area, Row count, Random& random) : bounds(area), index(area) {
        const std::uint64_t layout = random.below(3);
        const auto coordinate = [&](std::uint32_t extent) {
            if (layout == 0) return static_cast<Real>(random.uniform(0, extent));
            return static_cast<Real>(layout == 1 ? random.uniform(-2, 2) : static_cast<double>(random.below(5)));
        };
        for (Row row = 0; row < count; ++row) {
            table.add(row + 1);
            x[row] = bounds.confineX(coordinate(bounds.width));
            y[row] = bounds.confineY(coordinate(bounds.height));
            if (random.chance(0.1)) table.remove(row);
        }
        index.build(table, x, y, workers);
    }

    [[nodiscard]] std::vector<Neighbour<Real>> bruteForce(Real fromX, Real fromY, Real radius) const {
        std::vector<Neighbour<Real>> found;
        for (Row row = 0; row < table.rows(); ++row) {
            const Neighbour<Real> other{table.ids()[row], row,
                                        displacement(fromX, x[row], static_cast<Real>(bounds.width), bounds.edges),
                                        displacement(fromY, y[row], static_cast<Real>(bounds.height), bounds.edges)};
            if (table.alive(row) && other.distanceSquared() <= radius * radius) found.push_back(other);
        }
        return found;
    }

    [[nodiscard]] Found within(Real fromX, Real fromY, Real radius) const {
        Found found;
        index.forEachWithin(fromX, fromY, radius, [&](const Neighbour<Real>& other) {
            EXPECT_EQ(table.ids()[other.row], other.id);
            found.emplace_back(other.id, other.dx, other.dy);
        });
        return found;
    }

    void expectBruteForce(Row asker, Real radius) const {
        Found expected;
        std::tuple<Real, std::uint64_t, Id> best{std::numeric_limits<Real>::max(), 0, kNoId};
        for (const auto& other : bruteForce(x[asker], y[asker], radius)) {
            expected.emplace_back(other.id, other.dx, other.dy);
            if (other.id == asker + 1) continue;
            best = std::min(best, {other.distanceSquared(), kTieDraws.rank(asker + 1, other.id), other.id});
        }
        Found found = within(x[asker], y[asker], radius);
        std::ranges::sort(found);
        EXPECT_EQ(found, expected);
        const auto nearest = index.nearest(x[asker], y[asker], radius, asker + 1, kTieDraws);
        EXPECT_EQ(nearest ? nearest->id : kNoId, std::get<2>(best));
    }

    Bounds bounds;
    Workers workers{1};
    Table table{"points", RowOrder::Any};
    Column<Real> x = table.addColumn<Real>("x");
    Column<Real> y = table.addColumn<Real>("y");
    PointIndex<Real> index;
};

template <class Real>
class PointIndexTest : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(PointIndexTest, Reals, );

TYPED_TEST(PointIndexTest, EqualsBruteForce) {
    Random random(5);
    const std::vector<std::uint32_t> sides{1, 2, 7, 33, 100, 16000};
    for (int trial = 0; trial < 150; ++trial) {
        const Bounds bounds{sides[random.below(6)], sides[random.below(6)], trial % 2 == 0 ? Edges::Wrap : Edges::Wall};
        const auto count = static_cast<Row>(1 + random.below(trial % 3 == 0 ? 20 : 400));
        const Scatter<TypeParam> scatter(bounds, count, random);
        for (const double radius : {0.0, 0.3, 1.0, 5.0, bounds.width * 0.49, bounds.height * 0.6, HUGE_VAL}) {
            scatter.expectBruteForce(static_cast<Row>(random.below(count)), static_cast<TypeParam>(radius));
        }
    }
}

TYPED_TEST(PointIndexTest, VisitsInOneOrderWhateverTheRowOrder) {
    Random random(6);
    for (int trial = 0; trial < 12; ++trial) {
        Scatter<TypeParam> scatter({40, 30}, 300, random);
        const auto before = scatter.within(1, 1, 9);
        scatter.table.commit(scatter.workers);
        std::vector<Row> order(scatter.table.rows());
        std::iota(order.begin(), order.end(), 0);
        random.shuffle(order);
        scatter.table.reorder(order, scatter.workers);
        scatter.index.build(scatter.table, scatter.x, scatter.y, scatter.workers);
        EXPECT_EQ(scatter.within(1, 1, 9), before);
    }
}

TYPED_TEST(PointIndexTest, KeepsItsOwnPositionsAndFindsNothingForABadRadius) {
    PointIndex<TypeParam> index({10, 10});
    EXPECT_FALSE(index.nearest(1, 1, 5, kNoId, kTieDraws));
    const std::vector<Id> ids{7, kNoId};
    std::vector<TypeParam> x{0.25, 9.75};
    index.build(ids, x.data(), x.data(), Workers(1));
    x[0] = 5;
    EXPECT_EQ(index.size(), 1U);
    EXPECT_EQ(index.nearest(9.75, 0.25, 1, kNoId, kTieDraws).value_or(Neighbour<TypeParam>{}).dx, 0.5);
    EXPECT_FALSE(index.nearest(0, 0, -1, kNoId, kTieDraws));
    EXPECT_FALSE(index.nearest(0, 0, std::numeric_limits<TypeParam>::quiet_NaN(), kNoId, kTieDraws));
}

}  // namespace
}  // namespace orrery
