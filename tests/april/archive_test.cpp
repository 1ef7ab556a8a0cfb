#include <april/logic/classes.h>

#include <gmock/gmock.h>

#include <set>

#include <orrery/engine/archive_file.h>

#include "april/burrow.h"
#include "april/meadow.h"
#include "support/damage.h"
#include "support/scratch.h"

namespace april::saving {

using ::testing::HasSubstr;

class Saving : public orrery::scratch::InScratchFolder {
protected:
    Saving() { registerBurrows(); }
    ~Saving() override { endAprilLibrary(); }

    static std::uint64_t runFor(World& world, int ticks) {
        world.start();
        for (int tick = 0; tick < ticks; ++tick) world.advance();
        world.stop();
        world.simulation().audit();
        return world.simulation().digest();
    }

    Ref<World> reloaded(World& world) {
        EXPECT_TRUE(world.saveAsStg("file", error)) << error;
        return adopt(World::fromStg("file", error));
    }

    std::string error;
};

TEST_F(Saving, AWorldOfUsersClassesGoesOnAsIfUnbroken) {
    const Ref<World> world = burrow();
    const std::uint64_t digest = runFor(*world, 33);
    ASSERT_GT(world->actorCount(), 5);
    const Ref<World> loaded = reloaded(*world);
    ASSERT_TRUE(loaded) << error;
    EXPECT_EQ(loaded->simulation().digest(), digest);
    EXPECT_EQ(loaded->name(), "burrow");
    EXPECT_EQ(loaded->associatedFile(), "file");
    EXPECT_TRUE(loaded->sameUId(*world));
    EXPECT_EQ(dynamic_cast<Burrow&>(*loaded).count, 42);
    EXPECT_EQ(dynamic_cast<Foreman&>(*loaded->director()).count, 33);
    EXPECT_EQ(loaded->eventLine(kLine)->dataCount(), 2);

    const auto& mole = dynamic_cast<Mole&>(*loaded->firstActor());
    EXPECT_EQ(mole.count, 1000 + mole.id());
    EXPECT_EQ(mole.cost(), 2 + 1 + 3 + 1);
    EXPECT_EQ(mole.firstActuator(), mole.claw);
    EXPECT_EQ(mole.firstSensor()->identificator(), kStock);
    EXPECT_EQ(mole.dna(), world->firstActor()->dna());
    EXPECT_EQ(runFor(*loaded, 40), runFor(*world, 40));
}

TEST_F(Saving, TheDigestKnowsWhatObjectsSave) {
    const Ref<World> world = burrow();
    std::set<std::uint64_t> digests{runFor(*world, 10)};
    for (Component* object : std::initializer_list<Component*>{
             world, world->firstActor(), world->firstActor()->firstSensor(), world->director(), world->firstEvent(),
             world->eventLine(kLine), world->eventLine(kLine)->firstEventData(), world->sensorFactory(kEar)}) {
        object->payload().i_ = 1;
        EXPECT_TRUE(digests.insert(world->simulation().digest()).second);
    }
    EXPECT_EQ(reloaded(*world)->simulation().digest(), world->simulation().digest());
}

TEST_F(Saving, LoadingInPlaceGoesBackEvenToBeforeAKindsFirstBirth) {
    for (const int ticks : {2, 20}) {
        const Ref<World> world = burrow();
        const std::uint64_t saved = runFor(*world, ticks);
        Archive archive;
        ASSERT_TRUE(world->save(archive));
        const std::uint64_t later = runFor(*world, 30);
        const Ref<Actor> held(world->firstActor());
        ASSERT_TRUE(world->load(archive)) << world->archiveError();
        EXPECT_FALSE(held->isAlive());
        EXPECT_EQ(world->simulation().digest(), saved);
        EXPECT_EQ(runFor(*world, 30), later);
    }
}

TEST_F(Saving, AModelThatIsBuiltAgainKeepsItsParameters) {
    const Ref<World> world = burrow();
    const std::uint64_t digest = runFor(*world, 20);
    Archive archive;
    world->simulation().save(archive);
    const Ref<World> same = burrow();
    same->start();
    same->simulation().load(archive);
    EXPECT_EQ(same->simulation().digest(), digest);

    const Ref<World> dearer = burrow(4);
    dearer->simulation().load(archive);
    runFor(*dearer, 5);
    ASSERT_GT(dearer->actorCount(), 1);
    for (const Actor* mole = dearer->firstActor(); mole != nullptr; mole = mole->next()) EXPECT_EQ(mole->cost(), 9);
}

TEST_F(Saving, StockFactoriesFieldsAndBareActorsNeedNoRegistration) {
    endAprilLibrary();
    const auto world = make<World>(WorldSpec{.name = "plain", .energy = 90000, .bounds = {16, 8}});
    world->addField("moss", {.start = 3, .growth = 1, .cap = 200, .patches = orrery::Patches{0.25, 3}});
    world->setSeed(5);
    const auto factory = make<GenericActorFactory>(world);
    for (const ID kind : {1, 2}) {
        factory->addNewKind({.kind_ = kind, .cost_ = kind, .age_ = 50, .energy_ = 100});
        factory->dna(kind).addSensor(kStock);
        world->addActorFactory(factory, kind);
    }
    world->addSensorFactory(make<SensorFactory>(world), kStock);
    world->addEventFactory(make<EventFactory>(world), 9);
    adopt(world->createEvent(9));
    world->populate(2, 3);
    make<Brain>(world->firstActor(), 4, 4);
    world->killActor(world->actorAt(1));
    adopt(factory->create(1));

    const Ref<World> loaded = reloaded(*world);
    ASSERT_TRUE(loaded) << error;
    EXPECT_EQ(loaded->actorFactory(1), loaded->actorFactory(2));
    EXPECT_EQ(loaded->actorAt(2)->kind(), 1);
    EXPECT_EQ(loaded->firstEvent()->identificator(), 9);
    for (World* each : {world.get(), loaded.get()}) each->populate(1, 2);
    EXPECT_EQ(runFor(*loaded, 12), runFor(*world, 12));
}

TEST_F(Saving, KindsFromSpecsLoadIntoAWorldThatIsBuiltAlike) {
    const Ref<World> world = meadow::build(meadow::square(32));
    runFor(*world, 25);
    static_cast<void>(world->firstActor()->dna());
    world->actorAt(3)->payload().i_ = 7;
    EXPECT_FALSE(reloaded(*world));
    EXPECT_THAT(error, HasSubstr("file: 'World.Factory.Default' made no world: the kind 'grazer' was made by addKind"));

    const Ref<World> alike = meadow::build(meadow::square(32));
    EXPECT_FALSE(alike->load(orrery::readArchive("file")));
    EXPECT_THAT(alike->archiveError(), HasSubstr("is running"));
    alike->stop();
    ASSERT_TRUE(alike->load(orrery::readArchive("file"))) << alike->archiveError();
    EXPECT_EQ(alike->actorAt(3)->payload().i_, 7);
    EXPECT_EQ(runFor(*alike, 25), runFor(*world, 25));
}

TEST_F(Saving, WhatCouldNotBeLoadedFailsTheSaveByName) {
    class Whisker : public Sensor {
        using Sensor::Sensor;
    };
    class Rumour : public EventData {};
    class Wind : public EventSource {
        using EventSource::EventSource;
    };
    const auto expectFailure = [&](const std::string& cause, const std::function<void(World&)>& spoil) {
        const Ref<World> world = burrow();
        runFor(*world, 6);
        world->start();
        spoil(*world);
        if (cause != "is running") world->stop();
        EXPECT_FALSE(world->saveAsStg("file", error));
        EXPECT_THAT(error, HasSubstr(cause));
        EXPECT_EQ(world->associatedFile(), "");
    };
    expectFailure("is running", [](World&) {});
    expectFailure("Whisker", [](World& world) { make<Whisker>(world.firstActor()); });
    expectFailure("Rumour", [](World& world) { world.eventLine(kLine)->postActivity(make<Rumour>()); });
    expectFailure("Wind", [](World& world) { make<Wind>(&world); });
    expectFailure("no valid DNA", [](World& world) { make<Actor>(&world); });
    expectFailure("calls a closure", [](World& world) { world.simulation().timers().after(9, [] {}); });
    EXPECT_FALSE(std::filesystem::exists("file"));
    EXPECT_FALSE(burrow()->saveAsStg("absent/file", error));
}

TEST_F(Saving, AFailedLoadLeavesNoWorldBehind) {
    ASSERT_TRUE(burrow()->saveAsStg("file", error));
    endAprilLibrary();
    initAprilLibrary();
    EXPECT_EQ(World::fromStg("file", error), nullptr);
    EXPECT_THAT(error, HasSubstr("no WorldFactory named 'Burrows'"));
    make<BurrowFactory>();
    EXPECT_EQ(World::fromStg("file", error), nullptr);
    EXPECT_THAT(error, HasSubstr("the factory 'Moles' is not registered"));
    EXPECT_EQ(World::fromStg("absent", error), nullptr);
    EXPECT_EQ(World::fromStg(Archive()), nullptr);
    EXPECT_EQ(AprilLibrary::worldsCount(), 0);
}

TEST_F(Saving, AFuzzedArchiveLoadsOrChangesNothing) {
    const Ref<World> source = burrow();
    runFor(*source, 12);
    Archive sound;
    ASSERT_TRUE(source->save(sound));
    orrery::Random random(1);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
        Archive damaged;
        damaged.put("count", sound.get<std::uint64_t>("count"));
        orrery::copyDamaged(sound.group("april"), damaged.addGroup("april"), random, 80);
        const Ref<World> world = burrow();
        const std::uint64_t digest = runFor(*world, 6);
        if (!world->load(damaged)) {
            ++refused;
            ASSERT_EQ(world->simulation().digest(), digest) << world->archiveError();
        }
        world->simulation().audit();
        AprilLibrary::remWorld(world);
    }
    EXPECT_GT(refused, 100);
}

}  // namespace april::saving
