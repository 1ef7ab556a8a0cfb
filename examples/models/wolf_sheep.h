// Sheep eat grass, wolves eat sheep, and both breed and starve.
#pragma once

#include <algorithm>

#include <orrery/modelling.h>

namespace examples {

using namespace orrery;

struct Animals : GridAgents {
    using GridAgents::GridAgents;

    Property<double> energy{*this, "energy", Record::Mean};
    Property<double> birthChance{*this, "birth_chance"};
    Property<double> foodGain{*this, "food_gain"};
};

struct WolfSheep : Model {
    using Model::Model;

    int side = parameter("side", 25, {1, 30'000}, "Cells along each wall");
    int regrowth = parameter("regrowth", 20, {1, 1000}, "Ticks until eaten grass is back");

    Grid grid{*this, side, side, Edges::Wall};
    CellField<short> countdown{grid, "countdown"};  // 0 where the grass is grown.
    Animals sheep{grid, "sheep"};
    Animals wolves{grid, "wolves"};

    void setUp() override {
        populate(sheep, "sheep", 60, 0.2, 5);
        populate(wolves, "wolves", 40, 0.1, 13);
        for (short& ticks : countdown.cells()) ticks = random().chance(0.5) ? 0 : random().between(1, regrowth);
        measure("grass", [this] { return std::ranges::count(countdown.values(), 0); });
    }

    void populate(Animals& herd, const std::string& name, int count, double birthChance, int foodGain) {
        count = parameter(name + ".count", count, {0, 1e9}, "Animals at the start");
        birthChance = parameter(name + ".birth_chance", birthChance, {0, 1}, "Chance of a birth each tick");
        foodGain = parameter(name + ".food_gain", foodGain, {1, 1000}, "Energy from a meal");
        for (int i = 0; i < count; ++i) {
            const Agent animal = herd.add();
            herd.energy[animal] = random().between(1, 2 * foodGain);
            herd.birthChance[animal] = birthChance;
            herd.foodGain[animal] = foodGain;
        }
    }

    void step() override {
        sheep.shuffled([&](Agent ewe) {
            short& grass = countdown[sheep.walk(ewe)];
            const bool eats = grass == 0;
            sheep.energy[ewe] += select(eats, sheep.foodGain[ewe], 0);
            grass = select(eats, regrowth, grass);
            live(sheep, ewe, 1);
        });
        wolves.shuffled([&](Agent wolf) {
            if (const Agent prey = sheep.pickIn(wolves.walk(wolf), random())) {
                sheep.remove(prey);
                wolves.energy[wolf] += wolves.foodGain[wolf];
            }
            live(wolves, wolf, 0);
        });
        for (short& ticks : countdown.cells()) ticks -= ticks > 0 ? 1 : 0;
        if (sheep.count() + wolves.count() == 0) finish("all animals died");
    }

    // Plain `if` works too, but on a toss-up these calls are quicker.
    void live(Animals& herd, Agent animal, double leastEnergy) {
        double& energy = herd.energy[animal];
        energy -= 1;
        const bool starves = energy < leastEnergy;
        const bool breeds = select(starves, false, random().chance(herd.birthChance[animal]));
        energy *= select(breeds, 0.5, 1);
        herd.cloneIf(breeds, animal);
        herd.removeIf(starves, animal);
    }
};

}  // namespace examples
