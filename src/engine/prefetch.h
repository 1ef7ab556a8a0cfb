#pragma once

#include <cstddef>

namespace orrery {

/// Starts to bring a value into the cache. It may lie past the end of its array.
inline void prefetch(const void* value) {
    __builtin_prefetch(value);
    asm volatile("");  // Or GCC deletes, as having no effect, any function that only prefetches.
}

template <class T>
[[gnu::always_inline]] inline void prefetch(const T* first, std::size_t count) {
    constexpr std::size_t kLine = 64;
    const auto* bytes = reinterpret_cast<const char*>(first);
    const std::size_t lines = ((count * sizeof(T)) + kLine - 1) / kLine;
#pragma GCC unroll 8
    for (std::size_t line = 0; line < lines; ++line) prefetch(bytes + (line * kLine));
}

}  // namespace orrery
