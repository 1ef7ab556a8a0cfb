// A lane is an actor. Each actor's genes lie together, which makes births and deaths cheap, so a tile of actors is
// first turned on its side. After that any shape of network is the same plain loop, and gives the same bits at any
// width.

#include <algorithm>

#include <orrery/engine/buffer.h>

#include "april/builtin/network.h"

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
/// Four genes from every fourth actor, one actor to each 128-bit block.
template <class D>
HWY_INLINE hn::Vec<D> loadBlocks(D tag, const float* genes, std::size_t stride) {
    if constexpr (hn::MaxLanes(D{}) == 4) {
        return hn::LoadU(tag, genes);
    } else {
        const hn::Half<D> half;
        return hn::Combine(tag, loadBlocks(half, genes + (hn::MaxLanes(half) * stride), stride),
                           loadBlocks(half, genes, stride));
    }
}

/// Four genes of a full tile.
HWY_INLINE void turnFour(const float* genes, std::size_t stride, float* HWY_RESTRICT turned) {
    const Tag tag;
    const hn::Repartition<double, Tag> pairs;
    const Vector a = loadBlocks(tag, genes, stride);
    const Vector b = loadBlocks(tag, genes + stride, stride);
    const Vector c = loadBlocks(tag, genes + (2 * stride), stride);
    const Vector d = loadBlocks(tag, genes + (3 * stride), stride);
    const auto abLow = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
    const auto cdLow = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
    const auto abHigh = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
    const auto cdHigh = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
    hn::Store(hn::BitCast(tag, hn::InterleaveLower(pairs, abLow, cdLow)), tag, turned);
    hn::Store(hn::BitCast(tag, hn::InterleaveUpper(pairs, abLow, cdLow)), tag, turned + kLanes);
    hn::Store(hn::BitCast(tag, hn::InterleaveLower(pairs, abHigh, cdHigh)), tag, turned + (2 * kLanes));
    hn::Store(hn::BitCast(tag, hn::InterleaveUpper(pairs, abHigh, cdHigh)), tag, turned + (3 * kLanes));
}
#endif

/// Lays the genes of `actors` actors out gene by gene.
void turnTile(const NetworkJob& job, const float* genes, std::size_t actors, float* HWY_RESTRICT turned) {
    const std::size_t count = job.geneCount;
    const std::size_t stride = job.geneStride;
#if HWY_TARGET != HWY_SCALAR
    if (actors == kLanes && count >= 4) {
        // Reading a tile jumps from actor to actor, which the CPU's own prefetcher cannot follow.
        const std::size_t ahead = std::max<std::size_t>(kLanes * stride, 2048);
        for (std::size_t gene = 0; gene < count; gene += 4) {
            for (std::size_t line = 0; line < 4 * kLanes; line += 16)
                __builtin_prefetch(genes + ahead + (gene * kLanes) + line);
            const std::size_t first = std::min(gene, count - 4);
            turnFour(genes + first, stride, turned + (first * kLanes));
        }
        return;
    }
#endif
    for (std::size_t actor = 0; actor < actors; ++actor) {
        for (std::size_t gene = 0; gene < count; ++gene)
            turned[(gene * kLanes) + actor] = genes[(actor * stride) + gene];
    }
}

/// Several neurons at once, since the sum of one is a chain that leaves the CPU idle.
template <std::size_t kNeurons>
HWY_INLINE void fire(const float* weights, std::size_t inputs, const float* in, float* out) {
    const Tag tag;
    const std::size_t step = (inputs + 1) * kLanes;
    Vector sums[kNeurons];
    for (std::size_t n = 0; n < kNeurons; ++n) sums[n] = hn::Load(tag, weights + (n * step));
    for (std::size_t i = 0; i < inputs; ++i) {
        const Vector value = hn::Load(tag, in + (i * kLanes));
        weights += kLanes;
        for (std::size_t n = 0; n < kNeurons; ++n)
            sums[n] = hn::Add(sums[n], hn::Mul(hn::Load(tag, weights + (n * step)), value));
    }
    for (std::size_t n = 0; n < kNeurons; ++n) {
        hn::Store(hn::Div(sums[n], hn::Add(hn::Set(tag, 1.0F), hn::Abs(sums[n]))), tag, out + (n * kLanes));
    }
}

/// Returns the outputs; `in` and `spare` are both overwritten.
const float* fireLayers(std::span<const std::uint32_t> layers, const float* weights, float* in, float* spare) {
    for (std::size_t layer = 1; layer < layers.size(); ++layer) {
        const std::size_t inputs = layers[layer - 1];
        const std::size_t step = (inputs + 1) * kLanes;
        std::size_t n = 0;
        for (; n + 4 <= layers[layer]; n += 4) fire<4>(weights + (n * step), inputs, in, spare + (n * kLanes));
        for (; n + 2 <= layers[layer]; n += 2) fire<2>(weights + (n * step), inputs, in, spare + (n * kLanes));
        for (; n < layers[layer]; ++n) fire<1>(weights + (n * step), inputs, in, spare + (n * kLanes));
        weights += n * step;
        std::swap(in, spare);
    }
    return in;
}

HWY_INLINE void copyLanes(std::size_t actors, const float* from, float* to) {
    if (actors == kLanes) {
        hn::StoreU(hn::LoadU(Tag{}, from), Tag{}, to);
    } else {
        std::copy_n(from, actors, to);
    }
}

}  // namespace

void evaluateTiles(const NetworkJob& job) {
    thread_local orrery::Buffer<float> workspace;
    const std::size_t widest = std::ranges::max(job.layers);
    float* weights = workspace.reserve((job.geneCount + (2 * widest)) * kLanes);
    float* in = weights + (job.geneCount * kLanes);
    for (std::size_t first = 0; first < job.actors; first += kLanes) {
        const std::size_t actors = std::min(kLanes, job.actors - first);
        turnTile(job, job.genes + (first * job.geneStride), actors, weights);
        for (std::size_t n = 0; n < job.layers.front(); ++n) {
            copyLanes(actors, job.inputs + (n * job.slotStride) + first, in + (n * kLanes));
        }
        const float* out = fireLayers(job.layers, weights, in, in + (widest * kLanes));
        for (std::size_t n = 0; n < job.layers.back(); ++n) {
            copyLanes(actors, out + (n * kLanes), job.outputs + (n * job.slotStride) + first);
        }
    }
}

}  // namespace april::builtin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace april::builtin {

HWY_EXPORT(evaluateTiles);

void evaluate(const NetworkJob& job) { HWY_DYNAMIC_DISPATCH(evaluateTiles)(job); }

}  // namespace april::builtin
#endif
