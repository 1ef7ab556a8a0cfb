#include <gmock/gmock.h>

#include <atomic>

#include "april/meadow.h"
#include "april/stage.h"

namespace april {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using Batches = Stage;

/// Deals the actors' turns out to the simulation's workers.
struct Dealer final : Director {
    using Director::Director;

    void advance() override {
        stepTime();
        growFields();
        payUpkeep();
        runComponents([&](std::span<Actor* const> actors) {
            world()->simulation().workers().parallelFor(actors.size(), 8,
                                                        [&](std::size_t first, std::size_t last, int) {
                                                            for (Actor* actor : actors.subspan(first, last - first))
                                                                runActor(actor);
                                                        });
        });
        commit();
    }
};

std::uint64_t digestAfter(const Ref<World>& world, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) world->advance();
    world->simulation().audit();
    return world->simulation().digest();
}

/// The meadow's grazers, with object components that do nothing around their batch ones.
Ref<World> meadowWithObjects(const meadow::Spec& spec) {
    KindSpec grazer = meadow::grazer(spec);
    grazer.sensors.push_back(scripted<Sensor>(nullptr));
    grazer.actuators.push_back(scripted<Actuator>(nullptr));
    return meadow::build(spec, {{grazer, 16}});
}

}  // namespace

TEST_F(Batches, KeepColumnsAndGenesAndSpendThroughTheLedger) {
    const ID id = kind({.energy = 10, .actuators = {scriptedBatch([](Declaration& declaration) {
                                          const auto sums = declaration.column<double>("sum");
                                          const Genes genes = declaration.genes(2, 3, 4);
                                          return [=](Chunk& chunk) {
                                              for (std::size_t i = 0; i < chunk.size(); ++i) {
                                                  chunk.own(sums)[i] +=
                                                      chunk.genes(genes, i)[1] * static_cast<double>(chunk.spend(i, 4));
                                              }
                                          };
                                      })}});
    world->populate(id, 600);
    advance(3);
    EXPECT_EQ(world->energyBounded(), 0);
    const orrery::Table& table = *world->simulation().all<orrery::Table>().at(0);
    for (const Actor* actor : everyone()) {
        const double gene = actor->dna().getView(actor->dna().actuators()[0]).value(1);
        ASSERT_NEAR(gene, 3.5, 0.5);
        ASSERT_EQ(table.column<double>("sum")[table.find(actor->id())], gene * 10);
    }
    world->feed(world->firstActor(), 10);
    EXPECT_EQ(table.column<double>("sum")[table.find(adopt(world->createOffspring(world->firstActor()))->id())], 0);
}

TEST_F(Batches, SeeNeighboursAsThePassBeganAndDrawById) {
    const ID id =
        kind({.name = "walker",
              .actuators = {scriptedBatch([](Declaration& declaration) {
                  const Neighbours near = declaration.readsNeighbours("walker", 1.5);
                  return [=](Chunk& chunk) {
                      Chunk::Array<float> east{};
                      Chunk::Array<float> north{};
                      for (std::size_t i = 0; i < chunk.size(); ++i) {
                          chunk.forEachNeighbour(near, i, [&](const auto& other) { east[i] += other.dx; });
                          north[i] = static_cast<float>(
                              chunk.draws(orrery::Purpose("step")).of(chunk.ids()[i]).below(4) + chunk.time());
                      }
                      chunk.move(east.data(), north.data());
                  };
              })}});
    const Ref<Actor> left = spawnAt(id, 9.5, 1);
    const Ref<Actor> right = spawnAt(id, 0.5, 1);
    advance();
    EXPECT_EQ(left->x(), 0.5);
    EXPECT_EQ(right->x(), 9.5);
    EXPECT_EQ(left->y(), 2 + world->simulation().draws(orrery::Purpose("step")).of(left->id()).below(4));
}

TEST_F(Batches, ARefusedKindLeavesNothingBehind) {
    const auto refuses = [&](KindSpec spec, const char* message) {
        spec.name = "odd";
        EXPECT_THAT([&] { addKind(*world, spec); }, ThrowsMessage<std::invalid_argument>(HasSubstr(message)));
    };
    using namespace builtin;
    refuses({.sensors = {energy(1), field({"moss"})}}, "odd.sensors.1: the world has no field named 'moss'");
    refuses({.sensors = {energy(0)}}, "at least 1");
    refuses({.sensors = {nearest("odd", -1)}}, "a distance is from 0");
    refuses({.sensors = {presence({"odd", {NAN}})}}, "finite");
    refuses({.sensors = {presence({"odd", std::vector<double>(5000)})}}, "at most 4096 inputs and outputs");
    refuses({.sensors = {ComponentSpec{}}}, "either");
    refuses({.reflexes = {reflex({}, "fly")}}, "no actuator named 'fly'");
    refuses({.brains = {network({2000, 2000})}}, "genes");
    refuses({.brains = {energy(1)}}, "only sensors and actuators");
    refuses({.actuators = {hunt("odd", 2)}}, "from 0 to 1");
    refuses({.heredity = {.sigma = -1}}, "sigma");
    EXPECT_TRUE(world->sensorFactories().empty());
    EXPECT_NE(spawn(kind({.name = "odd", .sensors = {energy(1)}})), nullptr);
    refuses({}, "taken");
}

TEST_F(Batches, AnObjectBrainReadsBuiltInSensorsAndDrivesBuiltInLegs) {
    world->addField("grass", {.start = 1, .cap = 4});
    const auto think = [](auto& part) {
        Actor& actor = *part.actor();
        ASSERT_EQ(actor.inputCount(), 2);
        ASSERT_EQ(actor.outputCount(), 2);
        actor.setOutput(0, actor.input(0) * 4);
        actor.setOutput(1, actor.input(1) + actor.input(2));
        actor.setOutput(2, 99);
    };
    const Ref<Actor> actor = spawnAt(kind({.energy = 50,
                                           .sensors = {builtin::field({"grass"}), builtin::energy(100)},
                                           .brains = {scripted<Brain>(think)},
                                           .actuators = {builtin::move(90, 4)}}),
                                     5, 5);
    advance();
    EXPECT_EQ(actor->heading(), 90);
    EXPECT_EQ(actor->x(), 5);
    EXPECT_EQ(actor->y(), 8);
    EXPECT_EQ(actor->input(0), 0);
}

TEST_F(Batches, SitBetweenObjectsAndShareTheirReflexes) {
    std::vector<float> orders;
    const auto doubling = [](Declaration& declaration) {
        return [in = declaration.inputs(), out = declaration.outputs()](Chunk& chunk) {
            EXPECT_EQ(chunk.size(), 1);
            chunk.slot(out, 0)[0] = 2 * chunk.slot(in, 1)[0];
        };
    };
    const ID id = kind(
        {.energy = 10,
         .sensors = {builtin::energy(1),
                     scripted<Sensor>([](auto& part) { part.tell(0, part.actor()->age()); }, {.slots = 1})},
         .reflexes = {builtin::reflex({{builtin::Quantity::Age, builtin::Relation::NotEqual, 2}}, "hand"),
                      scripted<Reflex>(
                          [](auto& part) {
                              if (part.actor()->age() == 3) part.fire();
                          },
                          {.triggers = {"divide"}})},
         .brains = {scriptedBatch(doubling)},
         .actuators = {scripted<Actuator>([&](auto& part) { orders.push_back(part.order(0)); }, {.slots = 1}, "hand"),
                       builtin::divide()}});
    world->populate(id, 1);
    advance(2);
    EXPECT_EQ(world->actorCount(), 1);
    advance();
    EXPECT_EQ(world->actorCount(), 2);
    EXPECT_THAT(orders, ElementsAre(2, 6));
}

TEST_F(Batches, DnaThatDiffersInThemGivesNoBirth) {
    const ID id =
        kind({.sensors = {builtin::energy(1)}, .brains = {builtin::network({})}, .actuators = {builtin::move(1, 1)}});
    const DNA usual(world, id);
    const auto generic = make<GenericActorFactory>(world);
    world->remActorFactory(world->actorFactory(id), id);
    world->addActorFactory(generic, id);
    generic->addNewKind({.kind_ = id});
    EXPECT_EQ(world->createActor(id), nullptr);
    generic->dna(id) = usual;
    generic->dna(id).setGenes(usual.brains()[0], std::vector{0.1, 0.2, 0.3});
    EXPECT_EQ(world->populate(id, 1), 0);
    generic->dna(id).setGenes(usual.brains()[0], std::vector{0.1, 0.2, 0.3, 0.4});
    const Ref<Actor> actor = spawn(id);
    EXPECT_THAT(actor->dna().genes(), ElementsAre(0.1F, 0.2F, 0.3F, 0.4F));
    generic->dna(id).addSensor(usual.sensors()[0]);
    EXPECT_EQ(world->createActor(id), nullptr);
}

TEST_F(Batches, ObjectGenesAreInheritedUnlessHeredityIsOff) {
    for (const bool inherit : {true, false}) {
        ComponentSpec brain = scripted<Brain>(nullptr);
        brain.genes = {100};
        Ref<Actor> actor = spawn(kind({.heredity = {.inherit = inherit, .rate = 1, .sigma = 1}, .brains = {brain}}));
        EXPECT_THAT(actor->dna().genes(), ElementsAre(100));
        double farthest = 0;
        for (int generation = 0; generation < 400; ++generation) {
            actor = adopt(world->createOffspring(actor));
            farthest = std::max(farthest, std::abs(actor->dna().genes()[0] - 100));
        }
        EXPECT_EQ(farthest > 6, inherit) << farthest;
        EXPECT_GT(farthest, 1);
    }
}

TEST(OneLifeCycle, ObjectsAndColumnsGiveTheSameHistory) {
    for (const bool heredity : {true, false}) {
        meadow::Spec spec = meadow::square(24);
        spec.heredity = heredity;
        const Ref<World> plain = meadow::build(spec, {{meadow::grazer(spec), 16}});
        EXPECT_EQ(digestAfter(meadowWithObjects(spec), 70), digestAfter(plain, 70));
        EXPECT_GT(plain->simulation().nextId(), 70);
    }
}

TEST(OneLifeCycle, WalkingTheMeadowGivesActorsAndChangesNothing) {
    const Ref<World> watched = meadow::build(meadow::square(32));
    for (int tick = 0; tick < 40; ++tick) {
        watched->advance();
        std::uint64_t walked = 0;
        for (const Actor* actor = watched->firstActor(); actor != nullptr; actor = actor->next(), ++walked) {
            ASSERT_EQ(actor->dna().getView(watched->idValue(actor->kindName() + ".brains.0")).count(), 90);
        }
        ASSERT_EQ(walked, watched->actorCount());
    }
    EXPECT_EQ(watched->simulation().digest(), digestAfter(meadow::build(meadow::square(32)), 40));
}

TEST(OneLifeCycle, ADirectorMayDealActorsToThreads) {
    meadow::Spec spec = meadow::square(32);
    spec.threads = 3;
    const Ref<World> dealt = meadowWithObjects(spec);
    dealt->stop();
    dealt->setDirector(make<Dealer>(dealt));
    dealt->start();
    EXPECT_EQ(digestAfter(dealt, 30), digestAfter(meadowWithObjects(spec), 30));
}

}  // namespace april
