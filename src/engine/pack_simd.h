// Packs the chosen lanes of a vector at its front. Highway 1.0's own Compress does that too, but GCC
// copies its table to the stack at every call, which costs ten times the work.
//
// Included once for each instruction set, after <hwy/highway.h>.
#if defined(ORRERY_PACK_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_PACK_SIMD_H
#undef ORRERY_PACK_SIMD_H
#else
#define ORRERY_PACK_SIMD_H
#endif

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For each choice among eight lanes, the chosen ones.
struct PackOrders {
    constexpr PackOrders() {
        for (unsigned choice = 0; choice < 256; ++choice) {
            for (unsigned lane = 0, kept = 0; lane < 8; ++lane) {
                if (((choice >> lane) & 1U) != 0) lanes[choice][kept++] = static_cast<std::int32_t>(lane);
            }
        }
    }

    alignas(32) std::int32_t lanes[256][8]{};
};

/// Bit `i` is set if the mask holds in lane `i`, of at most eight.
template <class D>
HWY_INLINE unsigned chosenBits(D d, hn::Mask<D> mask) {
    std::uint8_t bits[8];
    hn::StoreMaskBits(d, mask, bits);
    return bits[0];
}

/// `chosen` has a bit for each lane, of at most eight of 4 or 8 bytes. The lanes behind the chosen ones are undefined.
template <class D>
HWY_INLINE hn::Vec<D> pack(D d, hn::Vec<D> values, unsigned chosen) {
    if constexpr (hn::MaxLanes(D()) == 1) {
        return values;
    } else if constexpr (sizeof(hn::TFromD<D>) == 4) {
        static constexpr PackOrders kOrders;
        return hn::TableLookupLanes(values, hn::SetTableIndices(d, kOrders.lanes[chosen]));
    } else {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
        const auto whole = hn::BitCast(hn::RebindToUnsigned<D>(), values);
        return hn::BitCast(d, decltype(whole){_mm512_maskz_compress_epi64(static_cast<__mmask8>(chosen), whole.raw)});
#else
        static constexpr std::uint8_t kBitsDoubled[16]{0,   3,   12,  15,  48,  51,  60,  63,
                                                       192, 195, 204, 207, 240, 243, 252, 255};
        const hn::Repartition<std::uint32_t, D> halves;
        return hn::BitCast(d, pack(halves, hn::BitCast(halves, values), kBitsDoubled[chosen]));
#endif
    }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
