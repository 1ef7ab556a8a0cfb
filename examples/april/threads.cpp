#include <april/batch/kind_spec.h>
#include <april/logic/director.h>

#include <iostream>

using namespace april;

/// Shares the actors' turns among the world's threads.
class ThreadedDirector : public Director {
public:
    using Director::Director;

    void advance() override {
        stepTime();
        payUpkeep();
        runComponents([this](std::span<Actor* const> actors) {
            const auto runSome = [&](std::size_t first, std::size_t last, int /*worker*/) {
                for (Actor* actor : actors.subspan(first, last - first)) runActor(actor);
            };
            world()->simulation().workers().parallelFor(actors.size(), 64, runSome);
        });
        commit();
    }
};

/// It touches only itself and its own actor, so it needs no lock.
class Counter : public Brain {
public:
    using Brain::Brain;

private:
    void doSteps(int steps) override { payload().i_ += steps; }
};

int main() {
    const auto world = make<World>("hive", 0);
    world->simulation().setThreads(4);
    world->populate(addKind(*world, {.name = "bee", .age = 100, .brains = {objectComponent<Counter>("counter")}}),
                    1000);
    world->setDirector(make<ThreadedDirector>(world));
    world->start();
    for (int tick = 0; tick < 5; ++tick) world->advance();

    std::uint64_t steps = 0;
    for (Actor* bee = world->firstActor(); bee != nullptr; bee = bee->next()) steps += bee->firstBrain()->payload().i_;
    std::cout << steps << " steps\n";
}

// > 5000 steps
