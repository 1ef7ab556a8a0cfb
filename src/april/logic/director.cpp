#include <april/logic/director.h>

#include "april/life/life.h"

namespace april {
namespace {

template <class Work>
void runStage(World* world, const Work& work) {
    if (world == nullptr) return;
    Life& life = Life::of(*world);
    life.runStage([&] { work(life); });
}

template <class... Deal>
void runAllComponents(Life& life, const Deal&... deal) {
    life.simulation.onOwnShare([&] {
        life.borders.openHalo();
        life.schedule.update();
        life.batches.runBeforeObjects();
        life.schedule.run(deal...);
        life.batches.runAfterObjects();
        life.borders.closeHalo();
    });
}

}  // namespace

void Director::advance() {
    stepTime();
    fireTimers();
    growFields();
    stepEventSources();
    payUpkeep();
    runComponents();
    commit();
    expireEvents();
}

void Director::stepTime() {
    runStage(world(), [](Life& life) {
        life.simulation.stepTime();
        life.beginTick();
    });
}

void Director::fireTimers() {
    runStage(world(), [](Life& life) { life.simulation.fireTimers(); });
}

void Director::growFields() {
    runStage(world(), [](Life& life) { orrery::growFields(life.simulation, life.fields); });
}

void Director::stepEventSources() {
    runStage(world(), [](Life& life) { life.events.stepSources(); });
}

void Director::payUpkeep() {
    runStage(world(), [](Life& life) { life.simulation.onOwnShare([&] { life.payUpkeep(); }); });
}

void Director::runComponents() {
    runStage(world(), [](Life& life) { runAllComponents(life); });
}

void Director::runComponents(const std::function<void(std::span<Actor* const>)>& deal) {
    runStage(world(), [&](Life& life) { runAllComponents(life, deal); });
}

void Director::runActor(Actor* actor) {
    if (world() != nullptr) Life::of(*world()).schedule.runActor(actor);
}

void Director::commit() {
    runStage(world(), [](Life& life) { life.simulation.onOwnShare([&] { life.commit(); }); });
}

void Director::expireEvents() {
    runStage(world(), [](Life& life) { life.events.expire(); });
}

}  // namespace april
