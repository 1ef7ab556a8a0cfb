// People of two groups move house until enough of their neighbours are like them, and the town segregates.
#pragma once

#include <orrery/modelling.h>

namespace examples {

using namespace orrery;

struct Schelling : Model {
    using Model::Model;

    int side = parameter("side", 40, {1, 30'000}, "Houses along each wall");
    int population = parameter("population", 1000, {0, 1e9}, "People, half in each group");
    int radius = parameter("radius", 1, {1, 100}, "How many houses away a neighbour may live");
    int wanted = parameter("wanted", 3, {0, 10'000}, "Neighbours of one's own group that make one happy");

    Grid town{*this, side, side, Edges::Wall, Capacity::One};
    GridAgents people{town, "people"};
    Label<> group{people, "group", moore(radius)};
    Property<bool> happy{people, "happy", Record::Mean};

    void setUp() override {
        for (int i = 0; i < population; ++i) group.set(people.add(), i < population / 2 ? 0 : 1);
    }

    void step() override {
        people.shuffled([&](Agent person) {
            happy[person] = group.countAlike(person) >= wanted;
            if (!happy[person]) people.moveToFreeCell(person);
        });
    }
};

}  // namespace examples
