#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace orrery {

/// Calls `visit(index)` for each byte that is not 0; quick where they are rare.
template <class Visit>
void forEachSet(const std::uint8_t* flags, std::size_t size, const Visit& visit) {
    std::size_t at = 0;
    for (; at + sizeof(std::uint64_t) <= size; at += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, flags + at, sizeof word);
        while (word != 0) {
            const int byte = std::countr_zero(word) / 8;
            visit(at + byte);
            word &= ~(std::uint64_t{0xff} << (8 * byte));
        }
    }
    for (; at < size; ++at) {
        if (flags[at] != 0) visit(at);
    }
}

}  // namespace orrery
