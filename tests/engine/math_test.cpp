#include <orrery/engine/math.h>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>

#include <orrery/engine/random.h>

namespace orrery {

TEST(Math, AgreesWithTheStandardLibrary) {
    Random random(1);
    for (int i = 0; i < 20000; ++i) {
        const double power = random.uniform(-700, 700) * (i % 2 == 0 ? 1 : 0.001);
        const double value = std::exp(power);
        ASSERT_NEAR(math::exp(power) / value, 1, 2e-15) << power;
        ASSERT_NEAR(math::log(value) / std::log(value), 1, 2e-15) << value;

        const double degrees = random.uniform(-1000, 1000);
        const auto [x, y] = math::direction(degrees);
        ASSERT_NEAR(x, std::cos(degrees * std::numbers::pi / 180), 1e-14);
        ASSERT_NEAR(y, std::sin(degrees * std::numbers::pi / 180), 1e-14);
        ASSERT_NEAR(math::bearing(3 * x, 3 * y), std::remainder(degrees, 360), 1e-12);
    }
}

TEST(Math, HasDefinedValuesAtTheEdges) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    EXPECT_EQ(math::log(1), 0);
    EXPECT_EQ(math::log(0), -kInfinity);
    EXPECT_EQ(math::log(kInfinity), kInfinity);
    EXPECT_TRUE(std::isnan(math::log(-1)));
    EXPECT_NEAR(math::log(1e-320), std::log(1e-320), 1e-12);
    EXPECT_EQ(math::exp(0), 1);
    EXPECT_EQ(math::exp(-1e300), 0);
    EXPECT_EQ(math::exp(1e300), kInfinity);
    EXPECT_EQ(math::direction(90).x, 0);
    EXPECT_EQ(math::direction(-180).x, -1);
    EXPECT_EQ(math::bearing(0, 0), 0);
    EXPECT_EQ(math::bearing(-1, 0), 180);
}

}  // namespace orrery
