#include "april/builtin/network.h"

#include <algorithm>

#include <april/builtin.h>

#include "april/builtin/whole.h"

namespace april::builtin {
namespace {

class Network final : public BatchComponent {
public:
    explicit Network(Traits hidden) : hidden_(std::move(hidden)) {}

    void declare(Declaration& declaration) override {
        inputs_ = declaration.inputs();
        outputs_ = declaration.outputs();
        layers_ = {inputs_.count};
        for (const Trait& size : hidden_) {
            declaration.require(size.min() >= 0 && size.max() >= 1, "a hidden layer needs at least one neuron");
            layers_.push_back(wholeOf(static_cast<float>(std::min<double>(size.max(), Declaration::kMaxGenes))));
            sizes_.push_back(declaration.trait(size, "hidden." + std::to_string(sizes_.size())));
            sizesEvolve_ = sizesEvolve_ || size.gene();
        }
        layers_.push_back(outputs_.count);
        std::uint64_t count = 0;
        for (std::size_t layer = 1; layer < layers_.size() && count <= Declaration::kMaxGenes; ++layer) {
            count += (layers_[layer - 1] + std::uint64_t{1}) * layers_[layer];
        }
        genes_ = declaration.genes(count);
    }

    void run(Chunk& chunk) const override {
        if (outputs_.count == 0) return;
        evaluate({.layers = layers_,
                  .actors = chunk.size(),
                  .genes = sizesEvolve_ ? expressedGenes(chunk) : chunk.genes(genes_, 0).data(),
                  .geneCount = genes_.count,
                  .geneStride = sizesEvolve_ ? genes_.count : chunk.geneStride(),
                  .inputs = chunk.slot(inputs_, 0).data(),
                  .outputs = chunk.slot(outputs_, 0).data(),
                  .slotStride = chunk.slotStride()});
    }

    void explain(const Chunk& chunk, orrery::Faculty& faculty) const override {
        if (outputs_.count == 0) return;
        const float* genes = expressedGenes(chunk);
        faculty.weights.assign(genes, genes + genes_.count);
        // A hidden layer is the output of the network that ends there.
        for (std::size_t layer = 1; layer + 1 < layers_.size(); ++layer) {
            evaluate({.layers = std::span(layers_).first(layer + 1),
                      .actors = 1,
                      .genes = genes,
                      .geneCount = genes_.count,
                      .geneStride = genes_.count,
                      .inputs = chunk.slot(inputs_, 0).data(),
                      .outputs = faculty.hidden.emplace_back(layers_[layer]).data(),
                      .slotStride = 1});
        }
    }

private:
    /// A copy of each actor's weights, with zeros for the neurons past its own sizes. Valid until this thread's next.
    [[nodiscard]] const float* expressedGenes(const Chunk& chunk) const {
        thread_local orrery::Buffer<float> copies;
        copies.reserve(chunk.size() * genes_.count);
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            float* layer = &copies[i * genes_.count];
            std::ranges::copy(chunk.genes(genes_, i), layer);
            for (std::size_t n = 0; n < sizes_.size(); ++n) {
                const std::size_t genesANeuron = layers_[n] + 1;
                float* silent = layer + (genesANeuron * wholeOf(chunk.value(sizes_[n], i)));
                layer += genesANeuron * layers_[n + 1];
                std::fill(std::min(silent, layer), layer, 0.0F);
            }
        }
        return copies.data();
    }

    Traits hidden_;
    std::vector<Locus> sizes_;
    bool sizesEvolve_ = false;
    std::vector<std::uint32_t> layers_;  ///< From the inputs to the outputs, at their largest.
    Slots inputs_;
    Slots outputs_;
    Genes genes_;
};

}  // namespace

ComponentSpec network(const Traits& hidden) { return batchComponent<Network>("network", hidden); }

}  // namespace april::builtin
