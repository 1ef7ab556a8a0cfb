#pragma once

#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <orrery/engine/types.h>

namespace orrery {

/// A stable counting sort. Returns where each bucket ends.
template <class T, class BucketOf>
std::vector<Row> sortIntoBuckets(std::vector<T>& items, std::size_t buckets, const BucketOf& bucketOf) {
    std::vector<Row> next(buckets + 1);
    for (const T& item : items) ++next[bucketOf(item) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<T> sorted(items.size());
    for (const T& item : items) sorted[next[bucketOf(item)]++] = item;
    items = std::move(sorted);
    return next;
}

}  // namespace orrery
