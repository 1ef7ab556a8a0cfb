#include <atomic>
#include <future>
#include <semaphore>
#include <thread>

#include "apollo/server/game.h"
#include "store/forwarding_database.h"

namespace apollo::bw::heroes {
namespace {

/// Each write waits for a turn.
struct SlowDatabase : ForwardingDatabase {
    SlowDatabase() : ForwardingDatabase("game.db") {}

    std::counting_semaphore<> turns{0};
    std::atomic<bool> isFull = false;

    std::vector<DatabaseId> write(std::span<const Record> records) override {
        const bool hasTurn = turns.try_acquire_for(std::chrono::seconds(30));
        if (!hasTurn || isFull) throw DatabaseError("the disk is full");
        return ForwardingDatabase::write(records);
    }
};

class WriterThread : public GameTest {
protected:
    WriterThread() {
        const auto takeWorld = [this] { return [this, time = server->time()] { worldSavedAt = time; }; };
        open({.ticksPerSecond = 100, .database = database, .takeWorld = takeWorld, .writesInBackground = true});
    }
    ~WriterThread() override { server.reset(); }

    template <class Condition>
    void tickUntil(const Condition& isMet) {
        for (int tries = 0; !isMet(); ++tries) {
            ASSERT_LT(tries, 30'000);
            server->tick();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

    std::string await(std::future<std::string> save) {
        tickUntil([&] { return save.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
        return save.get();
    }

    int coinsOf(const char* name) {
        std::optional<int> coins;
        server->createBaseFromDB("Hero", name, [&](Base* base, DatabaseId, bool) {
            coins = base == nullptr ? -1 : base->get<int>("purse.coins");
        });
        tick();
        return coins.value_or(-2);
    }

    std::shared_ptr<SlowDatabase> database = std::make_shared<SlowDatabase>();
    std::atomic<double> worldSavedAt = -1;
    WriteHandler noteWrite = [](bool written, Base*) { heard.emplace_back(written ? "written" : "failed"); };
};

TEST_F(WriterThread, TicksGoOnUnderASaveWhoseWorldIsWrittenLast) {
    hero({{"name", "Ann"}}).writeToDB(noteWrite);
    std::future<std::string> save = server->startSave();
    EXPECT_EQ(tick(5), Lines());
    EXPECT_EQ(coinsOf("Bob"), -1);
    EXPECT_EQ(worldSavedAt, -1);
    database->turns.release();
    EXPECT_EQ(await(std::move(save)), "");
    EXPECT_EQ(worldSavedAt, 0.01);
    EXPECT_EQ(tick(), Lines{"written"});
    EXPECT_EQ(server->counts().saves, 1);
}

TEST_F(WriterThread, AnEntityWhoseFirstWriteIsUnderWayGetsOneRecord) {
    HeroBase& ann = hero({{"name", "Ann"}});
    ann.writeToDB();
    tick();
    database->turns.release();
    ann.pay(5);
    ann.destroy();
    HeroBase& bob = hero({{"name", "Bob"}});
    bob.writeToDB();
    tick();
    database->turns.release(9);
    bob.destroy({.deleteFromDB = true});
    EXPECT_EQ(coinsOf("Ann"), 5);
    EXPECT_EQ(coinsOf("Bob"), -1);
}

TEST_F(WriterThread, AChangeDuringAFirstWriteJoinsTheNextTransaction) {
    HeroBase& ann = hero({{"name", "Ann"}});
    ann.writeToDB();
    tick();
    ann.pay(5);
    HeroBase& bob = hero({{"name", "Bob"}});
    bob.writeToDB();
    database->turns.release(2);
    tickUntil([&] { return bob.databaseId() != 0; });
    ann.destroy({.writeToDB = false});
    EXPECT_EQ(coinsOf("Ann"), 5);
}

TEST_F(WriterThread, AFailedBatchFailsItsSaveAndGivesWayToLaterRecords) {
    HeroBase& ann = hero({{"name", "Ann"}});
    ann.writeToDB();
    database->turns.release();
    tickUntil([&] { return ann.databaseId() != 0; });
    std::future<std::string> save = server->startSave();
    tick();
    ann.pay(5);
    ann.destroy();
    database->isFull = true;
    database->turns.release();
    EXPECT_THROW(await(std::move(save)), DatabaseError);
    EXPECT_EQ(worldSavedAt, -1);
    EXPECT_THAT(std::exchange(errors, {}), testing::Contains("the disk is full"));
    database->isFull = false;
    database->turns.release();
    EXPECT_EQ(coinsOf("Ann"), 5);
}

TEST_F(WriterThread, ASaveSaysWhoWasLeftOut) {
    database->turns.release(9);
    HeroBase& bob = hero({{"name", "Bob"}});
    bob.writeToDB();
    hero({{"name", "Ann"}}).writeToDB();
    EXPECT_EQ(server->save(), "");
    bob.set("name", "Ann");
    EXPECT_THAT(await(server->startSave()), testing::ContainsRegex("1 entity was not saved.*another has its"));
    EXPECT_THAT(server->stop(), testing::HasSubstr("1 entity was not saved"));
    EXPECT_EQ(std::exchange(errors, {}).size(), 2);
}

}  // namespace
}  // namespace apollo::bw::heroes
