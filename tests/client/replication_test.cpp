#include <gmock/gmock.h>

#include <algorithm>

#include "client/arena.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Replication : public testing::Test, public Arena {
protected:
    /// Moves Bob, and returns what Ann hears of it.
    Lines bobGoes(float x, float z = 0) {
        cellOf(bob).setPosition({x, 0, z});
        tick();
        return ann.news();
    }

    Player& ann = join("ann");
    Player& bob = join("bob", {3, 0, 0});
};

TEST_F(Replication, EachFlagReachesItsOwnAudience) {
    baseOf(ann).set("gold", 5);
    baseOf(ann).set("baseSecret", "x");
    for (const char* name : {"cellSecret", "diary", "repute"}) cellOf(ann).set(name, "x");
    cellOf(ann).set("health", 9);
    tick();
    EXPECT_THAT(ann.news(), ElementsAre("gold = 5", "diary = 'x'", "health = 9"));
    EXPECT_THAT(bob.news(), ElementsAre("repute = 'x'", "health = 9"));
    EXPECT_EQ(bob.find(ann.id())->find("diary"), nullptr);
    EXPECT_THROW(std::ignore = bob.find(ann.id())->get("gold"), bw::GameError);
    EXPECT_EQ(ann.definitions()->findType("Snare"), nullptr);
}

TEST_F(Replication, AChangeInsideALargeArrayCostsAFewBytes) {
    cellOf(bob).set("bag", List(200, bw::Dict{{"name", "pebble"}, {"runes", List{1, 2}}}));
    tick();
    const std::size_t before = ann.pipe->all.size();
    cellOf(bob).setAt("bag", {150, "runes", 1}, 77);
    cellOf(bob).erase("bag", 3);
    tick();
    EXPECT_LT(ann.pipe->all.size() - before, 24U);
    EXPECT_EQ(ann.find(bob.id())->get("bag"), cellOf(bob).get("bag"));
}

TEST_F(Replication, TheViewIsASquareWithHysteresis) {
    EXPECT_THAT(bobGoes(45, 45), IsEmpty());
    EXPECT_THAT(bobGoes(45.5), ElementsAre("leave Avatar"));
    EXPECT_THAT(bobGoes(40.5), IsEmpty());
    EXPECT_THAT(bobGoes(-40, 40), ElementsAre("enter Avatar"));
    cellOf(ann).setAoIRadius(30, 0);
    EXPECT_THAT(bobGoes(30.5), ElementsAre("leave Avatar"));
    put("Crate", {44, 0, 0});
    put("Snare", {});
    EXPECT_THAT(bobGoes(31), ElementsAre("enter Crate"));
}

TEST_F(Replication, InAndOutWithinATickIsNothing) {
    put("Kite", {}).destroy();
    cellOf(bob).teleport({}, {900, 0, 0}, {});
    EXPECT_THAT(bobGoes(3), IsEmpty());
}

TEST_F(Replication, ADetailedPropertyIsSentOnlyInsideItsLevel) {
    bobGoes(100);
    cellOf(bob).set("hat", 1);
    bobGoes(26);
    EXPECT_EQ(ann.find(bob.id())->find("hat"), nullptr);
    EXPECT_THAT(bobGoes(25), ElementsAre("hat = 1"));
    cellOf(bob).set("hat", 2);
    EXPECT_THAT(bobGoes(29), ElementsAre("hat = 2"));
    cellOf(bob).set("hat", 3);
    EXPECT_THAT(bobGoes(29.5), IsEmpty());
    EXPECT_THAT(bobGoes(26), IsEmpty());
    EXPECT_THAT(bobGoes(10), ElementsAre("hat = 3", "bag = []"));
}

TEST_F(Replication, VolatileFieldsAreStreamedWithinTheirRanges) {
    bw::CellEntity& kite = put("Kite", {35, 0, 0});
    tick();
    const auto seenAt = [&](float x) {
        kite.teleport({}, {x, 0, 0}, {1, 1, 1});
        tick();
        const Entity& copy = *ann.find(kite.id());
        return std::array{copy.position().x, std::round(copy.direction().z), std::round(copy.direction().y),
                          copy.direction().x};
    };
    EXPECT_THAT(seenAt(31), ElementsAre(35, 0, 0, 0));
    EXPECT_THAT(seenAt(29), ElementsAre(29, 0, 0, 0));
    EXPECT_THAT(seenAt(19), ElementsAre(19, 1, 0, 0));
    EXPECT_THAT(seenAt(9), ElementsAre(9, 1, 1, 0));
}

TEST_F(Replication, CallsAndChangesKeepTheirOrderAndTheirAudience) {
    Player& cat = join("cat", {0, 0, 20});
    cellOf(bob).allClients().call("count", 1);
    cellOf(ann).set("health", 2);
    cellOf(bob).otherClients().call("count", 3);
    baseOf(bob).client().call("count", 4);
    cellOf(bob).allClients().call("whisper", 5);
    cellOf(cat).clientEntity(bob.id()).call("count", 6);
    tick();
    EXPECT_THAT(ann.news(), ElementsAre("count 1", "health = 2", "count 3", "whisper 5"));
    EXPECT_THAT(bob.news(), ElementsAre("count 1", "health = 2", "count 4", "whisper 5"));
    EXPECT_THAT(cat.news(), ElementsAre("count 1", "health = 2", "count 3", "count 6"));
}

TEST_F(Replication, SendLatestOnlyKeepsTheLastOfATick) {
    for (const int n : {1, 2}) {
        cellOf(bob).append("mood", n);
        cellOf(bob).allClients().call("blink", n);
    }
    tick();
    EXPECT_THAT(ann.news(), ElementsAre("mood = [1, 2]", "blink 2"));
}

TEST_F(Replication, LastWordsAreHeardButNothingFromAnotherSpace) {
    Player& cat = join("cat");
    cellOf(cat).allClients().call("count", 1);
    cellOf(cat).destroy();
    bw::Base& keeper = server.createBase("Ghost");
    keeper.createInNewSpace();
    tick(2);
    EXPECT_THAT(ann.news(), ElementsAre("count 1", "leave Avatar"));
    EXPECT_THAT(cat.news(), ElementsAre("count 1", "leave Avatar", "leave Avatar", "no cell"));
    bob.news();
    cellOf(bob).teleport(keeper.cell(), {}, {});
    cellOf(bob).allClients().call("count", 2);
    tick();
    EXPECT_THAT(ann.news(), ElementsAre("leave Avatar"));
    EXPECT_THAT(bob.news(), ElementsAre("count 2", "leave Avatar", "place", "enter Ghost"));
}

TEST_F(Replication, ACellPartHearsWhenItIsWitnessed) {
    tick();
    EXPECT_THAT(cellOf(bob).log, ElementsAre("witness", "seen"));
    bobGoes(100);
    bobGoes(1);
    tick();
    sessions.close(ann.number, Farewell::Lost);
    tick(2);
    EXPECT_THAT(cellOf(bob).log, ElementsAre("witness", "seen", "unseen", "seen", "unseen"));
}

TEST_F(Replication, AClientThatIsGivenAwayForgetsItsView) {
    auto& ghost = dynamic_cast<bw::Proxy&>(server.createBase("Ghost"));
    ann.callCell("say", {"meant for the avatar"});
    baseOf(ann).giveClientTo(&ghost);
    tick(2);
    EXPECT_THAT(ann.news(), ElementsAre("leave Avatar", "no cell", "player Ghost"));
    EXPECT_EQ(ann.player()->get<int>("gold"), 7);
    EXPECT_THAT(bob.news(), IsEmpty());
    EXPECT_FALSE(ann.farewell());
}

TEST_F(Replication, AMoveIsNotEchoedAndOneThatCrossesATeleportIsIgnored) {
    ann.move({1, 2, 3}, {0, 0, 1});
    tick();
    EXPECT_THAT(ann.news(), IsEmpty());
    EXPECT_EQ(bob.find(ann.id())->position(), (Vector3{1, 2, 3}));

    ann.isStalled = true;
    cellOf(ann).teleport({}, {20, 0, 0}, {});
    for (const float x : {2.0F, 3.0F}) {
        ann.move({x, 2, 3}, {});
        tick();
    }
    ann.isStalled = false;
    tick();
    EXPECT_EQ(cellOf(ann).position(), (Vector3{20, 0, 0}));
    EXPECT_EQ(ann.player()->position(), (Vector3{20, 0, 0}));
}

TEST_F(Replication, ARefusedMoveIsPutRight) {
    cellOf(ann).setTopSpeed(5);
    ann.move({500, 0, 0}, {});
    ann.move(bob.id(), {9, 0, 0}, {});
    tick();
    EXPECT_THAT(ann.news(), ElementsAre("place"));
    EXPECT_EQ(ann.player()->position(), Vector3{});
    EXPECT_EQ(cellOf(bob).position().x, 3);

    bw::CellEntity& cart = put("Crate", {});
    cart.setControlledBy(baseOf(ann).mailbox());
    tick();
    ann.move(cart.id(), {4, 0, 0}, {});
    tick();
    EXPECT_EQ(bob.find(cart.id())->position().x, 4);
}

TEST_F(Replication, AViewOfHundredsFollowsThemAll) {
    std::vector<bw::CellEntity*> crates;
    while (crates.size() < 300) crates.push_back(&put("Crate", {}));
    tick(5);
    for (std::size_t n = 0; n < crates.size(); ++n) crates[n]->setPosition({static_cast<float>(n) / 8, 0, 0});
    tick();
    for (const bw::CellEntity* crate : crates)
        EXPECT_NEAR(ann.find(crate->id())->position().x, crate->position().x, 0.006);
}

TEST(World, ActorsAreSeenAcrossItsSeam) {
    Arena arena({}, beetleWorld());
    orrery::Simulation& world = *arena.server.options().world;
    auto& beetles = *world.find<orrery::Table>("beetle");
    beetles.column<float>("x")[beetles.add(world.takeIds())] = 199;
    Player& ann = arena.join("ann", {1, 0, 0});
    ASSERT_EQ(ann.entities().size(), 1U);
    EXPECT_EQ(ann.wayTo(ann.entities()[0].position()), (Vector3{-2, 0, 0}));
    EXPECT_EQ(ann.wrapped({-1, 5, 121}), (Vector3{199, 5, 1}));
}

TEST(Budget, NearerEntitiesComeFirstAndMoreOftenButNoneStarves) {
    Arena arena({.bytesPerSecond = 600});
    Player& ann = arena.join("ann");
    std::vector<bw::CellEntity*> crates;
    for (int x = 40; x > 0; --x) crates.insert(crates.begin(), &arena.put("Crate", {static_cast<float>(x), 0, 0}));
    arena.tick(60);
    ASSERT_EQ(ann.entities().size(), crates.size());
    EXPECT_TRUE(std::ranges::is_sorted(ann.entities(), {}, [](const Entity& crate) { return crate.position().x; }));

    std::vector<int> updates(crates.size());
    const std::size_t before = ann.pipe->all.size();
    for (int tick = 1; tick <= 200; ++tick) {
        const auto height = static_cast<float>(tick);
        for (bw::CellEntity* crate : crates) crate->setPosition({crate->position().x, height, 0});
        arena.tick();
        for (std::size_t n = 0; n < crates.size(); ++n)
            updates[n] += ann.find(crates[n]->id())->position().y == height ? 1 : 0;
    }
    EXPECT_NEAR(static_cast<double>(ann.pipe->all.size() - before), 200 * 60, 60);
    EXPECT_GT(updates.front(), 4 * updates.back());
    EXPECT_GT(updates.back(), 5);
}

TEST(Budget, AStalledClientCatchesUpAndOneThatMissesTooManyCallsIsClosed) {
    Arena arena({.maxQueuedBytes = 4000});
    Player& ann = arena.join("ann");
    Player& bob = arena.join("bob");
    ann.isStalled = true;
    for (int tick = 0; tick < 2000; ++tick) {
        arena.cellOf(bob).set("health", tick);
        bob.move({static_cast<float>(tick % 7), 0, 0}, {});
        arena.tick();
    }
    EXPECT_LT(ann.pipe->queued, 1100U);
    ann.isStalled = false;
    arena.tick(2);
    EXPECT_EQ(ann.find(bob.id())->get<int>("health"), 1999);
    EXPECT_EQ(ann.find(bob.id())->position(), bob.player()->position());

    ann.isStalled = true;
    bob.news();
    for (int tick = 0; tick < 100; ++tick) {
        bob.callCell("say", {std::string(100, 'a')});
        arena.tick();
    }
    EXPECT_EQ(ann.pipe->farewell, Farewell::TooSlow);
    EXPECT_LT(ann.pipe->queued, 4400U);
    EXPECT_EQ(arena.baseOf(ann).clientDeaths, 1);
    EXPECT_EQ(bob.news().size(), 100U);
}

}  // namespace
}  // namespace arena
