#pragma once

#include <cstdint>
#include <vector>

#include <april/builtin.h>

/// scenarios/meadow.toml through the C++ API, for tests and benchmarks to vary.
namespace meadow {

struct Spec {
    orrery::Bounds bounds = {.width = 256, .height = 256};
    std::uint64_t seed = 1;
    int threads = 1;
    bool heredity = true;
    april::Energy energyPerCell = 400;
    orrery::EnergyFieldSpec grass = {.start = 20, .growth = 1, .cap = 40};
    std::vector<double> angles = {45, 0, -45};
    std::vector<std::uint32_t> hidden = {8};
};

[[nodiscard]] inline Spec square(std::uint32_t side) { return {.bounds = {.width = side, .height = side}}; }

[[nodiscard]] inline april::ComponentSpec dividesAt(april::Energy energy, std::uint64_t age,
                                                    const char* actuator = "divide") {
    using namespace april::builtin;
    return reflex({{Quantity::Energy, Relation::AtLeast, energy}, {Quantity::Age, Relation::AtLeast, age}}, actuator);
}

[[nodiscard]] inline april::KindSpec animal(const Spec& spec, const char* watches, april::Energy full) {
    using namespace april::builtin;
    return {.energy = full / 2,
            .heredity = {.inherit = spec.heredity, .rate = 0.05, .sigma = 0.2},
            .sensors = {field({"grass", spec.angles, 1.5}), presence({watches, spec.angles, 1.5}), field({"grass"}),
                        energy(full)},
            .brains = {network(spec.hidden)}};
}

[[nodiscard]] inline april::KindSpec grazer(const Spec& spec) {
    using namespace april::builtin;
    april::KindSpec kind = animal(spec, "hunter", 400);
    kind.name = "grazer";
    kind.cost = 6;
    kind.age = 400;
    kind.reflexes = {dividesAt(400, 20)};
    kind.actuators = {move(90, 1), graze("grass", 40), divide()};
    return kind;
}

[[nodiscard]] inline april::KindSpec hunter(const Spec& spec) {
    using namespace april::builtin;
    april::KindSpec kind = animal(spec, "grazer", 1600);
    kind.name = "hunter";
    kind.cost = 10;
    kind.age = 600;
    kind.reflexes = {reflex({{Quantity::Energy, Relation::Below, 1600}}, "hunt"), dividesAt(1600, 100)};
    kind.actuators = {move(90, 1), hunt("grazer", 0.5), divide()};
    return kind;
}

struct Herd {
    april::KindSpec kind;
    std::uint64_t cellsPerFounder;
};

/// Started, at tick 0.
[[nodiscard]] inline april::Ref<april::World> build(const Spec& spec, const std::vector<Herd>& herds) {
    auto world = april::make<april::World>(april::WorldSpec{.name = "meadow",
                                                            .energy = spec.energyPerCell * spec.bounds.cells(),
                                                            .seed = spec.seed,
                                                            .bounds = spec.bounds});
    world->simulation().setThreads(spec.threads);
    world->addField("grass", spec.grass);
    for (const Herd& herd : herds)
        world->populate(april::addKind(*world, herd.kind), spec.bounds.cells() / herd.cellsPerFounder);
    world->start();
    return world;
}

[[nodiscard]] inline april::Ref<april::World> build(const Spec& spec) {
    return build(spec, {{grazer(spec), 16}, {hunter(spec), 256}});
}

}  // namespace meadow
