#include <algorithm>

#include <april/builtin.h>

#include "april/builtin/whole.h"

namespace april::builtin {
namespace {

const std::uint64_t* valuesOf(const Chunk& chunk, Quantity quantity) {
    switch (quantity) {
        case Quantity::Energy: return chunk.energy().data();
        case Quantity::Age: return chunk.age().data();
        case Quantity::Generation: break;
    }
    return chunk.generation().data();
}

template <class Visit>
void withRelation(Relation relation, const Visit& visit) {
    switch (relation) {
        case Relation::Below: return visit(std::less{});
        case Relation::AtMost: return visit(std::less_equal{});
        case Relation::Equal: return visit(std::equal_to{});
        case Relation::NotEqual: return visit(std::not_equal_to{});
        case Relation::AtLeast: return visit(std::greater_equal{});
        case Relation::Above: return visit(std::greater{});
    }
}

class ComparingReflex final : public BatchComponent {
public:
    ComparingReflex(std::vector<Comparison> when, std::string actuator)
        : when_(std::move(when)), actuator_(std::move(actuator)) {}

    void declare(Declaration& declaration) override {
        trigger_ = declaration.triggers(actuator_);
        for (const Comparison& comparison : when_) {
            const Trait limit = comparison.gene ? Trait(*comparison.gene) : Trait(comparison.value);
            declaration.require(limit.min() >= 0, "a comparison's limit is at least 0");
            limits_.push_back(declaration.trait(limit, "when." + std::to_string(limits_.size())));
        }
    }

    void run(Chunk& chunk) const override {
        Chunk::Array<std::uint8_t> holds;
        holds.fill(1);
        for (std::size_t n = 0; n < when_.size(); ++n) {
            const std::uint64_t* values = valuesOf(chunk, when_[n].quantity);
            withRelation(when_[n].relation, [&](auto relation) {
                if (limits_[n].gene) {
                    for (std::size_t i = 0; i < chunk.size(); ++i) {
                        holds[i] &= static_cast<int>(relation(values[i], wholeOf(chunk.value(limits_[n], i))));
                    }
                    return;
                }
                orrery::forEachLane(chunk.size(),
                                    [relation, values, limit = when_[n].value, holds = holds.data()](std::size_t i) {
                                        holds[i] &= relation(values[i], limit) ? 1 : 0;
                                    });
            });
        }
        chunk.trigger(trigger_, holds.data());
    }

private:
    std::vector<Comparison> when_;
    std::string actuator_;
    Trigger trigger_;
    std::vector<Locus> limits_;
};

}  // namespace

ComponentSpec reflex(const std::vector<Comparison>& when, const std::string& actuator) {
    return batchComponent<ComparingReflex>("reflex", when, actuator);
}

}  // namespace april::builtin
