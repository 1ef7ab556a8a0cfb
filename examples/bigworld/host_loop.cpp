// A lamp that burns for three timer ticks, in a host loop that sleeps whenever nothing is due.

#include <chrono>
#include <iostream>
#include <thread>

#include "bigworld/BigWorld.h"

struct Lamp final : BigWorld::Entity {
    Lamp() : Entity("Lamp") {}

    void onEnterWorld() override { addTimer(0.01, 0.02, 10); }
    void onTimer(TimerId /*id*/, int32_t burnt) override {
        oil -= burnt;
        std::cout << "oil " << oil << '\n';
        if (oil == 0) destroy();
    }
    void onDestroy() override {
        BigWorld::callback(0.05, [] { std::cout << "dark\n"; });
    }

    int oil = 30;
};

int main() {
    BigWorld::registerEntityFactory("Lamp", [] { return std::make_shared<Lamp>(); });
    BigWorld::createEntity("Lamp");

    while (const auto deadline = BigWorld::nextDeadline()) {
        std::this_thread::sleep_for(std::chrono::duration<double>(*deadline - BigWorld::time()));
        BigWorld::update();
    }
}
