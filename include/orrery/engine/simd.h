#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace orrery {

/// An instruction set that loops are compiled for. All give the same bits.
enum class SimdLevel : std::uint8_t { Baseline, Sse4, Avx2, Avx512 };

/// The level in use: the best this CPU has, unless limited.
[[nodiscard]] SimdLevel simdLevel();

/// Those this CPU has, lowest first.
[[nodiscard]] std::vector<SimdLevel> simdLevels();

/// Uses nothing above `level` in this process, to show that results do not depend on it. Not while a world ticks.
void limitSimd(SimdLevel level);

namespace detail {

template <class Body>
[[gnu::always_inline]] inline auto laneLoop(std::size_t size, const Body& body) {
    using Result = decltype(body(size));
    static_assert(std::is_void_v<Result> || std::is_integral_v<Result>, "a float sum would depend on the SIMD width");
    [[maybe_unused]] std::conditional_t<std::is_void_v<Result>, int, Result> sum = 0;
#if !defined(__clang__)
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < size; ++i) {
        if constexpr (std::is_void_v<Result>) {
            body(i);
        } else {
            sum += body(i);
        }
    }
    return static_cast<Result>(sum);
}

#if defined(__x86_64__)
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] auto laneLoopAvx2(std::size_t size, const Body& body) {
    return laneLoop(size, Body(body));
}

template <class Body>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten]] auto laneLoopAvx512(std::size_t size,
                                                                                        const Body& body) {
    return laneLoop(size, Body(body));
}
#endif

}  // namespace detail

/// Calls `body(i)` for each i below `size`, in a loop compiled for the CPU's widest vectors. No call may read what
/// another writes. If `body` returns an integer, so does this: their sum. Capture by value, and prefer `?:` to `if`.
template <class Body>
auto forEachLane(std::size_t size, const Body& body) {
#if defined(__x86_64__)
    const SimdLevel level = simdLevel();
    if (level == SimdLevel::Avx512) return detail::laneLoopAvx512(size, body);
    if (level == SimdLevel::Avx2) return detail::laneLoopAvx2(size, body);
#endif
    return detail::laneLoop(size, Body(body));
}

}  // namespace orrery
