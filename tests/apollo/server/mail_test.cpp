#include <bigworld/BigWorld.h>

#include "apollo/server/game.h"

namespace apollo::bw::heroes {
namespace {

class MailTest : public GameTest {
protected:
    static AnswerHandler noteAnswer() {
        return [](const Answer& answer) { heard.push_back(answer ? Value(answer.values).show() : answer.error); };
    }
};

TEST_F(MailTest, ArrivesLaterAndInOrderAcrossRoutes) {
    HeroBase& base = hero();
    base.createCellEntity();
    base.mailbox().call("note", "a");
    base.cell().call("hit", 1, 2.5);
    base.cell().base().call("note", "b");
    server->post([] { heard.emplace_back("task"); });
    base.mailbox().cell().call(server->method<std::int32_t, float>("hit"), 2, 0);
    EXPECT_EQ(heard, Lines());
    EXPECT_TRUE(server->deliverMail());
    EXPECT_EQ(heard, (Lines{"note a", "hit 1 by 0", "note b", "task", "hit 2 by 0"}));
    EXPECT_EQ(cellOf(base).health, 97);
    EXPECT_EQ(server->counts().mailDelivered, 4);
}

TEST_F(MailTest, CarriesMailboxesAndArraysAndReachesComponents) {
    HeroBase& first = hero();
    first.mailbox().call("meet", hero().mailbox(), List{1, -2});
    first.mailbox().call("purse.pay", 7);
    EXPECT_EQ(tick(), Lines{"note [1, -2]"});
    EXPECT_EQ(first.get<int>("purse.coins"), 7);
}

TEST_F(MailTest, RefusesWhatDoesNotFitTheDefinition) {
    const Mailbox box = hero().mailbox();
    EXPECT_REFUSED(box.call("nite", "a"), Name, "did you mean 'note'?");
    EXPECT_REFUSED(box.call("note"), Type, "Hero.note: expected 1 value, not 0");
    EXPECT_REFUSED(box.call("meet", box, List{1, 40000}), Value, "argument 2: item 1: expected a number from -32768");
    EXPECT_REFUSED(box.ask("note", noteAnswer(), "a"), Type, "no ReturnValues");
    EXPECT_REFUSED(box.sendEncoded(box.type().method(Side::Cell, "jump"), ""), Name, "not a base method");
    EXPECT_REFUSED(Mailbox().call("note", "a"), State, "null");
    EXPECT_REFUSED(server->method<int>("hit"), Name, "of 1 arguments");
    EXPECT_REFUSED(server->bind<HeroCell>("Hero").method("hit", &HeroCell::jump), Type, "has 2 arguments");
    EXPECT_REFUSED(server->bind<HeroBase>("Hero"), State, "already");
    EXPECT_EQ(tick(), Lines());
}

TEST_F(MailTest, ALookedUpMethodConvertsForTypesThatDiffer) {
    const auto hit = server->method<std::int32_t, float>("hit");
    const Mailbox rock = rockAt({}).mailbox();
    server->setHandler(rock.type().method(Side::Cell, "hit"), [](ServerEntity&, Call& call) {
        heard.push_back(Value(decodeAll(call.method.args, call.args)).show());
    });
    rock.call(hit, 3, 0.5);
    EXPECT_REFUSED(rock.call(hit, 300, 0.5), Value, "127");
    rock.sendEncoded(rock.type().method(Side::Cell, "hit"), std::string("\x04\0\0\0\0\0\0\0\0", 9));
    EXPECT_EQ(tick(), (Lines{"[3, 0.5]", "[4, 0.0]"}));
}

TEST_F(MailTest, MailToTheDeadIsDroppedAndCounted) {
    HeroBase& gone = hero();
    const Mailbox box = gone.mailbox();
    box.call("note", "before");
    gone.destroy();
    hero();
    box.call("note", "after");
    box.client().call("hear", "anyone?");
    EXPECT_EQ(tick(), Lines());
    EXPECT_EQ(server->counts().mailDropped, 3);
}

TEST_F(MailTest, TheQueueIsBounded) {
    open({.maxMailBytes = 1000});
    const Mailbox box = hero().mailbox();
    box.call("note", std::string(900, 'a'));
    EXPECT_REFUSED(box.call("note", std::string(100, 'b')), Limit, "full");
    EXPECT_EQ(server->counts().mailRefused, 1);
    EXPECT_EQ(tick().size(), 1);
    box.call("note", std::string(100, 'b'));
    EXPECT_EQ(tick().size(), 1);
}

TEST_F(MailTest, EntitiesThatAnswerEachOtherCannotHoldUpATick) {
    const Mailbox box = hero().mailbox();
    server->setHandler(box.type().method(Side::Base, "note"), [&](ServerEntity& self, Call&) {
        self.mailbox().call("note", "again");
        server->tick();
        server->deliverMail();
    });
    box.call("note", "go");
    tick();
    EXPECT_EQ(server->counts().mailDelivered, 16);
    EXPECT_DOUBLE_EQ(server->time(), 0.1);
}

TEST_F(MailTest, TwoWayCallsAreAnsweredExactlyOnce) {
    HeroBase& base = hero();
    const Mailbox box = base.mailbox();
    box.ask("divide", noteAnswer(), 7, 2);
    box.ask("divide", noteAnswer(), 7, 0);
    box.cell().ask("weigh", noteAnswer());
    box.ask("nod", noteAnswer());
    box.ask("ponder", noteAnswer());
    EXPECT_EQ(tick(), (Lines{"nod", "[3, 1]", "BWInternalError", "BWNoSuchCellEntityError", "[]"}));
    EXPECT_EQ(std::exchange(errors, {}), Lines{"Hero cannot divide by 0"});
    EXPECT_EQ(server->counts().exceptions, 1);

    EXPECT_REFUSED(base.pondering(1), Type, "thought: expected a string");
    base.pondering("aha");
    base.pondering.fail("Late", "");
    embody(base).mailbox().ask("weigh", noteAnswer());
    box.ask("ponder", noteAnswer());
    EXPECT_EQ(tick(), Lines{"[50.0]"});
    base.pondering.fail("Stumped", "");
    box.ask("ponder", noteAnswer());
    EXPECT_EQ(tick(290), Lines{"Stumped"});
    EXPECT_EQ(tick(20), Lines{"BWTimeoutError"});
    base.destroy();
    box.ask("ponder", noteAnswer());
    EXPECT_EQ(tick(), Lines{"BWNoSuchEntityError"});
}

TEST_F(MailTest, AMethodWithNoFunctionIsReported) {
    rockAt({}).mailbox().call("hit", 1, 1);
    tick();
    EXPECT_EQ(std::exchange(errors, {}), Lines{"Rock has no function for its cell method 'hit'"});
}

TEST_F(MailTest, TheFacadeMeansTheSideThatIsRunning) {
    HeroBase& base = hero();
    embody(base);
    rockAt({});
    const auto count = [](ServerEntity&, Call&) {
        BigWorld::callback(0.2, [] { heard.push_back(std::to_string(BigWorld::entities().size())); });
    };
    server->setHandler(base.type().method(Side::Base, "nod"), count);
    server->setHandler(base.type().method(Side::Cell, "jump"), count);
    base.mailbox().call("nod");
    base.cell().call("jump");
    EXPECT_EQ(tick(2), Lines());
    EXPECT_EQ(tick(), (Lines{"1", "2"}));
    EXPECT_EQ(server->runtime(Side::Cell).findEntity(base.id()).get(), &cellOf(base));
}

}  // namespace
}  // namespace apollo::bw::heroes
