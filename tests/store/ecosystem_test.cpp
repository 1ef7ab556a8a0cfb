#include <apollo/bw/energy_accounts.h>
#include <apollo/bw/population.h>
#include <orrery/run/timeline.h>
#include <orrery/store/sqlite_database.h>

#include "apollo/server/game.h"
#include "scenario/scenarios.h"

namespace apollo::bw::heroes {
namespace {

orrery::LoadedModel withAccounts(const orrery::ModelRequest& request) {
    orrery::LoadedModel model = orrery::loadScenario(request);
    EnergyAccounts::of(*model.simulation);
    model.loader = withAccounts;
    return model;
}

class EcosystemTest : public GameTest {
protected:
    EcosystemTest() { serve(); }

    void serve() {
        const auto takeWorld = [this] {
            timeline.save(snapshot = {});
            snapshot.copyWhatIsLent();
            return [] {};
        };
        open({.database = database, .world = timeline.model().simulation, .takeWorld = takeWorld});
        server->start();
    }

    orrery::Simulation& world() { return timeline.simulation(); }
    orrery::Table& grazers() { return *world().find<orrery::Table>("grazer"); }

    const orrery::ModelRequest request = orrery::smallMeadow({"kinds.grazer.restock=20"});
    orrery::Timeline timeline{withAccounts(request)};
    std::shared_ptr<Database> database = std::make_shared<orrery::SqliteDatabase>(":memory:");
    orrery::Archive snapshot;
};

TEST_F(EcosystemTest, ActorsAreReadFromTheWorldsOwnColumns) {
    HeroCell& ann = heroAt({5, 0, 5});
    EXPECT_EQ(ann.id() + 1, world().nextId());
    EXPECT_NE(server->torusOf(ann.spaceId()), nullptr);
    EXPECT_EQ(server->torusOf(ann.spaceId() + 1), nullptr);
    const EntityView grazer = ann.entitiesInRange(100, "grazer").at(0);
    EXPECT_EQ(ann.entitiesInRange(100, "grazer").size(), grazers().count());
    timeline.advance();
    const orrery::Row row = grazers().find(grazer.id());
    grazers().column<float>("heading")[row] = 90;
    EXPECT_EQ(grazer.position(), (Vector3{grazers().column<float>("x")[row], 0, grazers().column<float>("y")[row]}));
    EXPECT_EQ(grazer.direction(), Vector3());
    EXPECT_EQ(grazer.get<orrery::Energy>("energy"), grazers().column<orrery::Energy>("energy")[row]);
    EXPECT_THAT(server->entitiesInRange(1, grazer.position(), 0), ::testing::Contains(grazer));
    EXPECT_EQ(server->populations()[grazer.type().id].table, &grazers());
    EXPECT_REFUSED(server->createEntity("grazer", 1, {}), Type, "the world's");
}

TEST_F(EcosystemTest, HarvestAndHuntGoThroughTheLedger) {
    HeroCell& ann = heroAt({5, 0, 5});
    HeroCell& bob = heroAt({});
    EXPECT_EQ(ann.harvest("grass", 1), 1);
    EXPECT_REFUSED(ann.harvest("gras", 1), Name, "did you mean 'grass'?");
    const EntityView prey = ann.entitiesInRange(100, "grazer").at(0);
    const auto meal = prey.get<orrery::Energy>("energy");
    ann.setPosition(prey.position() + Vector3{2, 0, 0});
    EXPECT_EQ(ann.hunt(prey.id(), 1.5), std::nullopt);
    EXPECT_EQ(ann.hunt(bob.id(), 100), std::nullopt);
    EXPECT_EQ(ann.hunt(prey.id(), 2.5), meal);
    EXPECT_EQ(ann.hunt(prey.id(), 2.5), std::nullopt);
    EXPECT_THAT(ann.entitiesInRange(100), ::testing::Not(::testing::Contains(prey)));

    EXPECT_FALSE(ann.giveEnergy(bob.id(), meal + 2));
    EXPECT_FALSE(ann.giveEnergy(prey.id(), 1));
    EXPECT_TRUE(ann.giveEnergy(bob.id(), meal));
    EXPECT_TRUE(ann.spendEnergy(1));
    EXPECT_FALSE(ann.spendEnergy(1));
    EXPECT_EQ(bob.energy(), meal);
    const orrery::Energy free = world().ledger().free();
    bob.destroy();
    EXPECT_EQ(world().ledger().free(), free + meal);
    world().audit();
}

TEST_F(EcosystemTest, ACrashNeitherDuplicatesNorLosesEnergy) {
    HeroBase& ann = hero({{"name", "Ann"}});
    HeroBase& doomed = hero({{"name", "Bob"}});
    embody(ann).harvest("grass", 1);
    embody(doomed).harvest("grass", 1);
    heroAt({9, 0, 9}).harvest("grass", 1);
    ann.writeToDB();
    doomed.writeToDB();
    tick();
    const orrery::Energy total = world().ledger().total();
    cellOf(ann).hunt(grazers().ids()[0], 100);
    const orrery::Energy held = ann.energy();
    server->save();

    cellOf(ann).hunt(cellOf(ann).entitiesInRange(100, "grazer").at(0).id(), 100);
    ann.writeToDB();
    doomed.destroyCellEntity();
    tick();
    doomed.destroy({.deleteFromDB = true});
    tick();

    timeline = orrery::Timeline(withAccounts, request, snapshot);
    serve();
    EXPECT_EQ(EnergyAccounts::of(world()).energyHeld(), held);
    EXPECT_EQ(world().ledger().total(), total);
    world().audit();
    server->createBaseFromDB("Hero", "Ann",
                             [](Base* back, DatabaseId, bool) { heard.push_back(Value(back->energy()).show()); });
    EXPECT_EQ(tick(), Lines{std::to_string(held)});
}

TEST_F(EcosystemTest, RestockingOutlastsAGreedyHunterAndARebuiltWorld) {
    HeroCell& ann = heroAt({});
    for (int round = 0; round < 50; ++round) {
        for (const EntityView& prey : ann.entitiesInRange(100, "grazer")) ann.hunt(prey.id(), 100);
        ann.spendEnergy(ann.energy() - 1);
        if (round == 25) timeline.change({"kinds.grazer.restock=30"});
        timeline.advance();
        server->followWorld(timeline.model().simulation);
        tick();
        ASSERT_EQ(grazers().count(), round < 25 ? 20 : 30);
        world().audit();
    }
    EXPECT_EQ(ann.energy(), 1);
    EXPECT_EQ(world().measures().back().name, "grazer.restocked");
    EXPECT_EQ(world().measures().back().read(), orrery::Number(std::uint64_t{1250}));
    EXPECT_REFUSED(server->followWorld(nullptr), State, "goes on from");
}

TEST_F(EcosystemTest, AGameNeedsNoWorld) {
    open();
    EXPECT_EQ(heroAt({}).energy(), 0);
    EXPECT_FALSE(heroAt({}).spendEnergy(1));
    EXPECT_EQ(heroAt({}).hunt(1, 1), std::nullopt);
    EXPECT_REFUSED(heroAt({}).harvest("grass", 1), State, "no world");
}

}  // namespace
}  // namespace apollo::bw::heroes
