#include <gtest/gtest.h>

#include <stdexcept>

#include <orrery/engine/simulation.h>

namespace orrery {
namespace {

TEST(Measures, DrawFromAStreamOfTheirOwn) {
    Simulation simulation;
    simulation.addMeasure("sample", [&] { return simulation.stream().bits(); });
    simulation.addMeasure("broken",
                          [&]() -> Number { throw std::range_error(std::to_string(simulation.stream().bits())); });
    const std::uint64_t digest = simulation.digest();
    const Number sample = simulation.measures()[0].read();
    EXPECT_THROW(simulation.measures()[1].read(), std::range_error);
    EXPECT_EQ(simulation.digest(), digest);
    EXPECT_NE(sample, Number(simulation.stream().bits()));
    EXPECT_EQ(simulation.measures()[0].read(), sample);
    simulation.stepTime();
    EXPECT_NE(simulation.measures()[0].read(), sample);
}

TEST(Random, RefusesAnEmptyRange) {
    Random random(1);
    EXPECT_EQ(random.between(5, 5), 5);
    EXPECT_THROW(random.between(5, 1), std::invalid_argument);
    EXPECT_THROW(random.between(0, -1), std::invalid_argument);
}

}  // namespace
}  // namespace orrery
