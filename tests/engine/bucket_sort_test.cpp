#include "engine/bucket_sort.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace orrery {
namespace {

TEST(BucketSort, AgreesWithAStableSort) {
    std::mt19937 random(1);
    for (const std::size_t count : {0, 1, 7, 8, 9, 500}) {
        for (const std::size_t buckets : {1, 3, 100}) {
            std::vector<Row> keys(count);
            for (Row& key : keys) key = random() % buckets;
            const auto keyOf = [&](std::size_t item) { return keys[item]; };
            std::vector<Row> expected(count);
            std::iota(expected.begin(), expected.end(), 0);
            std::ranges::stable_sort(expected, {}, keyOf);

            std::vector<Row> starts(buckets + 2, 77);
            std::vector<Row> sorted(count);
            const Row fullest =
                sortIntoBuckets(count, starts, keyOf, [&](Row item, Row place) { sorted[place] = item; });
            EXPECT_EQ(sorted, expected);
            Row most = 0;
            for (Row bucket = 0; bucket < buckets; ++bucket) {
                EXPECT_EQ(starts[bucket + 1] - starts[bucket], std::ranges::count(keys, bucket));
                most = std::max(most, starts[bucket + 1] - starts[bucket]);
            }
            EXPECT_EQ(starts[buckets], count);
            EXPECT_EQ(fullest, most);
        }
    }
}

}  // namespace
}  // namespace orrery
