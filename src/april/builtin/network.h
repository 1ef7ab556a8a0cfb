#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace april::builtin {

/// One evaluation of a network for some actors, each with its own weights.
struct NetworkJob {
    std::span<const std::uint32_t> layers;  ///< Their sizes, from the inputs to the outputs.
    std::size_t actors;
    const float* genes;  ///< The first actor's.
    std::size_t geneCount;
    std::size_t geneStride;
    const float* inputs;  ///< The first input of the first actor; the other actors' follow it.
    float* outputs;
    std::size_t slotStride;
};

void evaluate(const NetworkJob& job);

}  // namespace april::builtin
