// Birds steer towards those they see, away from the closest, and along with them all; flocks form.
#pragma once

#include <algorithm>

#include <orrery/modelling.h>

namespace examples {

using namespace orrery;

struct Birds : PlaneAgents {
    using PlaneAgents::PlaneAgents;

    Property<Vec2> velocity{*this, "velocity"};
    Property<double> speed{*this, "speed"};
    Property<double> sight{*this, "sight"};
    Property<double> separation{*this, "separation"};
    Property<double> cohere{*this, "cohere"};
    Property<double> match{*this, "match"};
    Property<double> separate{*this, "separate"};
};

struct Flocking : Model {
    using Model::Model;

    int side = parameter("side", 100, {1, 30'000}, "Width and height of the sky");
    int population = parameter("population", 200, {1, 1e9}, "Birds");
    double speed = parameter("speed", 1.0, {0, 100}, "Distance flown in a tick");
    double sight = parameter("sight", 5.0, {0, 1000}, "How far a bird sees others");
    double separation = parameter("separation", 1.0, {0, 1000}, "How close is too close");
    double cohere = parameter("cohere", 0.03, {0, 1}, "Pull towards those in sight");
    double match = parameter("match", 0.05, {0, 1}, "Pull towards their heading");
    double separate = parameter("separate", 0.015, {0, 1}, "Push away from those too close");

    Plane sky{*this, side, side, Edges::Wrap, sight};
    Birds birds{sky, "birds"};

    void setUp() override {
        for (int i = 0; i < population; ++i) {
            const Agent bird = birds.add();
            birds.velocity[bird] = Vec2{random().uniform(-1, 1), random().uniform(-1, 1)}.unit();
            birds.speed[bird] = speed;
            birds.sight[bird] = sight;
            birds.separation[bird] = separation;
            birds.cohere[bird] = cohere;
            birds.match[bird] = match;
            birds.separate[bird] = separate;
        }
        measure("polarisation", [this] { return birds.velocity.sum().length() / birds.count(); });
        measure("neighbours", [this] {
            double seen = 0;
            for (const Agent bird : birds) seen += birds.neighbours(bird, birds.sight[bird]).size();
            return seen / birds.count();
        });
    }

    void step() override {
        birds.shuffled([&](Agent bird) {
            const Neighbours seen = birds.neighbours(bird, birds.sight[bird]);
            const Vec2 steer = seen.sumOffsets() * birds.cohere[bird] -
                               seen.sumOffsets(birds.separation[bird]) * birds.separate[bird] +
                               seen.sum(birds.velocity) * birds.match[bird];
            Vec2& velocity = birds.velocity[bird];
            velocity = (velocity * std::max<int>(seen.size(), 1) + steer).unit();  // Adds the mean steer.
            birds.moveBy(bird, velocity * birds.speed[bird]);
        });
    }
};

}  // namespace examples
