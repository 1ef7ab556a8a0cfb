#include <gmock/gmock.h>

#include <thread>

#include <april/aprillibrary.h>
#include <april/logic/eventfactory.h>
#include <april/logic/worldfactory.h>

#include "april/stage.h"

namespace april {
namespace {

using testing::ElementsAre;

class Library : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(initAprilLibrary()); }
    void TearDown() override {
        endAprilLibrary();
        EXPECT_EQ(Counting::existing, 0);
    }
};

struct CountedWorld final : World, Counting {
    using World::World;
};

/// Writes down what it is asked.
struct Diarist final : Director, Counting {
    using Director::Director;

    bool start() override {
        diary.emplace_back("start");
        return willing;
    }
    void stop() override { diary.emplace_back("stop"); }
    void advance() override {
        diary.emplace_back("advance");
        stepTime();
    }

    std::vector<std::string> diary;
    bool willing = true;
};

using Running = Stage;

}  // namespace

TEST_F(Library, OpensAndClosesAnyNumberOfTimes) {
    EXPECT_TRUE(initAprilLibrary());
    EXPECT_NE(AprilLibrary::unique(), nullptr);
    make<CountedWorld>("left over", 10)->start();
    EXPECT_EQ(Counting::existing, 1);
    endAprilLibrary();
    EXPECT_EQ(Counting::existing, 0);
    endAprilLibrary();
    EXPECT_EQ(AprilLibrary::unique(), nullptr);
    EXPECT_FALSE(AprilLibrary::hasWorld(make<World>("unlisted", 10)));
    EXPECT_TRUE(initAprilLibrary());
    EXPECT_EQ(AprilLibrary::worldsCount(), 0);
}

TEST_F(Library, ListsWorldsAndKeepsOneCurrent) {
    const auto a = make<World>(AprilLibrary::uniqueWorldName("w%1"), 1);
    const auto b = make<World>(AprilLibrary::uniqueWorldName("w%1"), 1);
    const auto c = make<World>(AprilLibrary::uniqueWorldName("w"), 1);
    EXPECT_FALSE(AprilLibrary::hasWorld(make<World>(WorldSpec{})));
    EXPECT_EQ(c->name(), "w3");
    EXPECT_EQ(AprilLibrary::worldsCount(), 3);
    EXPECT_EQ(AprilLibrary::firstWorld(), a);
    EXPECT_EQ(AprilLibrary::findWorld("w2"), b);
    EXPECT_EQ(AprilLibrary::findWorld("w4"), nullptr);
    EXPECT_EQ(AprilLibrary::worldAt(3), nullptr);
    EXPECT_EQ(nextWorld_(a), b);
    EXPECT_EQ(prevWorld_(a), nullptr);
    EXPECT_EQ(AprilLibrary::crtWorld(), a);

    EXPECT_TRUE(AprilLibrary::setCrtWorld(b));
    b->start();
    EXPECT_TRUE(AprilLibrary::remWorld(b));
    EXPECT_FALSE(b->isRunning());
    EXPECT_FALSE(AprilLibrary::remWorld(b));
    EXPECT_FALSE(AprilLibrary::setCrtWorld(b));
    EXPECT_EQ(AprilLibrary::crtWorld(), a);
    AprilLibrary::remWorld(a);
    EXPECT_EQ(AprilLibrary::crtWorld(), c);
}

TEST_F(Library, MakesFactoriesByName) {
    const FactoryCreator creator = [](World* world, const std::string&) -> Factory* { return new Factory(world); };
    const FactoryCreator other = [](World*, const std::string&) -> Factory* { return nullptr; };
    EXPECT_TRUE(AprilLibrary::registerFactory("mine", creator));
    EXPECT_FALSE(AprilLibrary::registerFactory("mine", other));
    EXPECT_EQ(adopt(AprilLibrary::factoryForString(nullptr, "mine"))->factoryType(), FTyGeneric);
    EXPECT_FALSE(AprilLibrary::unregisterFactory("mine", other));
    EXPECT_TRUE(AprilLibrary::unregisterFactory("mine", creator));
    EXPECT_EQ(AprilLibrary::factoryForString(nullptr, "mine"), nullptr);

    const std::map<std::string, FactoryType> stock{
        {"Actor.Factory.Default", FTyActor},   {"Actor.Factory.Generic", FTyGenericActor},
        {"Sensor.Factory.Default", FTySensor}, {"Reflex.Factory.Default", FTyReflex},
        {"Brain.Factory.Default", FTyBrain},   {"Actuator.Factory.Default", FTyActuator},
        {"Event.Factory.Default", FTyEvent}};
    for (const auto& [name, type] : stock)
        EXPECT_EQ(adopt(AprilLibrary::factoryForString(nullptr, name))->factoryType(), type);
}

TEST_F(Library, KeepsWorldFactoriesUntilItCloses) {
    struct Maker final : WorldFactory, Counting {
        using WorldFactory::WorldFactory;
    };
    make<Maker>("maker");
    make<Maker>("maker");
    EXPECT_EQ(Counting::existing, 1);
    EXPECT_EQ(AprilLibrary::findWorldFactory("maker")->factoryType(), FTyWorld);
    const Ref<World> world = adopt(AprilLibrary::findWorldFactory("maker")->create("named", 7));
    EXPECT_EQ(world->name(), "named");
    EXPECT_EQ(world->energy(), 7);
    EXPECT_NE(AprilLibrary::findWorldFactory(world->factoryName()), nullptr);
}

TEST_F(Library, ServesWorldsOnManyThreads) {
    std::vector<std::uint64_t> digests(4);
    {
        std::vector<std::jthread> threads;
        threads.reserve(digests.size());
        for (std::uint64_t& digest : digests) {
            threads.emplace_back([&digest] {
                const auto world = make<World>("side by side", 1000);
                world->populate(addKind(*world, {.name = "a", .energy = 10, .cost = 1, .age = 50}), 20);
                world->start();
                for (int tick = 0; tick < 5; ++tick) world->advance();
                digest = world->simulation().digest();
                AprilLibrary::remWorld(world);
            });
        }
    }
    EXPECT_THAT(digests, testing::Each(digests[0]));
    EXPECT_EQ(AprilLibrary::worldsCount(), 0);
}

TEST(References, MacrosAndRefsCountAlike) {
    auto* world = new CountedWorld(WorldSpec{});
    INC_REF(world, nullptr);
    OWN_CREF(world, world);
    Ref<World> held(world);
    Ref<Component> base = held;
    EXPECT_EQ(world->refCount(), 4);
    EXPECT_EQ(base->payload().i_, 0);
    EXPECT_EQ(base->identificator(), InvalidId);
    EXPECT_EQ(base->factory(), nullptr);
    DEC_REF(world, nullptr);
    REMOVE_CONSTRUCTOR_REF(world);
    held = nullptr;
    EXPECT_EQ(Counting::existing, 1);
    base = nullptr;
    EXPECT_EQ(Counting::existing, 0);
}

TEST(Ids, AreNamedAndCountUp) {
    UniqueId ids;
    ids.insertId(2, "two");
    EXPECT_EQ(ids.addNewId("one"), 1);
    EXPECT_EQ(ids.addNewId(), 3);
    EXPECT_EQ(ids.checkAddId("two"), 2);
    EXPECT_EQ(ids.checkAddId("Two"), 4);
    EXPECT_EQ(ids.checkAddId(""), InvalidId);
    ids.checkAddId(2, "ignored");
    ids.checkAddId(3, "one");
    EXPECT_EQ(ids.nameForId(2), "two");
    EXPECT_EQ(ids.idValue("one"), 1);
    ids.insertId(1, "first");
    EXPECT_EQ(ids.idValue("one"), 3);
    EXPECT_EQ(ids.idValue(""), InvalidId);
    EXPECT_EQ(ids.nameForId(9), "");
    EXPECT_FALSE(ids.isIDAssigned(9));
    EXPECT_EQ(ids.allocatedIds().size(), 4);
    EXPECT_TRUE(ids.sameUId(UniqueId(ids)));
    EXPECT_FALSE(ids.sameUId(UniqueId()));
}

TEST(Stopping, BeforeAnyStartDoesNothing) {
    const auto world = make<World>(WorldSpec{});
    world->stop();
    world->advance();
    EXPECT_EQ(world->currentTime(), 0);
    EXPECT_EQ(world->director(), nullptr);
    EXPECT_THROW(make<World>(WorldSpec{.bounds = {.width = 0}}), std::invalid_argument);
}

TEST_F(Running, TimeSurvivesAPause) {
    advance(2);
    world->stop();
    advance();
    EXPECT_TRUE(world->start());
    world->simulation().advance();
    EXPECT_EQ(world->currentTime(), 3);
}

TEST_F(Running, TheTotalChangesOnlyWhileStoppedAndNeverBelowWhatIsBound) {
    world->populate(kind({.energy = 100}), 3);
    EXPECT_FALSE(world->setTotEnergy(20000));
    world->stop();
    EXPECT_FALSE(world->setTotEnergy(299));
    for (const Energy total : {500, 20000, 300}) {
        EXPECT_TRUE(world->setTotEnergy(total));
        EXPECT_EQ(world->energyBounded(), 300);
        EXPECT_EQ(world->energyFree(), total - 300);
    }
}

TEST_F(Running, ADirectorReplacesTheWholeTick) {
    const Ref<Actor> actor = spawn(kind({}));
    auto director = make<Diarist>(world);
    EXPECT_FALSE(world->setDirector(director));
    world->stop();
    EXPECT_FALSE(world->setDirector(make<Director>(nullptr)));
    EXPECT_TRUE(world->setDirector(director));
    director->willing = false;
    EXPECT_FALSE(world->start());
    advance();
    director->willing = true;
    EXPECT_TRUE(world->start());
    advance();
    world->stop();
    EXPECT_THAT(director->diary, ElementsAre("start", "start", "advance", "stop"));
    EXPECT_EQ(world->currentTime(), 1);
    EXPECT_EQ(actor->age(), 0);

    director = nullptr;
    EXPECT_TRUE(world->setDirector(world->director()));
    EXPECT_EQ(Counting::existing, 1);
    world->setDirector(nullptr);
    EXPECT_EQ(Counting::existing, 0);
    world->start();
    advance();
    EXPECT_EQ(actor->age(), 1);
}

TEST_F(Running, StoppingAndNestedTicksWaitForTheEnd) {
    int turns = 0;
    world->populate(kind({.brains = {scripted<Brain>([&](auto&) {
                              ++turns;
                              world->stop();
                              world->advance();
                              world->director()->advance();
                              EXPECT_TRUE(world->isRunning());
                              EXPECT_FALSE(world->setDirector(nullptr));
                          })}}),
                    3);
    advance(2);
    EXPECT_EQ(turns, 3);
    EXPECT_EQ(world->currentTime(), 1);
    EXPECT_FALSE(world->isRunning());
}

TEST_F(Running, AThrowLetsTheTickFinishAndTheFirstComesOut) {
    int turns = 0;
    world->populate(
        kind({.brains = {scripted<Brain>([&](auto&) { throw std::runtime_error(std::to_string(++turns)); })}}), 3);
    EXPECT_THAT([&] { world->advance(); }, testing::ThrowsMessage<std::runtime_error>("1"));
    EXPECT_EQ(turns, 3);
    EXPECT_THAT([&] { world->advance(); }, testing::ThrowsMessage<std::runtime_error>("4"));
}

TEST_F(Running, AWorldDroppedInItsOwnTickLastsToTheEnd) {
    int turns = 0;
    world->populate(kind({.brains = {scripted<Brain>([&](auto&) {
                              ++turns;
                              world = nullptr;
                          })}}),
                    3);
    const Ref<Actor> survivor(world->firstActor());
    world->advance();
    EXPECT_EQ(turns, 3);
    EXPECT_EQ(survivor->world(), nullptr);
    EXPECT_FALSE(survivor->isAlive());
    EXPECT_EQ(survivor->age(), 1);
    EXPECT_EQ(survivor->next(), nullptr);
    EXPECT_TRUE(survivor->remBrain(survivor->firstBrain()));
}

TEST_F(Running, RandomMacrosFollowTheCallingWorldsSeed) {
    const auto drawsWith = [&](std::uint64_t seed) {
        open({});
        world->setSeed(seed);
        std::vector<double> draws;
        world->simulation().timers().after(1, [&] {
            draws = {RAND_0_1, RAND_ARROUND_0, RAND_ARROUND_1, static_cast<double>(RANDINT_0_MAX(1000)),
                     DNA::dnaNoise()};
        });
        static_cast<void>(RAND_0_1);
        advance();
        return draws;
    };
    EXPECT_EQ(drawsWith(5), drawsWith(5));
    EXPECT_NE(drawsWith(5), drawsWith(6));
    for (int i = 0; i < 1000; ++i) {
        ASSERT_LE(std::abs(RAND_ARROUND_0), 0.5);
        ASSERT_LE(std::abs(RAND_ARROUND_1 - 1), 0.5);
        ASSERT_LE(std::abs(DNA::dnaNoise()), 5e-7);
        ASSERT_THAT(RANDINT_0_MAX(3), testing::AnyOf(0, 1, 2));
    }
}

TEST_F(Running, FactoriesAreOneForEachIdAndSort) {
    struct Eyes final : SensorFactory, Counting {
        using SensorFactory::SensorFactory;
    };
    auto eyes = make<Eyes>(world);
    EXPECT_TRUE(world->addSensorFactory(eyes, 1));
    EXPECT_TRUE(world->addSensorFactory(eyes, 2));
    EXPECT_FALSE(world->addSensorFactory(make<SensorFactory>(world), 1));
    EXPECT_FALSE(world->addSensorFactory(eyes, InvalidId));
    EXPECT_EQ(world->sensorFactories().size(), 2);
    EXPECT_EQ(world->findSensorFactory("Sensor.Factory.Default"), eyes);
    EXPECT_EQ(world->findSensorFactory("other"), nullptr);
    EXPECT_FALSE(world->remSensorFactory(eyes, 3));
    EXPECT_TRUE(world->remSensorFactory(eyes, 1) && world->remSensorFactory(eyes, 2));
    eyes = nullptr;
    EXPECT_EQ(Counting::existing, 0);

    world->addActorFactory(make<ActorFactory>(world), 1);
    world->addReflexFactory(make<ReflexFactory>(world), 1);
    world->addBrainFactory(make<BrainFactory>(world), 1);
    world->addActuatorFactory(make<ActuatorFactory>(world), 1);
    world->addEventFactory(make<EventFactory>(world), 1);
    EXPECT_EQ(world->actorFactories().size() + world->reflexFactories().size() + world->brainFactories().size() +
                  world->actuatorFactories().size() + world->eventFactories().size(),
              5);
    EXPECT_TRUE(world->remActorFactory(world->findActorFactory("Actor.Factory.Default"), 1));
    EXPECT_TRUE(world->remReflexFactory(world->findReflexFactory("Reflex.Factory.Default"), 1));
    EXPECT_TRUE(world->remBrainFactory(world->findBrainFactory("Brain.Factory.Default"), 1));
    EXPECT_TRUE(world->remActuatorFactory(world->findActuatorFactory("Actuator.Factory.Default"), 1));
    EXPECT_TRUE(world->remEventFactory(world->findEventFactory("Event.Factory.Default"), 1));
    EXPECT_EQ(world->createActor(1), nullptr);
    EXPECT_EQ(world->createEvent(1), nullptr);
}

}  // namespace april
