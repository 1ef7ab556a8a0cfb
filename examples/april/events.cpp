#include <april/batch/kind_spec.h>
#include <april/logic/eventline.h>
#include <april/logic/eventsource.h>

#include <iostream>

using namespace april;

constexpr ID IdThunder = 100;

class Storm : public EventSource {
public:
    using EventSource::EventSource;

private:
    void doSteps(int /*steps*/) override {
        if (world()->currentTime() != 2) return;
        const auto clap = make<EventData>(world(), 1);  // It lasts for this tick and one more.
        clap->payload().i_ = 120;
        world()->eventLine(IdThunder)->postActivity(clap);
    }
};

class Ear : public Sensor {
public:
    using Sensor::Sensor;

private:
    void doSteps(int /*steps*/) override {
        const World& world = *actor()->world();
        for (EventData* clap = world.eventLine(IdThunder)->firstEventData(); clap != nullptr; clap = clap->next()) {
            std::cout << clap->payload().i_ << " decibels at time " << world.currentTime() << "\n";
        }
    }
};

int main() {
    const auto world = make<World>("pond", 1000);
    make<EventLine>(world, IdThunder);
    make<Storm>(world);
    world->populate(addKind(*world, {.name = "frog", .age = 100, .sensors = {objectComponent<Ear>("ear")}}), 1);
    world->start();
    for (int tick = 0; tick < 5; ++tick) world->advance();
}

// > 120 decibels at time 2
// > 120 decibels at time 3
