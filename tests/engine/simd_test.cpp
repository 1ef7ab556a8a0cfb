#include <orrery/engine/simd.h>

#include <gtest/gtest.h>

#include <numeric>

namespace orrery {

TEST(Simd, EveryLevelVisitsEachIndexOnce) {
    for (const SimdLevel level : simdLevels()) {
        limitSimd(level);
        ASSERT_EQ(simdLevel(), level);
        for (const std::size_t size : {0, 1, 15, 64, 131}) {
            std::vector<int> values(size + 1);
            forEachLane(size, [values = values.data()](std::size_t i) { values[i] += 2; });
            EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0), 2 * size);
            EXPECT_EQ(values.back(), 0);
            EXPECT_EQ(forEachLane(size, [](std::size_t i) { return (2 * i) + 1; }), size * size);
        }
    }
}

}  // namespace orrery
