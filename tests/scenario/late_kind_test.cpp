// An April world that is written in code, under the runner.

#include <orrery/run/run.h>

#include <gmock/gmock.h>

#include <april/logic/actorfactory.h>
#include <april/logic/eventsource.h>

#include "support/scratch.h"

namespace orrery {
namespace {

using CodedWorld = scratch::InScratchFolder;

class Immigration : public april::EventSource {
    using EventSource::EventSource;

    void doSteps(int /*steps*/) override { world()->populate(world()->currentTime() < 5 ? 1 : 2, 1); }
};

std::shared_ptr<Simulation> makeIsland(std::uint64_t seed, Parameters& parameters) {
    const auto world = april::make<april::World>(april::WorldSpec{.energy = 100000, .seed = seed});
    for (const april::ID kind : {1, 2}) world->addActorFactory(april::make<april::ActorFactory>(world), kind);
    april::make<Immigration>(world);
    const auto founders = parameters.declare<std::uint64_t>("founders", 3, "At the start");
    if (parameters.needsFounders()) world->populate(1, founders);
    world->start();
    return {std::make_shared<april::Ref<april::World>>(world), &world->simulation()};
}

}  // namespace

TEST_F(CodedWorld, ResumesWithAKindThatCameLate) {
    const ModelLoader loader = loaderOf("island", makeIsland);
    const RunResult whole = run(loader({.ticks = 30}), {.out = "whole"});
    run(loader({.ticks = 12}), {.out = "broken"});
    EXPECT_EQ(resumeRun(loader, {.folder = "broken", .ticks = 30}).digest, whole.digest);
    EXPECT_EQ(scratch::contentsOf("broken/stats.csv"), scratch::contentsOf("whole/stats.csv"));
}

}  // namespace orrery
