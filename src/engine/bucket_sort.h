#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <orrery/engine/types.h>

#include "engine/in_batches.h"

namespace orrery {

/// A stable counting sort of the items below `count`, which calls `put(item, place)` for each. `starts` has two more
/// entries than there are buckets, and is left with where each begins, followed by `count`. Returns the size of the
/// fullest.
template <class BucketOf, class Put>
Row sortIntoBuckets(std::size_t count, std::span<Row> starts, BucketOf bucketOf, Put put) {
    // Each count stands two places late, so that filling leaves each start in its own place.
    std::ranges::fill(starts, 0);
    inBatches(count, bucketOf, [starts](std::size_t, std::size_t bucket) { ++starts[bucket + 2]; });
    Row fullest = 0;
    for (Row sum = 0; Row & start : starts) {
        fullest = std::max(fullest, start);
        start = sum += start;
    }
    inBatches(count, bucketOf, [starts](std::size_t, std::size_t bucket) { return starts[bucket + 1]++; }, put);
    return fullest;
}

/// The same for a vector, in place. Returns the starts.
template <class T, class BucketOf>
std::vector<Row> sortIntoBuckets(std::vector<T>& items, std::size_t buckets, const BucketOf& bucketOf) {
    std::vector<Row> starts(buckets + 2);
    std::vector<T> sorted(items.size());
    sortIntoBuckets(
        items.size(), starts, [&](std::size_t item) { return bucketOf(items[item]); },
        [&](std::size_t item, Row place) { sorted[place] = items[item]; });
    items = std::move(sorted);
    return starts;
}

}  // namespace orrery
