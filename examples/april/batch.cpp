#include <april/builtin.h>

#include <iostream>

using namespace april;

/// Drifts east at a speed that is in each actor's genes, and keeps count of the distance.
class Sail : public BatchComponent {
public:
    void declare(Declaration& declaration) override {
        speed_ = declaration.genes(1, 0, 2);
        sailed_ = declaration.column<float>("sailed");
    }

    void run(Chunk& chunk) const override {
        Chunk::Array<float> east{};
        const Chunk::Array<float> north{};
        for (std::size_t i = 0; i < chunk.size(); ++i) {
            if (chunk.active()[i] != 0) east[i] = chunk.genes(speed_, i)[0];
            chunk.own(sailed_)[i] += east[i];
        }
        chunk.move(east.data(), north.data());
    }

private:
    Genes speed_;
    orrery::Column<float> sailed_;
};

int main() {
    const auto world = make<World>(WorldSpec{.bounds = {.width = 500, .height = 500}});
    world->populate(addKind(*world, {.name = "jelly", .age = 100, .actuators = {batchComponent<Sail>("sail")}}), 50000);
    world->start();
    for (int tick = 0; tick < 10; ++tick) world->advance();

    const orrery::Table& jellies = *world->simulation().find<orrery::Table>("jelly");
    std::cout << jellies.count() << " jellies sailed about " << std::lround(jellies.mean(*jellies.findColumn("sailed")))
              << "\n";
}

// > 50000 jellies sailed about 10
