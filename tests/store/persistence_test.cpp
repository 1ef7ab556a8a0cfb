#include "apollo/server/game.h"
#include "store/forwarding_database.h"

namespace apollo::bw::heroes {
namespace {

/// Counts its transactions, and fails them on request.
struct FickleDatabase : ForwardingDatabase {
    FickleDatabase() : ForwardingDatabase(":memory:") {}

    bool isFull = false;
    int transactions = 0;

    std::vector<DatabaseId> write(std::span<const Record> records) override {
        if (isFull) throw DatabaseError("the disk is full");
        ++transactions;
        return ForwardingDatabase::write(records);
    }
};

class PersistenceTest : public GameTest {
protected:
    PersistenceTest() { restart(); }

    void restart(const std::string& extra = "") { open({.database = database, .saveSeconds = 10}, heroGame(extra)); }

    HeroBase& saved(const Dict& properties, std::optional<bool> autoLoad = {}) {
        HeroBase& base = hero(properties);
        base.writeToDB(noteWrite, autoLoad);
        EXPECT_EQ(tick(), Lines{"written"});
        return base;
    }

    Base* load(const char* name) {
        Base* loaded = nullptr;
        server->createBaseFromDB("Hero", name, [&](Base* base, DatabaseId, bool active) {
            loaded = base;
            wasActive = active;
        });
        tick();
        return loaded;
    }

    std::shared_ptr<FickleDatabase> database = std::make_shared<FickleDatabase>();
    WriteHandler noteWrite = [](bool written, Base*) { heard.emplace_back(written ? "written" : "failed"); };
    bool wasActive = false;
};

TEST_F(PersistenceTest, BothPartsComeBackWithOnlyWhatIsPersistent) {
    HeroBase& ann = saved({{"name", "Ann"}, {"mood", 3}, {"guild", 4}, {"friend", hero().mailbox()}});
    embody(ann).health = 7;
    cellOf(ann).setPosition({1, 2, 3});
    ann.pay(5);
    ann.writeToDB();
    EXPECT_EQ(load("Ann"), &ann);
    EXPECT_TRUE(wasActive);

    restart();
    EXPECT_EQ(load("Bob"), nullptr);
    Base& back = *load("Ann");
    EXPECT_FALSE(wasActive);
    EXPECT_EQ(back.databaseId(), 1);
    EXPECT_EQ(back.get<int>("purse.coins"), 5);
    EXPECT_EQ(back.get<int>("mood"), 0);
    EXPECT_FALSE(back.get<Mailbox>("friend"));
    EXPECT_EQ(embody(back).health, 7);
    EXPECT_EQ(cellOf(back).position(), (Vector3{1, 2, 3}));
    EXPECT_EQ(server->lookUpInDB("Hero", "guild", 4), std::vector<DatabaseId>{1});
    EXPECT_REFUSED(server->lookUpInDB("Hero", "mood", 4), Type, "Indexed");
    EXPECT_REFUSED(server->createBase("Rock").writeToDB(), Type, "Persistent");
}

TEST_F(PersistenceTest, ALoadSeesAWriteThatStillWaits) {
    HeroBase& ann = saved({{"name", "Ann"}});
    ann.pay(9);
    ann.destroy({});
    server->createBaseFromDBID("Hero", 1, [](Base* base, DatabaseId, bool) {
        heard.push_back(base->get("purse.coins").show());
        base->destroy({.deleteFromDB = true});
    });
    server->createBaseFromDBID("Hero", 1,
                               [](Base* base, DatabaseId, bool) { heard.emplace_back(base ? "back" : "gone"); });
    EXPECT_EQ(tick(), (Lines{"9", "gone"}));
}

TEST_F(PersistenceTest, ANameIsTakenOnceAndATicksLogOnsShareOneTransaction) {
    saved({{"name", "Ann"}});
    hero({{"name", "Ann"}}).writeToDB(noteWrite);
    EXPECT_EQ(tick(), Lines{"failed"});
    EXPECT_EQ(logOn(99, "Ann"), nullptr);
    database->transactions = 0;
    for (ClientId client = 1; client <= 20; ++client) server->logOn({client, "Hero", std::to_string(client % 19)}, {});
    tick(2);
    EXPECT_EQ(database->transactions, 1);
    EXPECT_EQ(server->counts().clients, 19);

    server->playerOf(5)->set("guild", 8);
    static_cast<HeroBase*>(server->playerOf(5))->archives = false;
    server->stop();
    restart();
    EXPECT_EQ(logOn(1, "5")->get<int>("guild"), 8);
}

TEST_F(PersistenceTest, SavesPeriodicallyAndAutoLoads) {
    saved({{"name", "Ann"}}, true).set("guild", 1);
    HeroBase& bob = saved({{"name", "Bob"}});
    bob.set("guild", 1);
    bob.archives = false;
    tick(100);
    EXPECT_EQ(server->counts().saves, 1);

    restart();
    server->onReady([](bool didAutoLoad) { heard.emplace_back(didAutoLoad ? "loaded" : "fresh"); });
    server->start();
    server->findBase(1)->createCellEntity();
    EXPECT_EQ(tick(), (Lines{"base onRestore", "loaded", "cell onRestore", "onGetCell"}));
    EXPECT_EQ(server->findBase(1)->get<int>("guild"), 1);
    EXPECT_EQ(load("Bob")->get<int>("guild"), 0);
}

TEST_F(PersistenceTest, AnEntityThatCannotBeAutoLoadedIsNoFreshStart) {
    restart(property("gold", "INT32", "BASE", kSaved));
    saved({{"name", "Ann"}, {"gold", 9551}}, true);
    restart(property("gold", "UINT8", "BASE", kSaved));
    int errors = 0;
    server->setExceptionHandler([&](const std::exception_ptr&) { ++errors; });
    server->onReady([](bool didAutoLoad) { heard.emplace_back(didAutoLoad ? "loaded" : "fresh"); });
    server->start();
    EXPECT_EQ(tick(), Lines{"loaded"});
    EXPECT_EQ(errors, 1);
}

TEST_F(PersistenceTest, ACrashKeepsAllOfATradeOrNoneOfIt) {
    HeroBase& ann = saved({{"name", "Ann"}, {"purse.coins", 9}});
    HeroBase& bob = saved({{"name", "Bob"}});
    HeroBase& cat = saved({{"name", "Cat"}});
    saved({{"name", "Dan"}}).set("mood", 1);
    embody(cat).health = 7;
    ann.set("purse.coins", 4);
    bob.pay(5);
    const std::uint64_t writes = server->counts().writes;
    database->transactions = 0;
    tick();
    bob.destroy();
    tick();
    EXPECT_EQ(database->transactions, 1);
    EXPECT_EQ(server->counts().writes - writes, 3);  // Nothing persistent of Dan's has changed.
    ann.set("purse.coins", 3);
    cat.pay(1);
    tick();

    restart();
    EXPECT_EQ(load("Ann")->get<int>("purse.coins"), 4);
    EXPECT_EQ(load("Bob")->get<int>("purse.coins"), 5);
    EXPECT_EQ(load("Cat")->get<int>("purse.coins"), 0);
    EXPECT_EQ(load("Cat")->cellData()["health"], Value(7));
}

TEST_F(PersistenceTest, ATransactionTakesTheLoadedAndTheMarkedButNotTheUnwilling) {
    for (const char* name : {"Ann", "Bob", "Cat", "Dan", "Eve"}) saved({{"name", name}});
    restart();
    load("Ann")->set("guild", 1);
    load("Bob")->markUnsaved();
    load("Cat")->cellData().set("health", 2);
    load("Dan");
    auto& eve = static_cast<HeroBase&>(*load("Eve"));
    eve.archives = false;
    eve.set("guild", 1);
    hero({{"name", "Fay"}}).set("guild", 1);
    saved({{"name", "Gus"}});
    EXPECT_EQ(server->counts().writes, 4);
    EXPECT_EQ(server->lookUpInDB("Hero", "guild", 1), std::vector<DatabaseId>{1});
}

TEST_F(PersistenceTest, TheWriteHookMayChangeWhatIsSaved) {
    struct Tidy : Base {
        void onWriteToDB(Value& cellData) override {
            cellData.set("health", 1);
            writeToDB();
        }
    };
    server->bind<Tidy>("Hero");
    server->createBase("Hero", {{"name", "Ann"}}).writeToDB();
    server->save();
    restart();
    EXPECT_EQ(load("Ann")->cellData()["health"], Value(1));
}

TEST_F(PersistenceTest, DefinitionsMayChangeAndNothingIsDestroyed) {
    const auto pet = [](const std::string& fields) {
        return property("pet", "FIXED_DICT<Properties>" + fields + "</Properties>", "BASE", kSaved);
    };
    restart(property("fame", "INT16", "BASE", kSaved) + pet("<age><Type>INT8</Type></age>"));
    saved({{"name", "Ann"}, {"fame", 300}, {"pet", Dict{{"age", 2}}}});

    restart(property("luck", "INT8", "BASE", kSaved + "<Default>7</Default>") +
            pet("<legs><Type>INT8</Type><Default>4</Default></legs><age><Type>FLOAT</Type></age>"));
    Base& ann = *load("Ann");
    EXPECT_EQ(ann.get<int>("luck"), 7);
    EXPECT_EQ(ann.get("pet").show(), "{'legs': 4, 'age': 2.0}");
    server->stop();

    restart(property("fame", "INT8", "BASE", kSaved));
    EXPECT_EQ(load("Ann"), nullptr);
    EXPECT_THAT(std::exchange(errors, {}).at(0), ::testing::HasSubstr("left as it was saved: Hero.fame"));
    restart(property("fame", "INT64", "BASE", kSaved));
    EXPECT_EQ(load("Ann")->get<int>("fame"), 300);
}

TEST_F(PersistenceTest, ARemovedFieldComesBackUnlessTheValueHasChanged) {
    const auto restartWith = [&](const std::string& more) {
        server->stop();
        restart(property("pets",
                         "ARRAY<of>FIXED_DICT<Properties><age><Type>INT8</Type></age>" + more + "</Properties></of>",
                         "BASE", kSaved));
    };
    const std::string legs = "<legs><Type>INT8</Type></legs>";
    restartWith(legs);
    for (const char* name : {"Ann", "Bob"})
        saved({{"name", name}, {"pets", List{Value(Dict{{"age", 2}, {"legs", 4}})}}});

    restartWith("");
    load("Ann");
    load("Bob")->set("pets", List{Value(Dict{{"age", 9}})});
    const auto setAside =
        ::testing::HasSubstr("field 'legs'; its value is set aside as 'pets (before it lost a field)'");
    EXPECT_THAT(std::exchange(errors, {}), ::testing::ElementsAre(setAside, setAside));
    restartWith("");
    load("Ann");

    restartWith(legs);
    EXPECT_EQ(load("Ann")->get("pets").show(), "[{'age': 2, 'legs': 4}]");
    EXPECT_EQ(load("Bob")->get("pets").show(), "[{'age': 9, 'legs': 0}]");
    EXPECT_THAT(std::exchange(errors, {}), ::testing::ElementsAre(::testing::HasSubstr("starts from its default")));
}

TEST_F(PersistenceTest, WhatAFullDiskRefusedIsWrittenLater) {
    HeroBase& ann = saved({{"name", "Ann"}});
    database->isFull = true;
    ann.pay(3);
    ann.writeToDB(noteWrite);
    ann.destroy();
    EXPECT_EQ(tick(), Lines{"failed"});
    EXPECT_EQ(load("Ann"), nullptr);
    EXPECT_THROW(server->save(), DatabaseError);
    EXPECT_THAT(std::exchange(errors, {}), ::testing::Each("the disk is full"));
    database->isFull = false;
    tick(11);
    restart();
    EXPECT_EQ(load("Ann")->get<int>("purse.coins"), 3);
}

}  // namespace
}  // namespace apollo::bw::heroes
