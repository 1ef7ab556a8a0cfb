#include <gmock/gmock.h>

#include <set>

#include "april/stage.h"

namespace april {
namespace {

using testing::ElementsAre;

constexpr ID IdKind = 10;
constexpr ID IdSensor = 11;
constexpr ID IdReflex = 12;
constexpr ID IdBrain = 13;
constexpr ID IdActuator = 14;

/// A kind with the four stock parts: each binds 10 and costs 1.
class Actors : public Stage {
protected:
    void SetUp() override {
        Stage::SetUp();
        world->addSensorFactory(make<SensorFactory>(world), IdSensor);
        world->addReflexFactory(make<ReflexFactory>(world), IdReflex);
        world->addBrainFactory(make<BrainFactory>(world), IdBrain);
        world->addActuatorFactory(make<ActuatorFactory>(world), IdActuator);
        world->addActorFactory(make<GenericActorFactory>(world), IdKind);
        GenericActorFactory::findMyself(world)->addNewKind({.kind_ = IdKind, .cost_ = 1, .age_ = 1000, .energy_ = 50});
        dna().addSensor(IdSensor);
        dna().addReflex(IdReflex);
        dna().addBrain(IdBrain);
        dna().addActuator(IdActuator);
    }

    [[nodiscard]] DNA& dna() const { return GenericActorFactory::findMyself(world)->dna(IdKind); }

    void leaveFree(Energy free) const {
        world->stop();
        world->setTotEnergy(world->energyBounded() + free);
        world->start();
    }
};

/// Sets energy in the 2013 manner, and gives up without removing the part if that fails.
struct Costly final : SensorFactory {
    using SensorFactory::SensorFactory;

    Sensor* create(Actor* actor, ID /*id*/) override {
        auto part = make<Scripted<Sensor>>(actor, nullptr);
        return setEnergy(part, 30, 2) ? part.release() : nullptr;
    }
};

/// Writes down the steps of its birth, with the free energy at each.
struct Witness final : Actor, Counting {
    explicit Witness(World* world) : Actor(world) { note("create"); }

    bool decodeDNA() override {
        note("decodeDNA");
        return Actor::decodeDNA();
    }
    void makeAlive() override {
        note("makeAlive");
        Actor::makeAlive();
    }
    void inserted() override { note(isAlive() ? "inserted" : "inserted too soon"); }
    void note(const std::string& step) { steps.push_back(step + " " + std::to_string(world()->energyFree())); }

    std::vector<std::string> steps;
};

struct WitnessFactory final : ActorFactory {
    WitnessFactory(World* world, ID kind, const DNA& dna) : ActorFactory(world) {
        addMyself(kind);
        defaultDNA() = dna;
    }

    Actor* create(ID /*kind*/) override {
        auto* actor = new Witness(world());
        setDNA(actor);
        return actor;
    }
};

}  // namespace

TEST_F(Actors, PartsAreMadeAndChargedOnceAndAllComesBack) {
    world->insertId(IdKind, "kinds.test");
    world->insertId(IdBrain, "brains.test");
    const Ref<Actor> actor = spawn(IdKind);
    EXPECT_EQ(actor->kindName(), "kinds.test");
    EXPECT_EQ(actor->dna(), DNA(world, IdKind));
    EXPECT_EQ(actor->factory(), world->actorFactory(IdKind));
    EXPECT_EQ(actor->totalEnergy(), 90);
    EXPECT_EQ(world->energyBounded(), 90);
    EXPECT_EQ(actor->cost(), 5);
    EXPECT_EQ(nextSensor_(actor->firstSensor()), nullptr);
    EXPECT_EQ(actor->findSensor(IdSensor), actor->firstSensor());
    EXPECT_EQ(actor->findReflex(IdReflex), actor->firstReflex());
    EXPECT_EQ(actor->findActuator(IdSensor), nullptr);
    const Brain* brain = actor->findBrain(IdBrain);
    EXPECT_TRUE(brain->isValid());
    EXPECT_EQ(brain->myName(), "brains.test");
    EXPECT_EQ(brain->factory(), world->brainFactory(IdBrain));

    advance(10);
    EXPECT_TRUE(actor->isAlive());
    EXPECT_EQ(world->energyBounded(), 40);
    advance();
    EXPECT_FALSE(actor->isAlive());
    EXPECT_EQ(actor->age(), 11);
    EXPECT_EQ(actor->totalEnergy(), 0);
    EXPECT_EQ(world->energyFree(), world->energy());
}

TEST_F(Actors, AFailedBirthMovesNothing) {
    world->addSensorFactory(make<Costly>(world), 20);
    dna().addSensor(20);
    for (const Energy free : {0, 29, 60, 119}) {
        leaveFree(free);
        EXPECT_EQ(world->createActor(IdKind), nullptr);
        EXPECT_EQ(world->energyFree(), free);
        EXPECT_EQ(world->firstActor(), nullptr);
        EXPECT_EQ(Counting::existing, 0);
    }
    leaveFree(120);
    EXPECT_EQ(world->populate(IdKind, 5), 1);
}

TEST_F(Actors, PartsForTheLivingAreChargedOrRefused) {
    world->addSensorFactory(make<Costly>(world), 20);
    const Ref<Actor> actor = spawn(IdKind);
    leaveFree(45);
    const Ref<Sensor> made = adopt(world->createSensor(actor, 20));
    EXPECT_EQ(world->energyFree(), 15);
    EXPECT_EQ(world->createSensor(actor, 20), nullptr);
    EXPECT_EQ(make<Reflex>(actor, 1, 16)->actor(), nullptr);
    EXPECT_EQ(make<Reflex>(actor, 3, 15)->actor(), actor);
    EXPECT_EQ(world->energyFree(), 0);
    EXPECT_EQ(world->createReflex(actor, IdReflex), nullptr);
    EXPECT_EQ(actor->cost(), 10);
    EXPECT_EQ(actor->firstSensor(), made);
    EXPECT_EQ(prevSensor_(nextSensor_(made)), made);

    EXPECT_TRUE(actor->remSensor(made));
    EXPECT_FALSE(actor->remSensor(made));
    EXPECT_TRUE(actor->remReflex(actor->firstReflex()) && actor->remActuator(actor->firstActuator()));
    EXPECT_EQ(world->energyFree(), 55);
    EXPECT_EQ(actor->cost(), 4);
    EXPECT_NE(adopt(world->createBrain(actor, IdBrain)), nullptr);
    EXPECT_NE(adopt(world->createActuator(actor, IdActuator)), nullptr);
    EXPECT_EQ(world->createBrain(actor, 99), nullptr);

    // Straight from a factory, a part is paid for before the next upkeep.
    adopt(world->sensorFactory(20)->create(actor, 20));
    EXPECT_EQ(world->energyFree(), 35);
    advance();
    EXPECT_EQ(world->energyFree(), 5 + 8);
}

TEST_F(Actors, AComponentWithoutAFactoryIsLeftOutWithOneWarning) {
    dna().addSensor(77);
    testing::internal::CaptureStderr();
    EXPECT_EQ(world->populate(IdKind, 3), 3);
    const std::string warnings = testing::internal::GetCapturedStderr();
    EXPECT_THAT(warnings, testing::HasSubstr("77"));
    EXPECT_EQ(std::ranges::count(warnings, '\n'), 1);
    EXPECT_EQ(world->firstActor()->totalEnergy(), 90);
}

TEST_F(Actors, TheBaseFactoryHasNumbersOfItsOwn) {
    world->addActorFactory(make<ActorFactory>(world), 30);
    const Ref<Actor> actor = spawn(30);
    EXPECT_THAT(actor->dna().valuesI(), ElementsAre(30, 0, 0, 0, 0, 1, 100, 100));
    GenericActorFactory* generic = GenericActorFactory::findMyself(world);
    EXPECT_FALSE(generic->addNewKind({.kind_ = IdKind}));
    EXPECT_EQ(generic->dnaList().size(), 1);
    EXPECT_FALSE(generic->dna(31).isValid());
    world->addActorFactory(generic, 31);
    EXPECT_EQ(world->createActor(31), nullptr);
}

TEST_F(Actors, ABirthTakesItsStepsInOrderAndKeepsTheClass) {
    make<WitnessFactory>(world, 30, dna());
    const auto* parent = dynamic_cast<Witness*>(spawn(30).get());
    EXPECT_THAT(parent->steps, ElementsAre("create 10000", "decodeDNA 10000", "makeAlive 9910", "inserted 9910"));
    EXPECT_EQ(parent->kind(), 30);
    world->feed(world->firstActor(), 100);
    advance(3);
    EXPECT_EQ(world->firstActor(), parent);
    const Ref<Actor> child = adopt(world->createOffspring(world->firstActor()));
    EXPECT_EQ(dynamic_cast<Witness&>(*child).steps.size(), 4);
    EXPECT_EQ(child->birth(), 3);
    EXPECT_EQ(child->death(), 3 + child->toLive());
}

TEST_F(Actors, ParentsPayTheWholeChildInHalves) {
    world->addSensorFactory(make<Costly>(world), 20);
    dna().initDNA({.kind_ = IdKind, .cost_ = 1, .age_ = 1000, .energy_ = 7});
    dna().addSensor(20);
    const Ref<Actor> first = spawnAt(IdKind, 2.5, 3.5);
    const Ref<Actor> second = spawn(IdKind);
    world->feed(first, 30);
    world->feed(second, 10);
    leaveFree(0);
    EXPECT_EQ(world->createOffspring(first, second), nullptr);
    EXPECT_EQ(first->energy(), 37);
    EXPECT_EQ(second->energy(), 17);
    EXPECT_TRUE(world->give(first, second, 1));
    const Ref<Actor> child = adopt(world->createOffspring(first, second));
    EXPECT_EQ(child->totalEnergy(), 37);
    EXPECT_EQ(first->energy(), 17);
    EXPECT_EQ(second->energy(), 0);
    EXPECT_EQ(child->generation(), 1);
    EXPECT_EQ(child->x(), 2.5);
    EXPECT_EQ(child->y(), 3.5);
    EXPECT_EQ(world->createOffspring(first), nullptr);
    EXPECT_EQ(world->createOffspring(first, spawn(kind({}))), nullptr);
}

TEST_F(Actors, EnergyMovesWholeOrNotAtAll) {
    orrery::EnergyField& grass = world->addField("grass", {.start = 5, .cap = 5});
    const Ref<Actor> actor = spawnAt(IdKind, 1.5, 2.5);
    EXPECT_FALSE(world->feed(actor, world->energyFree() + 1));
    EXPECT_FALSE(world->take(actor, 51));
    EXPECT_FALSE(world->give(actor, spawn(IdKind), 51));
    EXPECT_TRUE(world->take(actor, 49));
    EXPECT_EQ(world->graze(actor, "grass", 3), 3);
    EXPECT_EQ(world->graze(actor, "grass", 3), 2);
    EXPECT_EQ(world->graze(actor, "moss", 3), 0);
    EXPECT_EQ(grass.amount(21), 0);
    EXPECT_EQ(actor->energy(), 6);
    world->killActor(actor);
    EXPECT_FALSE(world->feed(actor, 1));
    EXPECT_FALSE(world->feed(nullptr, 1));
}

TEST_F(Actors, OneWhoCannotPayDiesWithoutDebt) {
    const Ref<Actor> actor = spawn(kind({.energy = 1, .cost = 3}));
    advance();
    EXPECT_FALSE(actor->isAlive());
    EXPECT_EQ(world->energyFree(), world->energy());
}

TEST_F(Actors, SpansLieEvenlyAroundTheAge) {
    for (const std::uint64_t age : {1, 15, 100}) {
        open({});
        world->populate(kind({.age = age}), 300);
        std::map<std::uint64_t, std::uint64_t> spans;
        for (const Actor* actor : everyone()) ++spans[actor->toLive()];
        EXPECT_EQ(spans.begin()->first, age - (age / 16));
        EXPECT_EQ(spans.size(), (age / 16 * 2) + 1);
        const auto [shortest, count] = *spans.begin();
        advance(static_cast<int>(shortest));
        EXPECT_EQ(std::ranges::count_if(everyone(), &Actor::dies), count);
        advance();
        EXPECT_EQ(world->actorCount(), 300 - count);
    }
}

TEST_F(Actors, TheBareAreListedLastAndPassedOver) {
    const auto bare = make<Actor>(world);
    make<Scripted<Brain>>(bare, [](auto&) { FAIL(); });
    const Ref<Actor> first = spawn(IdKind);
    const Ref<Actor> second = spawn(kind({}));
    advance();
    EXPECT_THAT(everyone(), ElementsAre(first, second, bare));
    EXPECT_EQ(prevActor_(bare), second);
    EXPECT_EQ(prevActor_(first), nullptr);
    for (const int index : {2, 0, 1, 0}) EXPECT_EQ(world->actorAt(index), everyone()[index]);
    EXPECT_EQ(world->actorAt(3), nullptr);
    EXPECT_TRUE(bare->dies());
    EXPECT_EQ(bare->id() + bare->kind() + bare->age() + bare->toLive() + bare->totalEnergy() + bare->cost(), 0);
    EXPECT_FALSE(bare->moveTo(1, 1));
    EXPECT_TRUE(world->killActor(bare));
    EXPECT_FALSE(world->killActor(bare));
    EXPECT_EQ(world->actorCount(IdKind), 1);
}

TEST_F(Actors, TheDeadStillLeadToTheirNeighbours) {
    world->populate(IdKind, 5);
    const std::vector<Actor*> all = everyone();
    const Ref<Actor> middle(all[2]);
    for (const int index : {2, 3, 1}) world->killActor(all[index]);
    EXPECT_EQ(middle->next(), all[4]);
    EXPECT_EQ(middle->prev(), all[0]);
}

TEST_F(Actors, ADeadIdNeverResolves) {
    const ID mayfly = kind({.age = 1});
    const orrery::Id dead = spawn(mayfly)->id();
    std::set<orrery::Id> seen{dead};
    advance(2);
    for (int round = 0; round < 50; ++round) {
        const Ref<Actor> heir = spawn(mayfly);
        ASSERT_TRUE(seen.insert(heir->id()).second);
        ASSERT_EQ(world->findActor(heir->id()), heir);
        ASSERT_EQ(world->findActor(dead), nullptr);
        advance(2);
    }
}

TEST_F(Actors, PartsRunOldestActorFirstByRoleAndNewestFirst) {
    std::string log;
    const auto say = [&](char letter) {
        return [&log, letter](auto& part) { log += letter + std::to_string(part.actor()->id()); };
    };
    const ID one = kind({.sensors = {scripted<Sensor>(say('s')), scripted<Sensor>(say('S'))},
                         .reflexes = {scripted<Reflex>(say('r'))},
                         .brains = {scripted<Brain>(say('b'))},
                         .actuators = {scripted<Actuator>(say('a'))}});
    const ID other = kind({.brains = {scripted<Brain>(say('x'))}});
    for (const ID id : {one, other, one}) world->populate(id, 1);
    advance();
    EXPECT_EQ(log, "S1s1r1b1a1x2S3s3r3b3a3");
    log.clear();
    make<Scripted<Sensor>>(world->actorAt(1), say('n'));
    world->firstActor()->remBrain(world->firstActor()->firstBrain());
    advance();
    EXPECT_EQ(log, "S1s1r1a1n2x2S3s3r3b3a3");
}

TEST_F(Actors, EachOfTenWhoKillThemselvesGetsOneTurn) {
    int turns = 0;
    const auto end = [&](auto& part) {
        EXPECT_TRUE(world->killActor(part.actor()));
        EXPECT_FALSE(world->killActor(part.actor()));
        turns += static_cast<int>(part.actor()->age());
    };
    world->populate(kind({.sensors = {scripted<Sensor>(end)}, .brains = {scripted<Brain>([](auto&) { FAIL(); })}}), 10);
    advance();
    EXPECT_EQ(turns, 10);
    EXPECT_EQ(Counting::existing, 0);
}

TEST_F(Actors, TheKilledAndTheNewbornDoNotActAndNobodyElseLosesATurn) {
    std::vector<orrery::Id> turns;
    const ID id = kind({.energy = 5, .cost = 1, .brains = {scripted<Brain>([&](auto& part) {
                                                    turns.push_back(part.actor()->id());
                                                    if (turns.size() > 1) return;
                                                    world->killActor(world->findActor(3));
                                                    world->populate(part.actor()->kind(), 1);
                                                })}});
    world->populate(id, 4);
    world->take(world->firstActor(), 5);
    world->simulation().timers().after(1, [&] { world->populate(id, 1); });
    advance();
    EXPECT_THAT(turns, ElementsAre(2, 4));
    EXPECT_EQ(world->findActor(5)->age(), 0);
    advance();
    EXPECT_THAT(turns, ElementsAre(2, 4, 2, 4, 5, 6));
}

TEST_F(Actors, AConstructorThatThrowsLeavesNothingListed) {
    struct BadPart final : Brain {
        explicit BadPart(Actor* actor) : Brain(actor, 1, 10) { throw std::runtime_error("no"); }
    };
    struct BadActor final : Actor {
        explicit BadActor(World* world) : Actor(world) { throw std::runtime_error("no"); }
    };
    EXPECT_THROW(make<BadActor>(world), std::runtime_error);
    EXPECT_THROW(static_cast<void>(spawn(kind({.brains = {objectComponent<BadPart>("bad")}}))), std::runtime_error);
    EXPECT_EQ(world->firstActor(), nullptr);
    const Ref<Actor> actor = spawn(kind({}));
    EXPECT_THROW(make<BadPart>(actor), std::runtime_error);
    EXPECT_EQ(actor->firstBrain(), nullptr);
    EXPECT_EQ(world->energyBounded(), 0);
}

}  // namespace april
