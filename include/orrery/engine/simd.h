#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace orrery {

/// An instruction set that loops are compiled for. All give the same bits.
enum class SimdLevel : std::uint8_t { Baseline, Sse4, Avx2, Avx512 };

namespace detail {

extern std::atomic<SimdLevel> simdLevelInUse;

template <class Body>
[[gnu::noinline, gnu::flatten]] auto withBaseline(const Body& body) {
    return Body(body)();
}

#if defined(__x86_64__)
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] auto withAvx2(const Body& body) {
    return Body(body)();
}

template <class Body>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten]] auto withAvx512(const Body& body) {
    return Body(body)();
}
#endif

}  // namespace detail

/// The level in use: the best this CPU has, unless limited.
[[nodiscard]] inline SimdLevel simdLevel() { return detail::simdLevelInUse.load(std::memory_order_relaxed); }

/// Those this CPU has, lowest first.
[[nodiscard]] std::vector<SimdLevel> simdLevels();

/// Uses nothing above `level` in this process, to show that results do not depend on it.
void limitSimd(SimdLevel level);

/// Returns `body()`, compiled with all that it calls inline for the instruction set in use.
template <class Body>
auto withSimd(const Body& body) {
#if defined(__x86_64__)
    const SimdLevel level = simdLevel();
    if (level == SimdLevel::Avx512) return detail::withAvx512(body);
    if (level == SimdLevel::Avx2) return detail::withAvx2(body);
#endif
    return detail::withBaseline(body);
}

/// Calls `body(i)` for each i below `size`, in a loop compiled for the CPU's widest vectors. No call may read what
/// another writes. If `body` returns an integer, so does this: their sum. Capture by value, and prefer `?:` to `if`.
template <class Body>
auto forEachLane(std::size_t size, const Body& body) {
    using Result = decltype(body(size));
    static_assert(std::is_void_v<Result> || std::is_integral_v<Result>, "a float sum would depend on the SIMD width");
    return withSimd([size, body] {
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
    });
}

}  // namespace orrery
