#include <random>

#include <apollo/bw/population.h>

#include "apollo/server/game.h"

namespace apollo::bw::heroes {
namespace {

using LivesTest = GameTest;

Dict item(const char* kind, int count) { return {{"count", count}, {"kind", kind}}; }

TEST_F(LivesTest, CellDataGoesToTheCellPartAndComesBack) {
    HeroBase& base = hero({{"name", "Ann"}, {"health", 7}, {"position", List{1, 2, 3}}});
    EXPECT_FALSE(base.cell());
    EXPECT_EQ(base.cellData()["health"], Value(7));
    base.cellData().set("direction", Vector3{0, 0, 1});
    base.createCellEntity();
    EXPECT_FALSE(base.hasCell());
    EXPECT_REFUSED(base.createCellEntity(), State, "has a cell part");
    EXPECT_EQ(tick(), Lines{"onGetCell"});
    EXPECT_TRUE(base.hasCell());

    HeroCell& cell = cellOf(base);
    EXPECT_EQ(cell.base(), base.mailbox());
    EXPECT_EQ(cell.position(), (Vector3{1, 2, 3}));
    EXPECT_EQ(cell.direction(), (Vector3{0, 0, 1}));
    EXPECT_EQ(cell.spaceId(), Server::defaultSpace());
    cell.health -= 2;
    EXPECT_REFUSED(base.destroy({}), State, "still has a cell part");
    base.destroyCellEntity();
    EXPECT_EQ(tick(), Lines{"onLoseCell"});
    EXPECT_EQ(base.cellData()["health"], Value(5));
    EXPECT_REFUSED(base.destroyCellEntity(), State, "no cell part");
    base.destroy({});
    EXPECT_EQ(server->findBase(base.id()), nullptr);
}

TEST_F(LivesTest, RefusesWhatCannotBeMade) {
    EXPECT_REFUSED(server->createBase("Herro"), Name, "did you mean 'Hero'?");
    EXPECT_REFUSED(hero({{"health", 256}}), Value, "Hero.health");
    EXPECT_REFUSED(hero({{"helth", 1}}), Name, "did you mean 'health'?");
    EXPECT_REFUSED(server->createEntity("Hero", 1, {}, {}, {{"name", "x"}}), Name, "the base's");
    EXPECT_REFUSED(server->createEntity("Hero", 9, {}), Value, "no space 9");
    EXPECT_REFUSED(heroAt({NAN, 0, 0}), Value, "position");
    server->setFactory("Rock", Side::Cell, [] { return std::make_shared<Base>(); });
    EXPECT_REFUSED(rockAt({}), Type, "no new cell part");
    EXPECT_EQ(server->counts().bases + server->counts().cells, 0);
    EXPECT_REFUSED(HeroBase().coins.get(), State, "onEnterWorld");
}

TEST_F(LivesTest, ASpaceEndsWithItsLastEntity) {
    EXPECT_TRUE(server->entitiesInRange(Server::defaultSpace(), {}, kAnyDistance).empty());
    HeroBase& founder = hero();
    HeroBase& guest = hero();
    founder.createInNewSpace();
    guest.createCellEntity(founder.cell());
    tick();
    const SpaceId space = cellOf(founder).spaceId();
    EXPECT_NE(space, Server::defaultSpace());
    EXPECT_EQ(cellOf(guest).spaceId(), space);

    cellOf(founder).teleport(rockAt({}).mailbox(), {5, 0, 5}, {});
    EXPECT_EQ(told, Lines{"teleported"});
    EXPECT_EQ(cellOf(founder).spaceId(), Server::defaultSpace());
    EXPECT_TRUE(server->hasSpace(space));
    cellOf(guest).destroy();
    EXPECT_FALSE(server->hasSpace(space));
    EXPECT_REFUSED(cellOf(founder).teleport(guest.mailbox(), {}, {}), State, "no cell part");
    EXPECT_EQ(tick(), Lines{"onLoseCell"});
    guest.createCellEntity();
    EXPECT_EQ(tick(), Lines{"onCreateCellFailure"});
    EXPECT_FALSE(guest.cell());
}

TEST_F(LivesTest, TheSetterChecksAndTellsOnlyOfRealChangesThatClientsSee) {
    HeroCell& cell = heroAt({});
    cell.health = 100;
    cell.set("aim", List{1, 2, 3});
    cell.health = 99;
    cell.append("bag", item("axe", 1));
    cell.append("bag", item("nut", 2));
    cell.setAt("bag", {1, "count"}, 5);
    cell.erase("bag", 0);
    EXPECT_EQ(told, (Lines{"health[] 99", "bag[] slice [{'kind': 'axe', 'count': 1}]",
                           "bag[] slice [{'kind': 'nut', 'count': 2}]", "bag[1, 1] 5", "bag[] slice []"}));
    EXPECT_EQ(cell.get<Vector3>("aim"), (Vector3{1, 2, 3}));

    EXPECT_REFUSED(cell.health -= 100, Value, "Hero.health: expected a number from 0 to 255, not -1");
    EXPECT_REFUSED(cell.health += INT32_MAX, Value, "out of range");
    EXPECT_REFUSED(cell.set("health", 1.5), Type, "whole number");
    EXPECT_REFUSED(cell.set("name", "x"), Name, "not a property of the cell part");
    EXPECT_REFUSED(cell.setAt("bag", {3, "count"}, 1), Value, "no item 3");
    EXPECT_REFUSED(cell.setAt("bag", {0, "weight"}, 1), Name, "no field");
    EXPECT_REFUSED(cell.erase("bag", 1), Value, "no slice");
    EXPECT_REFUSED(cell.peek(cell.type().property("health")), Type, "UINT8");
    EXPECT_EQ(cell.peek(cell.type().property("bag")).show(), "[{'kind': 'nut', 'count': 5}]");
}

TEST_F(LivesTest, EditsCannotGrowAPropertyPastTheLimitOfAValue) {
    open({}, heroGame(property("heaps", "ARRAY<of>ARRAY<of>INT8</of></of>", "CELL_PRIVATE")));
    HeroCell& ann = heroAt({});
    const List quarter((kMaxParts / 4) - 1, 0);
    for (int each = 0; each < 4; ++each) ann.append("heaps", quarter);
    EXPECT_REFUSED(ann.append("heaps", 0, {3}), Limit, "at most 1048576 parts");
    ann.setAt("heaps", {0}, List{1});
    ann.append("heaps", 0, {3});
    EXPECT_REFUSED(ann.setAt("heaps", {0}, quarter), Limit, "Hero.heaps");
    ann.set("heaps", List());
    ann.append("heaps", quarter);
}

TEST_F(LivesTest, TheDestroyedCanBeReadAndOutliveTheServer) {
    const auto dead = heroAt({4, 0, 4}).shared_from_this();
    const auto living = hero().shared_from_this();
    dead->append("bag", item("axe", 1));
    dead->addTimer(0.1);
    EXPECT_TRUE(dead->destroy());
    EXPECT_EQ(tick(), Lines());
    EXPECT_TRUE(dead->isDestroyed());
    EXPECT_EQ(static_cast<CellEntity&>(*dead).position(), (Vector3{4, 0, 4}));
    EXPECT_REFUSED(dead->set("health", 1), State, "is destroyed");
    server.reset();
    EXPECT_EQ(dead->get("bag").items().size(), 1);
    EXPECT_REFUSED(living->get("name"), State, "in no server");
    EXPECT_REFUSED(living->mailbox(), State, "in no server");
    EXPECT_FALSE(living->destroy());
}

TEST_F(LivesTest, GlobalDataAndGlobalBases) {
    SharedData& data = server->globalData();
    data.set("weather", "rain");
    data.set(7, List{1});
    EXPECT_EQ(*data.find("weather"), Value("rain"));
    EXPECT_EQ(data.entries().size(), 2);
    EXPECT_TRUE(data.erase(7));
    EXPECT_EQ(data.find(7), nullptr);

    HeroBase& mayor = hero();
    HeroBase& rival = hero();
    EXPECT_TRUE(mayor.registerGlobally("mayor"));
    EXPECT_TRUE(mayor.registerGlobally("judge"));
    EXPECT_FALSE(rival.registerGlobally("mayor"));
    EXPECT_FALSE(rival.deregisterGlobally("mayor"));
    EXPECT_EQ(server->globalBases().find("mayor")->as<Mailbox>(), mayor.mailbox());
    EXPECT_TRUE(mayor.deregisterGlobally("mayor"));
    EXPECT_TRUE(rival.registerGlobally("mayor"));
    mayor.destroy();
    EXPECT_EQ(server->globalBases().size(), 1);
}

TEST_F(LivesTest, StartsOnce) {
    server->onReady([&](bool didAutoLoad) { hero().mailbox().call("note", didAutoLoad ? "loaded" : "fresh"); });
    server->start();
    server->start();
    EXPECT_EQ(heard, Lines{"note fresh"});
    EXPECT_REFUSED(server->onReady({}), State, "started");
}

/// Does something drastic to some entity, in every callback.
struct Havoc {
    Server* server;
    std::mt19937 random{3};
    int strikesLeft = 0;

    void strike() {
        if (strikesLeft == 0) return;
        --strikesLeft;
        const auto bases = server->runtime(Side::Base).listEntities();
        try {
            act(bases.size() < 5 ? server->createBase("Hero") : static_cast<Base&>(*bases[random() % bases.size()]));
        } catch (const GameError& error) {
            EXPECT_EQ(error.fault(), Fault::State) << error.what();
        }
    }

    void act(Base& base) {
        CellEntity* cell = server->findCell(base.id());
        if (server->counts().bases > 30) base.destroy();
        if (base.isDestroyed()) return;
        const std::vector<std::function<void()>> acts{
            [&] { server->createBase("Hero").createCellEntity(); },
            [&] { base.createInNewSpace(); },
            [&] { base.createCellEntity(); },
            [&] { base.destroyCellEntity(); },
            [&] { base.destroy(); },
            [&] { server->logOn({1 + (random() % 4), "Hero", std::to_string(random() % 3)}, {}); },
            [&] { server->logOff(1 + (random() % 4)); },
            [&] { cell->destroy(); },
            [&] { cell->addProximity(5); },
            [&] { cell->moveToPoint({static_cast<float>(random() % 9), 0, 0}, 30); },
            [&] { cell->set("aim", List{cell->id(), 0, 0}); },
        };
        acts[random() % (cell == nullptr ? 7 : acts.size())]();
    }
};

TEST_F(LivesTest, CallbacksMayDoAnything) {
    static Havoc havoc;
    struct WildBase : Proxy {
        void onGetCell() override { havoc.strike(); }
        void onLoseCell() override { havoc.strike(); }
        void onDestroy() override { havoc.strike(); }
        void onClientDeath() override { havoc.strike(); }
        LogOnVerdict onLogOnAttempt(const LogOnAttempt&) override {
            havoc.strike();
            return static_cast<LogOnVerdict>(havoc.random() % 3);
        }
    };
    struct WildCell : CellEntity {
        void onEnterWorld() override { havoc.strike(); }
        void onDestroy() override { havoc.strike(); }
        void onMoveStep(ControllerId, std::int32_t) override { havoc.strike(); }
        void onEnterTrap(const EntityView&, const Trap&) override { havoc.strike(); }
        void onLeaveTrap(const EntityView&, const Trap&) override { havoc.strike(); }
    };
    havoc = {server.get()};
    server->bind<WildBase>("Hero");
    server->bind<WildCell>("Hero");
    for (int round = 0; round < 1000; ++round) {
        havoc.strikesLeft = 12;
        havoc.strike();
        havoc.strike();
        tick();
        const Population& heroes = server->populations()[0];
        ASSERT_EQ(heroes.ids().size(), server->counts().cells);
        for (orrery::Row row = 0; row < heroes.ids().size(); ++row) {
            const CellEntity& cell = *server->findCell(heroes.ids()[row]);
            ASSERT_EQ(cell.row(), row);
            ASSERT_NE(server->findBase(cell.id()), nullptr);
            ASSERT_TRUE(server->hasSpace(heroes.space(row)));
            ASSERT_THAT(cell.get<Vector3>("aim").x, ::testing::AnyOf(0, cell.id()));
        }
    }
    EXPECT_GT(server->createBase("Hero").id(), 500);
}

}  // namespace
}  // namespace apollo::bw::heroes
