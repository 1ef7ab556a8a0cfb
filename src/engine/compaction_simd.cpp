#include "engine/compaction.h"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/compaction_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/pack_simd.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {
namespace {

void markLivingRows(const Id* ids, std::size_t rows, std::uint8_t* marks) {
    const hn::CappedTag<Id, kMarkedRows> d;
    for (std::size_t row = 0; row < rows; row += kMarkedRows) {
        unsigned dead = 0;
        for (std::size_t lane = 0; lane < kMarkedRows; lane += hn::Lanes(d)) {
            dead |= chosenBits(d, hn::Eq(hn::LoadU(d, ids + row + lane), hn::Zero(d))) << lane;
        }
        marks[row / kMarkedRows] = static_cast<std::uint8_t>(~dead);
    }
}

/// Every row is copied and only a marked one is stepped over, so that no branch depends on who died.
template <class Size>
void keepOneByOne(std::byte* values, Size size, std::size_t rows, const std::uint8_t* marks) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        std::memmove(values + (kept * size), values + (row * size), size);
        kept += (marks[row / kMarkedRows] >> (row % kMarkedRows)) & 1U;
    }
}

template <class T>
void keepByVectors(std::byte* bytes, std::size_t rows, const std::uint8_t* marks) {
    // Narrow values are widened on the way, which every instruction set can then permute.
    const hn::CappedTag<std::conditional_t<sizeof(T) < 4, std::int32_t, T>, kMarkedRows> d;
    const hn::Rebind<T, decltype(d)> stored;
    T* values = reinterpret_cast<T*>(bytes);
    std::size_t kept = 0;
    for (std::size_t row = 0; row < rows; row += hn::Lanes(d)) {
        const unsigned mine = (marks[row / kMarkedRows] >> (row % kMarkedRows)) & ((1U << hn::Lanes(d)) - 1);
        const auto lanes = hn::LoadU(stored, values + row);
        if constexpr (sizeof(T) < 4) {
            hn::StoreU(hn::DemoteTo(stored, pack(d, hn::PromoteTo(d, lanes), mine)), stored, values + kept);
        } else {
            hn::StoreU(pack(d, lanes, mine), stored, values + kept);
        }
        kept += static_cast<std::size_t>(std::popcount(mine));
    }
}

void keepMarkedRows(std::byte* values, std::size_t rowBytes, std::size_t rows, const std::uint8_t* marks) {
    switch (rowBytes) {
        case 1: keepByVectors<std::uint8_t>(values, rows, marks); break;
        case 2: keepByVectors<std::uint16_t>(values, rows, marks); break;
        case 4: keepByVectors<std::uint32_t>(values, rows, marks); break;
        case 8: keepByVectors<std::uint64_t>(values, rows, marks); break;
        case 16: keepOneByOne(values, std::integral_constant<std::size_t, 16>{}, rows, marks); break;
        default: keepOneByOne(values, rowBytes, rows, marks); break;
    }
}

}  // namespace
}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery {

HWY_EXPORT(markLivingRows);
HWY_EXPORT(keepMarkedRows);

void markLiving(std::span<const Id> ids, std::uint8_t* marks) {
    HWY_DYNAMIC_DISPATCH(markLivingRows)(ids.data(), ids.size(), marks);
}

void keepMarked(std::byte* values, std::size_t rowBytes, std::size_t rows, const std::uint8_t* marks) {
    HWY_DYNAMIC_DISPATCH(keepMarkedRows)(values, rowBytes, rows, marks);
}

}  // namespace orrery
#endif
