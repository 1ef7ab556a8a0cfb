#include <bigworld/BigWorld.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>
#include <thread>
#include <vector>

#include <orrery/engine/simulation.h>

#include "apollo/scripted.h"

namespace apollo::bw {
namespace {

using testing::ElementsAre;

TEST(Runtime, AnEntityEntersOneRuntimeOnce) {
    Runtime first;
    Runtime second;
    const auto entity = std::make_shared<Scripted>();
    EXPECT_EQ(entity->id(), INVALID_ENTITY_ID);
    EXPECT_FALSE(entity->addTimer(0, 0) != 0 || entity->delTimer(1) || entity->destroy());
    EXPECT_EQ(first.addEntity(nullptr), INVALID_ENTITY_ID);
    EXPECT_EQ(first.addEntity(entity), 1U);
    EXPECT_EQ(first.addEntity(entity), INVALID_ENTITY_ID);
    second.registerEntityFactory("Taken", [&]() -> std::shared_ptr<Entity> { return entity; });
    EXPECT_EQ(second.createEntity("Taken"), nullptr);
    entity->destroy();
    EXPECT_EQ(first.addEntity(entity), INVALID_ENTITY_ID);
    EXPECT_EQ(entity->id(), 1U);
}

TEST(Runtime, EntityTimersBelongToTheEntitysOwnRuntime) {
    Runtime first;
    Runtime second;
    const auto mine = addScripted(first);
    const auto twin = addScripted(second);
    const TimerId id = first.addEntityTimer(mine, 1, 0, 5);
    ASSERT_EQ(second.addEntityTimer(*twin, 1, 0, 5), id);
    EXPECT_EQ(second.addEntityTimer(mine, 1, 0), INVALID_TIMER_ID);
    EXPECT_EQ(first.addEntityTimer(nullptr, 1, 0), INVALID_TIMER_ID);
    EXPECT_FALSE(second.delEntityTimer(*mine, id) || first.delEntityTimer(nullptr, id));
    EXPECT_TRUE(first.delEntityTimer(mine, id));
    EXPECT_TRUE(twin->delTimer(id));
}

TEST(Runtime, ListsSurvivorsInOrderOfCreation) {
    Runtime runtime;
    runtime.registerEntityFactory("Plain", [] { return std::make_shared<Entity>("Plain"); });
    std::vector<std::shared_ptr<Entity>> survivors;
    for (int count = 0; count < 20'000; ++count) {
        const auto entity = runtime.createEntity("Plain");
        if (count % 100 == 0) survivors.push_back(entity);
        if (count % 100 != 0) entity->destroy();
    }
    EXPECT_EQ(runtime.listEntities(), survivors);
}

TEST(Runtime, HooksMayDestroyTheirOwnEntity) {
    Runtime runtime;
    const auto stillborn = std::make_shared<Scripted>();
    int ends = 0;
    stillborn->enter = [&] { EXPECT_TRUE(stillborn->destroy()); };
    stillborn->leave = [&] { EXPECT_FALSE(stillborn->destroy() || stillborn->addTimer(0, 0) != 0); };
    stillborn->end = [&] { ++ends; };
    runtime.addEntity(stillborn);
    EXPECT_EQ(ends, 1);

    const std::weak_ptr<Scripted> unheld = addScripted(runtime);
    unheld.lock()->timer = [&](TimerId, std::int32_t) {
        unheld.lock()->destroy();
        EXPECT_FALSE(unheld.expired());
    };
    unheld.lock()->addTimer(0, 1);
    runtime.update();
    EXPECT_TRUE(unheld.expired());
}

TEST(Runtime, NoExceptionLeavesIt) {
    Runtime runtime;
    int handled = 0;
    runtime.setExceptionHandler([&](const std::exception_ptr& error) {
        ++handled;
        std::rethrow_exception(error);
    });
    const auto fail = [](auto...) { throw std::runtime_error("from a hook"); };
    const auto entity = std::make_shared<Scripted>();
    entity->enter = entity->leave = entity->end = fail;
    entity->timer = fail;
    runtime.addEntity(entity);
    entity->addTimer(0, 0);
    runtime.update();
    EXPECT_TRUE(entity->destroy());
    runtime.registerEntityFactory("Broken", []() -> std::shared_ptr<Entity> { throw std::runtime_error("factory"); });
    EXPECT_EQ(runtime.createEntity("Broken"), nullptr);
    EXPECT_EQ(runtime.exceptionCount(), 5U);
    EXPECT_EQ(handled, 5);
}

TEST(Runtime, AFactoryMayReplaceItself) {
    Runtime runtime;
    runtime.registerEntityFactory("Type", [name = std::string(40, 'a')] {
        BigWorld::registerEntityFactory("Type", [] { return std::make_shared<Entity>("b"); });
        return std::make_shared<Entity>(name);
    });
    EXPECT_EQ(runtime.createEntity("Type")->typeName(), std::string(40, 'a'));
    EXPECT_EQ(runtime.createEntity("Type")->typeName(), "b");
}

TEST(Runtime, InsideACallbackTheFacadeMeansThatRuntime) {
    Runtime outer;
    Runtime inner;
    std::vector<const Runtime*> meant;
    inner.callback(0, [&] { meant.push_back(&Runtime::current()); });
    outer.callback(0, [&] {
        inner.update();
        meant.push_back(&Runtime::current());
    });
    const Runtime* process = &Runtime::current();
    outer.update();
    EXPECT_THAT(meant, ElementsAre(&inner, &outer));
    EXPECT_EQ(&Runtime::current(), process);
}

TEST(Runtime, SeveralRunOnTheirOwnThreads) {
    const auto run = [](std::size_t& population) {
        Runtime runtime;
        runtime.registerEntityFactory("Plain", [] { return std::make_shared<Entity>("Plain"); });
        for (int pass = 0; pass < 1000; ++pass) {
            runtime.callback(0, [] { BigWorld::createEntity("Plain")->addTimer(0, 0); });
            runtime.update();
        }
        population = runtime.listEntities().size();
    };
    std::vector<std::size_t> populations(3);
    {
        std::vector<std::jthread> threads;
        threads.reserve(populations.size());
        for (std::size_t& population : populations) threads.emplace_back(run, std::ref(population));
    }
    EXPECT_THAT(populations, testing::Each(1000));
}

TEST(Runtime, AnEntityMayOutliveIt) {
    auto runtime = std::make_unique<Runtime>();
    const auto entity = addScripted(*runtime);
    entity->leave = entity->end = [] { FAIL(); };
    const TimerId id = entity->addTimer(1, 1);
    runtime.reset();
    EXPECT_FALSE(entity->addTimer(0, 0) != 0 || entity->delTimer(id) || entity->destroy());
    EXPECT_EQ(entity.use_count(), 1);
}

TEST(Runtime, ACallbackMayDestroyIt) {
    orrery::Simulation simulation;
    for (const bool attached : {false, true}) {
        auto runtime = attached ? std::make_unique<Runtime>(simulation) : std::make_unique<Runtime>();
        const std::weak_ptr<Scripted> entity = addScripted(*runtime);
        entity.lock()->timer = [&](TimerId, std::int32_t) {
            runtime.reset();
            EXPECT_FALSE(entity.expired());
            throw std::runtime_error("and then it throws");
        };
        entity.lock()->addTimer(0, 1);
        runtime->callback(0, [] { FAIL(); });
        attached ? simulation.advance() : runtime->update();
        EXPECT_TRUE(entity.expired());
    }
}

TEST(AttachedRuntime, FiresInAdvanceOnWholeTicks) {
    orrery::Simulation simulation;
    simulation.advance();
    Runtime runtime(simulation, 100);
    std::vector<std::uint64_t> times;
    const auto note = [&](auto...) { times.push_back(BigWorld::timeMs()); };
    runtime.callback(0.07, note);
    runtime.callback(0, note);
    runtime.addTimer(0.011, 0.025, note);
    EXPECT_EQ(runtime.nextDeadline(), 0.01);
    simulation.stepTime();
    runtime.update();
    EXPECT_THAT(times, ElementsAre());
    simulation.fireTimers();
    while (simulation.time() < 9) simulation.advance();
    EXPECT_THAT(times, ElementsAre(10, 20, 50, 70, 80));
    EXPECT_EQ(runtime.time(), 0.08);
}

TEST(AttachedRuntime, SharesIdsAndOrderButNotTimersOrExceptions) {
    orrery::Simulation simulation;
    Runtime first(simulation);
    Runtime second(simulation);
    simulation.takeIds(10);
    EXPECT_EQ(addScripted(first)->id(), 11U);
    EXPECT_EQ(addScripted(second)->id(), 12U);

    std::vector<int> order;
    const TimerId callback = second.callback(0.1, [&] { order.push_back(1); });
    const TimerId event = simulation.timers().after(1, [&] { order.push_back(2); });
    first.callback(0.1, [&] {
        order.push_back(3);
        throw std::runtime_error("stays inside");
    });
    EXPECT_FALSE(first.cancelCallback(callback) || first.cancelCallback(event) || simulation.timers().cancel(callback));
    simulation.advance();
    EXPECT_THAT(order, ElementsAre(1, 2, 3));
    EXPECT_EQ(first.exceptionCount(), 1U);
}

TEST(AttachedRuntime, MayEndBeforeItsSimulation) {
    orrery::Simulation simulation;
    {
        Runtime runtime(simulation);
        addScripted(runtime)->addTimer(0, 1);
        runtime.callback(0, [] { FAIL(); });
    }
    EXPECT_EQ(simulation.timers().size(), 0U);
    simulation.advance();
}

TEST(AttachedRuntime, MayOutliveItsSimulation) {
    auto simulation = std::make_unique<orrery::Simulation>();
    Runtime runtime(*simulation);
    const auto entity = addScripted(runtime);
    const TimerId id = entity->addTimer(1, 1);
    simulation->advance();
    simulation.reset();
    EXPECT_EQ(runtime.time(), 0.1);
    EXPECT_EQ(runtime.nextDeadline(), std::nullopt);
    EXPECT_EQ(runtime.callback(0, [] {}), INVALID_TIMER_ID);
    EXPECT_EQ(addScripted(runtime)->id(), INVALID_ENTITY_ID);
    EXPECT_FALSE(entity->addTimer(0, 0) != 0 || entity->delTimer(id));
    EXPECT_EQ(runtime.findEntity(entity->id()), entity);
    EXPECT_TRUE(entity->destroy());
}

TEST(AttachedRuntime, RefusesARateThatIsNone) {
    orrery::Simulation simulation;
    using Limits = std::numeric_limits<double>;
    for (const double rate : {0.0, -1.0, Limits::infinity(), Limits::quiet_NaN()}) {
        EXPECT_THROW(Runtime(simulation, rate), std::invalid_argument) << rate;
    }
}

}  // namespace
}  // namespace apollo::bw
