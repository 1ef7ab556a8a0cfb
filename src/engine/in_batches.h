#pragma once

#include <array>
#include <cstddef>

namespace orrery {
namespace detail {

template <class T, std::size_t Size, class Step, class... Steps>
[[gnu::always_inline]] inline void passOn(std::size_t first, const std::array<T, Size>& values, const Step& step,
                                          const Steps&... later) {
    if constexpr (sizeof...(later) == 0) {
#pragma GCC unroll 8
        for (std::size_t n = 0; n < Size; ++n) step(first + n, values[n]);
    } else {
        std::array<decltype(step(first, values[0])), Size> results;
#pragma GCC unroll 8
        for (std::size_t n = 0; n < Size; ++n) results[n] = step(first + n, values[n]);
        passOn(first, results, later...);
    }
}

}  // namespace detail

/// For each item below `count`, hands `find(item)` to `step(item, found)`, and what that returns to the next step. Each
/// is done for several items before the next. That is quicker where a step stores to an address that was looked up:
/// a processor may hold back all later loads until it knows that address.
template <class Find, class... Steps>
[[gnu::always_inline]] inline void inBatches(std::size_t count, const Find& find, const Steps&... steps) {
    constexpr std::size_t kBatch = 8;
    std::size_t first = 0;
    for (; first + kBatch <= count; first += kBatch) {
        std::array<decltype(find(first)), kBatch> found;
#pragma GCC unroll 8
        for (std::size_t n = 0; n < kBatch; ++n) found[n] = find(first + n);
        detail::passOn(first, found, steps...);
    }
    for (; first < count; ++first) detail::passOn(first, std::array{find(first)}, steps...);
}

}  // namespace orrery
