#include <orrery/space/motion.h>

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>

#include <orrery/engine/math.h>
#include <orrery/engine/random.h>

namespace orrery {

TEST(Motion, AgreesWithDoublesOnTinyOddAndOblongWorlds) {
    Random random(1);
    for (int round = 0; round < 4000; ++round) {
        const Bounds bounds{.width = 1 + static_cast<std::uint32_t>(random.below(9)),
                            .height = 1 + static_cast<std::uint32_t>(random.below(40)),
                            .edges = round % 2 == 0 ? Edges::Wrap : Edges::Wall};
        auto x = static_cast<float>(random.uniform(0, bounds.width - 1e-3));
        auto y = static_cast<float>(random.uniform(0, bounds.height - 1e-3));
        const auto degrees = static_cast<float>(random.uniform(-1000, 1000));
        const motion::Offset offset{.ahead = static_cast<float>(random.normal() * (round % 3 == 0 ? 30 : 1)),
                                    .left = 0.3F};
        float heading = 0;
        float east = 0;
        float north = 0;
        motion::turn(1, &heading, &degrees);
        motion::directions(1, &heading, &east, &north);
        ASSERT_LE(std::abs(heading), 180);
        ASSERT_NEAR(east, math::direction(degrees).x, 1e-6);
        ASSERT_NEAR(north, math::direction(degrees).y, 1e-6);

        const float dx = (east * offset.ahead) - (north * offset.left);
        const float dy = (north * offset.ahead) + (east * offset.left);
        float bearing = 0;
        motion::bearings(1, &heading, &dx, &dy, &bearing);
        ASSERT_NEAR(bearing, std::atan2(offset.left, offset.ahead) / std::numbers::pi, 1e-5);

        const std::array<double, 2> aim{double{x} + dx, double{y} + dy};
        Cell looked = 0;
        Cell reached = 0;
        motion::cellsAt(1, bounds, &x, &y, &east, &north, offset, &looked);
        motion::displace(1, bounds, &x, &y, &dx, &dy);
        motion::cellsAt(1, bounds, &x, &y, &reached);
        ASSERT_NEAR(x, bounds.confineX(aim[0]), 1e-4);
        ASSERT_NEAR(y, bounds.confineY(aim[1]), 1e-4);
        ASSERT_EQ(reached, bounds.cellAt(x, y));
        const bool inside = bounds.confineX(aim[0]) == aim[0] && bounds.confineY(aim[1]) == aim[1];
        ASSERT_EQ(looked, inside || bounds.edges == Edges::Wrap ? reached : bounds.cells());
    }
}

TEST(Motion, NeverEndsOnTheFarEdge) {
    for (const Edges edges : {Edges::Wrap, Edges::Wall}) {
        for (const float step : {10.0F, -1e-17F, -10.0F, 1e30F, NAN}) {
            std::array<float, 2> at{};
            motion::displace(1, {.width = 10, .height = 10, .edges = edges}, at.data(), &at[1], &step, &step);
            for (const double value :
                 {double{at[0]}, double{confine(step, 10.0F, edges)}, confine(double{step}, 10.0, edges)}) {
                EXPECT_TRUE(value >= 0 && value < 10) << step << " gave " << value;
            }
        }
    }
}

}  // namespace orrery
