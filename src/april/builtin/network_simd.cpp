// A lane is an actor. Each actor's genes lie together, which makes births and deaths cheap, so a tile of actors is
// first turned on its side. After that any shape of network is the same plain loop, and gives the same bits at any
// width.

#include <algorithm>
#include <array>

#include <orrery/engine/buffer.h>

#include "april/builtin/network.h"
#include "engine/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "april/builtin/network_simd.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace april::builtin::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag{});

#if HWY_TARGET != HWY_SCALAR
/// Genes that are turned in one step: half a vector from each actor, since wider loads are fewer.
constexpr std::size_t kStep = std::max<std::size_t>(4, kLanes / 2);

/// kStep genes of one actor and, if the vector has room, of the fourth after it.
HWY_INLINE Vector loadGenes(const float* genes, [[maybe_unused]] std::size_t stride) {
#if HWY_MAX_BYTES > 16
    const hn::Half<Tag> half;
    return hn::Combine(Tag{}, hn::LoadU(half, genes + (4 * stride)), hn::LoadU(half, genes));
#else
    return hn::LoadU(Tag{}, genes);
#endif
}

/// Loads four vectors, and turns each 128-bit block of them as a 4 × 4 matrix.
HWY_INLINE std::array<Vector, 4> turnBlocks(const float* genes, std::size_t stride) {
    const Tag tag;
    const hn::Repartition<double, Tag> pairs;
    const Vector a = loadGenes(genes, stride);
    const Vector b = loadGenes(genes + stride, stride);
    const Vector c = loadGenes(genes + (2 * stride), stride);
    const Vector d = loadGenes(genes + (3 * stride), stride);
    const auto abLow = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
    const auto cdLow = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
    const auto abHigh = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
    const auto cdHigh = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
    return {hn::BitCast(tag, hn::InterleaveLower(pairs, abLow, cdLow)),
            hn::BitCast(tag, hn::InterleaveUpper(pairs, abLow, cdLow)),
            hn::BitCast(tag, hn::InterleaveLower(pairs, abHigh, cdHigh)),
            hn::BitCast(tag, hn::InterleaveUpper(pairs, abHigh, cdHigh))};
}

/// kStep genes of a full tile.
HWY_INLINE void turnStep(const float* genes, std::size_t stride, float* HWY_RESTRICT turned) {
    const std::array<Vector, 4> low = turnBlocks(genes, stride);
#if HWY_MAX_BYTES == 64
    const std::array<Vector, 4> high = turnBlocks(genes + (8 * stride), stride);
    for (std::size_t n = 0; n < 4; ++n) {
        // The even blocks of both, then the odd: Highway 1.0 has no name for it.
        hn::Store(Vector{_mm512_shuffle_f32x4(low[n].raw, high[n].raw, 0x88)}, Tag{}, turned + (n * kLanes));
        hn::Store(Vector{_mm512_shuffle_f32x4(low[n].raw, high[n].raw, 0xdd)}, Tag{}, turned + ((n + 4) * kLanes));
    }
#else
    for (std::size_t n = 0; n < 4; ++n) hn::Store(low[n], Tag{}, turned + (n * kLanes));
#endif
}
#endif

/// Lays the genes of a tile out gene by gene.
void turnTile(const NetworkJob& job, const float* genes, float* HWY_RESTRICT turned) {
    const std::size_t count = job.geneCount;
    const std::size_t stride = job.geneStride;
#if HWY_TARGET != HWY_SCALAR
    if (count >= kStep) {
        // Reading a tile jumps from actor to actor, which the CPU's own prefetcher cannot follow.
        const float* ahead = genes + std::max<std::size_t>(kLanes * stride, 2048);
        for (std::size_t gene = 0; gene < count; gene += kStep) {
            const std::size_t first = std::min(gene, count - kStep);
            orrery::prefetch(ahead + (first * kLanes), kStep * kLanes);
            turnStep(genes + first, stride, turned + (first * kLanes));
        }
        return;
    }
#endif
    for (std::size_t actor = 0; actor < kLanes; ++actor) {
        for (std::size_t gene = 0; gene < count; ++gene)
            turned[(gene * kLanes) + actor] = genes[(actor * stride) + gene];
    }
}

/// A vector for each neuron of a layer.
template <class Float>
struct Activity {
    Float* first;
    std::size_t stride;
};

/// Several neurons at once, since the sum of one is a chain that leaves the CPU idle. Returns the next weights.
template <std::size_t kNeurons, std::size_t kWidth>
HWY_INLINE const float* fire(const float* weights, std::size_t inputs, Activity<const float> in, Activity<float>& out) {
    const hn::CappedTag<float, kWidth> tag;
    const std::size_t step = (inputs + 1) * kWidth;
    hn::Vec<decltype(tag)> sums[kNeurons];
    for (std::size_t n = 0; n < kNeurons; ++n) sums[n] = hn::Load(tag, weights + (n * step));
    for (std::size_t i = 1; i <= inputs; ++i, in.first += in.stride) {
        const auto value = hn::LoadU(tag, in.first);
        for (std::size_t n = 0; n < kNeurons; ++n) {
            sums[n] = hn::Add(sums[n], hn::Mul(hn::Load(tag, weights + (n * step) + (i * kWidth)), value));
        }
    }
    for (std::size_t n = 0; n < kNeurons; ++n, out.first += out.stride) {
        hn::StoreU(hn::Div(sums[n], hn::Add(hn::Set(tag, 1.0F), hn::Abs(sums[n]))), tag, out.first);
    }
    return weights + (kNeurons * step);
}

/// For `kWidth` actors. Hidden layers take turns in the two `spares`.
template <std::size_t kWidth>
void fireLayers(std::span<const std::uint32_t> layers, const float* weights, Activity<const float> in,
                Activity<float> outputs, const std::array<float*, 2>& spares) {
    for (std::size_t layer = 1; layer < layers.size(); ++layer) {
        Activity<float> out = layer + 1 < layers.size() ? Activity<float>{spares[layer % 2], kWidth} : outputs;
        const Activity<const float> next{out.first, out.stride};
        const std::size_t inputs = layers[layer - 1];
        std::size_t left = layers[layer];
        for (; left >= 4; left -= 4) weights = fire<4, kWidth>(weights, inputs, in, out);
        if (left == 3) weights = fire<3, kWidth>(weights, inputs, in, out);
        if (left == 2) weights = fire<2, kWidth>(weights, inputs, in, out);
        if (left == 1) weights = fire<1, kWidth>(weights, inputs, in, out);
        in = next;
    }
}

thread_local orrery::Buffer<float> workspace;

void evaluateTiles(const NetworkJob& job) {
    const std::size_t layerFloats = std::ranges::max(job.layers) * kLanes;
    float* weights = workspace.reserve((job.geneCount * kLanes) + (2 * layerFloats));
    const std::array spares{weights + (job.geneCount * kLanes), weights + (job.geneCount * kLanes) + layerFloats};
    if (job.actors < kLanes) {
        // One actor's genes are a tile of one lane as they lie.
        for (std::size_t actor = 0; actor < job.actors; ++actor) {
            fireLayers<1>(job.layers, job.genes + (actor * job.geneStride), {job.inputs + actor, job.slotStride},
                          {job.outputs + actor, job.slotStride}, spares);
        }
        return;
    }
    for (std::size_t done = 0; done < job.actors; done += kLanes) {
        const std::size_t first = std::min(done, job.actors - kLanes);  // The last tile may overlap the one before.
        turnTile(job, job.genes + (first * job.geneStride), weights);
        fireLayers<kLanes>(job.layers, weights, {job.inputs + first, job.slotStride},
                           {job.outputs + first, job.slotStride}, spares);
    }
}

}  // namespace
}  // namespace april::builtin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace april::builtin {

HWY_EXPORT(evaluateTiles);

void evaluate(const NetworkJob& job) { HWY_DYNAMIC_DISPATCH(evaluateTiles)(job); }

}  // namespace april::builtin
#endif
