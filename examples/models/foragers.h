// Foragers climb the scent of berries and contest them. It shows several kinds, a diffusing field, claims and events.
#pragma once

#include <orrery/modelling.h>

namespace examples {

using namespace orrery;

struct Foraging : Model {
    using Model::Model;

    int side = parameter("side", 64, {1, 30'000}, "Width and height of the land");
    int population = parameter("population", 200, {0, 1e9}, "Foragers");
    int crop = parameter("crop", 100, {0, 1e9}, "Berries that ripen every tenth tick");

    Grid land{*this, side, side, Edges::Wrap};
    CellField<float> scent{land, "scent"};
    GridAgents berries{land, "berries"};
    GridAgents foragers{land, "foragers"};
    Property<int> meals{foragers, "meals", Record::Mean};
    int& rotted = variable("rotted", 0);

    AgentEvent rot{berries, "rot", [this](Agent berry) {
                       berries.remove(berry);
                       ++rotted;
                   }};
    Event ripen{*this, "ripen", [this] {
                    for (int i = 0; i < crop; ++i) rot.after(30, berries.add());
                }};

    void setUp() override {
        for (int i = 0; i < population; ++i) foragers.add();
        ripen.every(10);
    }

    void step() override {
        scent.deposit(berries, 1);
        scent.diffuse(0.5);
        scent.decay(0.2);

        const auto decide = [&](Turn& me) {
            const Coord here = foragers.position(me);
            const Coord there = land.randomCellAround(here, me.random());
            if (scent.at(there) >= scent.at(here)) foragers.moveTo(me, there);
            if (const Agent berry = berries.pickIn(here, me.random())) me.claim(berries.id(berry));
        };
        const auto eat = [&](Agent forager, Agent berry) {
            berries.remove(berry);
            meals[forager] += 1;
        };
        foragers.simultaneously(decide, berries, eat);
    }
};

}  // namespace examples
