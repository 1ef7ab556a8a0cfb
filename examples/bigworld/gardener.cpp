// Grazers on a meadow that grows nothing by itself. A gardener entity's timer feeds it from the world's free energy.

#include <april/builtin.h>
#include <bigworld/BigWorld.h>

#include <iostream>

namespace {

class Gardener final : public BigWorld::Entity {
public:
    explicit Gardener(orrery::EnergyField& grass) : Entity("Gardener"), grass_(&grass) {}

    void onEnterWorld() override { addTimer(0.5, 0.5, 10); }
    void onTimer(TimerId /*id*/, int32_t portion) override {
        for (orrery::Cell cell = 0; cell < grass_->bounds().cells(); ++cell) grass_->feed(cell, portion);
    }

private:
    orrery::EnergyField* grass_;
};

april::KindSpec grazer() {
    using namespace april::builtin;
    april::KindSpec kind{.name = "grazer", .energy = 200, .cost = 6, .age = 400};
    kind.sensors = {field({"grass", {45, 0, -45}, 1.5})};
    kind.reflexes = {reflex({{Quantity::Energy, Relation::AtLeast, 400}}, "divide")};
    kind.brains = {network({8})};
    kind.actuators = {move(90, 1), graze("grass", 40), divide()};
    return kind;
}

void runMeadow(bool tended) {
    const auto world = april::make<april::World>(april::WorldSpec{.energy = 400'000, .bounds = {32, 32}});
    orrery::EnergyField& grass = world->addField("grass", {.start = 20, .growth = 0, .cap = 40});
    world->populate(april::addKind(*world, grazer()), 64);
    world->start();

    BigWorld::Runtime runtime(world->simulation(), 10);  // Ticks a second.
    if (tended) runtime.addEntity(std::make_shared<Gardener>(grass));
    while (runtime.time() < 60) world->advance();

    world->simulation().audit();  // Throws unless every unit of energy is accounted for.
    std::cout << (tended ? "with" : "without") << " a gardener: " << world->actorCount() << " grazers\n";
}

}  // namespace

int main() {
    runMeadow(false);
    runMeadow(true);
}
