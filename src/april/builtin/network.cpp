#include "april/builtin/network.h"

#include <algorithm>

#include <april/builtin.h>

namespace april::builtin {
namespace {

class Network final : public BatchComponent {
public:
    explicit Network(std::vector<std::uint32_t> hidden) : layers_(std::move(hidden)) {}

    void declare(Declaration& declaration) override {
        declaration.require(std::ranges::count(layers_, 0U) == 0, "a hidden layer needs at least one neuron");
        inputs_ = declaration.inputs();
        outputs_ = declaration.outputs();
        layers_.insert(layers_.begin(), inputs_.count);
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
                  .genes = chunk.genes(genes_, 0).data(),
                  .geneCount = genes_.count,
                  .geneStride = chunk.geneStride(),
                  .inputs = chunk.slot(inputs_, 0).data(),
                  .outputs = chunk.slot(outputs_, 0).data(),
                  .slotStride = chunk.slotStride()});
    }

private:
    std::vector<std::uint32_t> layers_;
    Slots inputs_;
    Slots outputs_;
    Genes genes_;
};

}  // namespace

ComponentSpec network(const std::vector<std::uint32_t>& hidden) { return batchComponent<Network>("network", hidden); }

}  // namespace april::builtin
