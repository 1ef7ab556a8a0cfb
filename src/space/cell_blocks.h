#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <orrery/space/field.h>

#include "engine/prefetch.h"

namespace orrery {

/// A run of cells short enough that their amounts add up in a BlockSum.
struct CellBlock {
    static constexpr std::size_t kMaxSize = std::size_t{1} << 16;

    std::size_t first;
    std::size_t size;

    [[nodiscard]] std::size_t end() const { return first + size; }
};

/// As narrow as it can be, for more lanes in a vector.
template <class Amount>
using BlockSum = std::conditional_t<(sizeof(Amount) < sizeof(std::uint32_t)), std::uint32_t, std::uint64_t>;

/// Of any length.
[[nodiscard]] inline CellBlock cellsOf(const Bounds& bounds, Lines lines) {
    return {.first = std::size_t{lines.first} * bounds.width, .size = std::size_t{lines.size()} * bounds.width};
}

/// The blocks of a field cover its own lines.
[[nodiscard]] inline std::size_t blockCount(const Field& field) {
    return (cellsOf(field.bounds(), field.ownLines()).size + CellBlock::kMaxSize - 1) / CellBlock::kMaxSize;
}

[[nodiscard]] inline CellBlock blockAt(const Field& field, std::size_t number) {
    const CellBlock own = cellsOf(field.bounds(), field.ownLines());
    const std::size_t first = own.first + (number * CellBlock::kMaxSize);
    return {.first = first, .size = std::min(CellBlock::kMaxSize, own.end() - first)};
}

template <class Value>
void prefetchCells(const Value* plane, std::span<const Cell> cells) {
#pragma GCC unroll 8
    for (const Cell cell : cells) prefetch(plane + cell);
}

/// Plain loads: on the CPUs measured they beat a gather instruction.
template <class Value, class Out>
void fetchCells(const Value* plane, std::span<const Cell> cells, Out* out) {
#pragma GCC unroll 8
    for (const Cell cell : cells) {
        auto value = static_cast<Out>(plane[cell]);
        asm("" : "+r"(value));  // Keeps the compiler from packing the values into vectors, one costly insert at a time.
        *out++ = value;
    }
}

}  // namespace orrery
