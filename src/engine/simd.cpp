#include <orrery/engine/simd.h>

#include <hwy/targets.h>

#include <array>
#include <atomic>

namespace orrery {
namespace {

struct LevelTargets {
    SimdLevel level;
    std::int64_t targets;  ///< Highway's.
};

constexpr std::array<LevelTargets, 3> kLevelTargets{{{.level = SimdLevel::Sse4, .targets = HWY_SSE4 | HWY_SSSE3},
                                                     {.level = SimdLevel::Avx2, .targets = HWY_AVX2},
                                                     {.level = SimdLevel::Avx512, .targets = HWY_AVX3 | HWY_AVX3_DL}}};

}  // namespace

std::atomic<SimdLevel> detail::simdLevelInUse = simdLevels().back();

std::vector<SimdLevel> simdLevels() {
    static const std::int64_t kSupported = hwy::SupportedTargets();
    std::vector<SimdLevel> levels{SimdLevel::Baseline};
    for (const auto& [level, targets] : kLevelTargets) {
        if ((kSupported & targets) != 0) levels.push_back(level);
    }
    return levels;
}

void limitSimd(SimdLevel level) {
    for (const SimdLevel supported : simdLevels()) {
        if (supported <= level) detail::simdLevelInUse = supported;
    }
    std::int64_t disabled = 0;
    for (const auto& above : kLevelTargets) disabled |= above.level > level ? above.targets : 0;
    hwy::DisableTargets(disabled);
}

}  // namespace orrery
