#include "apollo/server/game.h"

namespace apollo::bw::heroes {
namespace {

class PlayersTest : public GameTest {
protected:
    Admission call(ClientId client, EntityId target, Side side, std::string_view name, const List& args = {},
                   AnswerHandler onAnswer = {}) {
        const MethodDef& method = server->definitions().type("Hero").method(side, name);
        std::string bytes;
        ByteWriter out(bytes);
        encodeAll(method.args, args, out);
        return server->clientCall(client, target, side, method.clientIndex, bytes, std::move(onAnswer));
    }
};

TEST_F(PlayersTest, AClientComesSeesAndGoes) {
    HeroBase& ann = *logOn(7, "Ann");
    EXPECT_EQ(ann.get<std::string>("name"), "Ann");
    EXPECT_EQ(ann.accountName(), "Ann");
    EXPECT_EQ(ann.clientId(), 7);
    ann.createCellEntity();
    EXPECT_EQ(tick(), (Lines{"onEntitiesEnabled", "onGetCell", "onGetWitness"}));
    EXPECT_EQ(cellOf(ann).witness(), 7);
    EXPECT_EQ(server->counts().clients, 1);
    cellOf(ann).setAoIRadius(9000, 2);
    EXPECT_EQ(cellOf(ann).aoiRadius(), 500);
    EXPECT_EQ(cellOf(ann).aoiHysteresis(), 2);
    server->setWitnessed(ann.id(), true);
    server->setWitnessed(ann.id(), true);
    EXPECT_TRUE(cellOf(ann).isWitnessed());
    server->logOff(7);
    EXPECT_EQ(tick(), (Lines{"witnessed", "onLoseWitness", "onClientDeath"}));
    EXPECT_EQ(told, (Lines{"7 has 1", "7 dropped: logged off"}));
}

TEST_F(PlayersTest, CallsToClientsReachTheObserver) {
    HeroCell& ann = embody(*logOn(7, "Ann"));
    HeroCell& stranger = heroAt({});
    told.clear();
    ann.client().call("hear", "a");
    ann.allClients().call("hear", "b");
    ann.otherClients().call("hear", "c");
    ann.clientEntity(stranger.id()).call("hear", "d");
    stranger.client().call("hear", "nobody");
    EXPECT_EQ(told, (Lines{"hear['a'] route 2 viewer 0", "hear['b'] route 3 viewer 0", "hear['c'] route 4 viewer 0",
                           "hear['d'] route 2 viewer 1"}));
    EXPECT_REFUSED(ann.clientEntity(99), Value, "no entity 99");
}

TEST_F(PlayersTest, ASecondLogOnIsTheEntitysToDecide) {
    HeroBase& ann = *logOn(1, "Ann");
    ann.verdict = LogOnVerdict::Reject;
    EXPECT_EQ(logOn(2, "Ann"), nullptr);
    ann.verdict = LogOnVerdict::Accept;
    EXPECT_EQ(logOn(3, "Ann"), &ann);
    ann.verdict = LogOnVerdict::WaitForDestroy;
    logOn(4, "Ann");
    tick(60);
    logOn(5, "Ann");
    logOn(5, "Bob");
    ann.destroy();
    tick();
    EXPECT_EQ(told,
              (Lines{"1 has 1", "refused: the account is in use", "1 dropped: the account has logged on elsewhere",
                     "3 has 1", "refused: the account is still in use", "refused: the client is logged on already",
                     "3 dropped: the player was destroyed", "5 has 2"}));
}

TEST_F(PlayersTest, ALogOnEndsWithItsClientOrWithAMistakeOfTheGame) {
    server->logOn({1, "Hero", "Ann"}, [](Proxy*, std::string_view) { ADD_FAILURE(); });
    server->logOff(1);
    server->logOn({2, "Rock", "Ann"}, [](Proxy*, std::string_view why) { heard.emplace_back(why); });
    EXPECT_EQ(tick(), Lines{"the server could not load the account's entity"});
    EXPECT_THAT(std::exchange(errors, {}).at(0), ::testing::HasSubstr("must be a Proxy"));
    EXPECT_EQ(server->counts().bases, 0);
}

TEST_F(PlayersTest, AClientIsGivenAwayAndAnAccountHasOnlyOne) {
    HeroBase& account = *logOn(1, "Ann");
    HeroBase& avatar = hero();
    embody(avatar);
    EXPECT_REFUSED(avatar.giveClientTo(&account), State, "has no client");
    EXPECT_REFUSED(account.giveClientTo(&account), State, "cannot take a client");
    account.giveClientTo(&avatar);
    EXPECT_EQ(tick(), (Lines{"onGetWitness", "onEntitiesEnabled"}));
    EXPECT_EQ(server->playerOf(1), &avatar);
    EXPECT_FALSE(account.hasClient());

    EXPECT_EQ(logOn(2, "Ann"), &account);
    EXPECT_FALSE(avatar.hasClient());
    account.giveClientTo(nullptr);
    EXPECT_EQ(server->counts().clients, 0);
}

TEST_F(PlayersTest, AClientCallsOnlyWhatIsExposedToItAndAsItself) {
    using enum Admission;
    const EntityId ann = embody(*logOn(1, "Ann")).id();
    const EntityId bob = embody(*logOn(2, "Bob")).id();
    HeroBase& elsewhere = hero();
    elsewhere.createInNewSpace();
    tick();
    EXPECT_EQ(call(1, 0, Side::Base, "say", {"hi"}), Accepted);
    EXPECT_EQ(call(2, ann, Side::Cell, "hit", {5, 1}), Accepted);
    EXPECT_EQ(call(1, ann, Side::Cell, "jump"), Accepted);
    EXPECT_EQ(call(1, 0, Side::Base, "divide", {9, 2}, [](const Answer& a) { heard.push_back(a.values[0].show()); }),
              Accepted);
    EXPECT_EQ(call(1, bob, Side::Cell, "jump"), Forbidden);
    EXPECT_EQ(call(1, bob, Side::Base, "say", {"hi"}), Forbidden);
    EXPECT_EQ(call(1, 0, Side::Base, "note", {"hi"}), Forbidden);
    EXPECT_EQ(call(1, 0, Side::Client, "hear", {"hi"}), Forbidden);
    EXPECT_EQ(call(1, elsewhere.id(), Side::Cell, "hit", {5, 1}), Gone);
    EXPECT_EQ(call(9, 0, Side::Base, "say", {"hi"}), Gone);
    EXPECT_EQ(call(1, 0, Side::Cell, "hit", {5, NAN}), Malformed);
    EXPECT_EQ(call(1, 0, Side::Cell, "jump", {}, [](const Answer&) {}), Malformed);
    for (const char* bytes : {"\x01\xff", "\x02z", "\x01zz"}) {
        EXPECT_EQ(server->clientCall(1, 0, Side::Base, 0, bytes), Malformed);
    }
    EXPECT_EQ(tick(), (Lines{"1 says hi", "hit 5 by 2", "jump", "4"}));
    EXPECT_EQ(server->counts().clientCallsRefused, 11);
}

TEST_F(PlayersTest, ClientsCannotFillTheQueue) {
    open({.maxMailBytes = 1000});
    const Mailbox ann = logOn(1, "Ann")->mailbox();
    EXPECT_EQ(call(1, 0, Side::Base, "say", {std::string(400, 'a')}), Admission::Accepted);
    EXPECT_EQ(call(1, 0, Side::Base, "say", {std::string(400, 'a')}), Admission::Busy);
    ann.call("note", std::string(400, 'a'));
}

TEST_F(PlayersTest, AClientMovesWhatItControlsNoFasterThanItsTopSpeed) {
    using enum Admission;
    HeroCell& ann = embody(*logOn(1, "Ann"));
    CellEntity& cart = rockAt({});
    EXPECT_EQ(ann.controlledBy(), ann.base());
    EXPECT_EQ(server->clientMove(1, cart.id(), {1, 0, 0}, {}), Forbidden);
    cart.setControlledBy(ann.mailbox());
    EXPECT_EQ(server->clientMove(1, cart.id(), {900, 0, 0}, {}), Accepted);
    EXPECT_EQ(server->clientMove(1, 0, {0, INFINITY, 0}, {}), Malformed);
    EXPECT_EQ(server->clientMove(2, 0, {}, {}), Gone);

    ann.setTopSpeed(5);
    EXPECT_EQ(ann.topSpeed(), 5);
    tick(100);
    told.clear();
    EXPECT_EQ(server->clientMove(1, 0, {6, 0, 0}, {}), TooFast);
    EXPECT_EQ(told, Lines{"placed"});
    for (int step = 0; step < 100; ++step, tick()) {
        ASSERT_EQ(server->clientMove(1, 0, ann.position() + Vector3{0.5, 0, 0}, {}), Accepted);
    }
    // However it slices them, ten seconds of moves gain no more than the second that was saved up.
    for (int step = 0; step < 100; ++step, tick()) {
        while (server->clientMove(1, 0, ann.position() + Vector3{0, 0, 0.125}, {}) == Accepted) {
        }
    }
    EXPECT_NEAR(ann.position().z, 55, 0.5);
    ann.setControlledBy({});
    EXPECT_EQ(server->clientMove(1, 0, ann.position(), {}), Forbidden);
}

}  // namespace
}  // namespace apollo::bw::heroes
