#include <gmock/gmock.h>

#include <cmath>

#include "client/arena.h"

namespace arena {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Session : public testing::Test, public Arena {
protected:
    /// What becomes of a player who sends these bytes.
    std::optional<Farewell> afterSending(const std::function<std::string(const Player&)>& message) {
        Player& player = join("player" + std::to_string(players.size()));
        sessions.receive(player.number, message(player));
        tick();
        return player.farewell();
    }

    static std::string call(bw::EntityId id, int side, int method, int ticket, const std::string& args) {
        std::string bytes = "\3";
        bw::ByteWriter out(bytes);
        for (const bw::EntityId count : std::array<bw::EntityId, 4>{id, 0U + side, 0U + method, 0U + ticket})
            out.writeCount(count);
        out.writeString(args);
        return bytes;
    }
};

TEST_F(Session, ALoginBringsTheDefinitionsThePlayerAndItsCell) {
    Player& ann = open("ann");
    EXPECT_THROW(ann.callCell("say", {"too early"}), bw::GameError);
    tick(3);
    EXPECT_EQ(ann.news(), (Lines{"player Avatar", "place"}));
    EXPECT_EQ(ann.player()->get<int>("health"), 100);
    EXPECT_EQ(ann.spaceId(), bw::Server::defaultSpace());
    EXPECT_EQ(ann.ticksPerSecond(), 10);
    EXPECT_EQ(ann.tick(), 3U);
    EXPECT_EQ(ann.player()->type().property("bag").type->name(),
              server.definitions().type("Avatar").property("bag").type->name());
    EXPECT_EQ(sessions.counts().bytesSent, ann.pipe->all.size());
    EXPECT_EQ(sessions.counts().open, 1U);
}

TEST_F(Session, ARefusalSaysWhy) {
    const Player& wrong = open("ann", "wrong");
    const Player& lost = open("ann", "lost");
    const Player& unchecked = open("ann", "unchecked");
    Player& future = open("ann");
    sessions.receive(future.number, future.takeMessage().replace(1, 1, "\2"));
    std::vector<const Player*> odd{&open("ann", std::string(1025, 'x'))};
    for (const std::string& name : {""s, "a\nb"s, "\xff"s, std::string(65, 'a')}) odd.push_back(&open(name));
    tick(290);
    EXPECT_EQ(wrong.farewell(), Farewell::BadLogin);
    EXPECT_EQ(wrong.farewellText(), "try another");
    EXPECT_EQ(wrong.definitions(), nullptr);
    EXPECT_EQ(lost.farewell(), Farewell::Rejected);
    EXPECT_EQ(future.farewell(), Farewell::Version);
    for (const Player* player : odd) EXPECT_EQ(player->farewell(), Farewell::BadLogin);
    EXPECT_FALSE(unchecked.farewell());
    tick(11);
    EXPECT_EQ(unchecked.farewell(), Farewell::TimedOut);
    sessions.admit(unchecked.number, "Avatar", "ann");
    tick(2);
    EXPECT_EQ(server.counts().bases + sessions.counts().open, 0U);
}

TEST_F(Session, ASecondLoginTakesThePlaceOfTheFirst) {
    const Player& first = join("ann");
    const Player& second = join("ann");
    EXPECT_EQ(first.farewell(), Farewell::Dropped);
    EXPECT_EQ(first.id(), second.id());
}

TEST_F(Session, WhatIsSaidBeforeADropStillArrives) {
    Player& ann = join("ann");
    const Player& bob = join("bob");
    baseOf(ann).client().call("hear", "begone");
    baseOf(ann).giveClientTo(nullptr);
    sessions.closeAll(Farewell::Shutdown, "back soon");
    tick();
    EXPECT_EQ(ann.news(), (Lines{"hear 'begone'", "leave Avatar", "no cell"}));
    EXPECT_EQ(ann.farewell(), Farewell::Dropped);
    EXPECT_EQ(bob.farewellText(), "back soon");
    EXPECT_EQ(server.counts().clients, 0U);
}

TEST_F(Session, AQuestionIsAnsweredExactlyOnce) {
    Player& ann = join("ann");
    std::vector<bw::Answer> answers;
    const auto keep = [&](const bw::Answer& answer) { answers.push_back(answer); };
    const Value sample = bw::Dict{{"tiny", -3},
                                  {"huge", ~0ULL},
                                  {"real", 0.1},
                                  {"spot", bw::Vector2{1, 2}},
                                  {"raw", Value::blob("\xff")},
                                  {"pair", Value::tuple({"a", "b"})},
                                  {"any", List{true, Value(), "x"}}};
    ann.callBase("echo", {sample}, keep);
    ann.callBase("stumble", {}, keep);
    tick(3);
    ann.callBase("echo", {Value()}, keep);
    ann.leave();
    ASSERT_EQ(answers.size(), 3U);
    EXPECT_EQ(answers[0].values, List{sample});
    EXPECT_EQ(answers[1].error, "BWInternalError");
    EXPECT_THAT(ann.pipe->all, testing::Not(HasSubstr("secret")));
    EXPECT_EQ(answers[2].error, "BWDisconnectedError");
}

TEST_F(Session, AClientCallsOnlyWhatIsExposedToItAndAsItself) {
    Player& ann = join("ann");
    Player& bob = join("bob");
    const Player& far = join("far", {500, 0, 0});
    ann.callCell(bob.id(), "poke", {1});
    sessions.receive(ann.number, call(far.id(), 1, 1, 0, "\0\0\0\0"s));
    sessions.receive(ann.number, call(bob.id(), 1, 0, 0, "\2hi"));
    sessions.receive(ann.number, call(bob.id(), 0, 1, 0, ""));
    tick(2);
    EXPECT_EQ(cellOf(bob).pokedBy, std::vector{ann.id()});
    EXPECT_TRUE(cellOf(far).pokedBy.empty());
    EXPECT_TRUE(bob.news().empty());
    EXPECT_EQ(server.counts().exceptions, 0U);
}

TEST_F(Session, TheClientRefusesWhatTheServerWould) {
    Player& ann = join("ann");
    const Player& bob = join("bob");
    EXPECT_THROW(ann.callBase("grantSecret", {1}), bw::GameError);
    EXPECT_THROW(ann.callCell("say", {1}), bw::GameError);
    EXPECT_THROW(ann.callCell("say", {std::string(70'000, 'a')}), bw::GameError);
    EXPECT_THROW(ann.callCell("say", {"hi"}, [](const bw::Answer&) {}), bw::GameError);
    EXPECT_THROW(ann.callCell(bob.id(), "say", {"hi"}), bw::GameError);
    EXPECT_THROW(ann.callCell(9999, "poke", {1}), bw::GameError);
    EXPECT_THROW(ann.callCell("poke", {std::nan("")}), bw::GameError);
    EXPECT_THROW(ann.move({std::nanf(""), 0, 0}, {}), bw::GameError);
    EXPECT_EQ(ann.takeMessage(), "");
}

TEST_F(Session, ARequestThatMakesNoSenseEndsOnlyItsOwnSession) {
    const Player& bystander = join("bystander");
    EXPECT_EQ(afterSending([](const Player& self) { return call(self.id(), 1, 0, 0, "\2hi"); }), std::nullopt);
    const std::vector<std::function<std::string(const Player&)>> messages{
        [](const Player&) { return ""; },
        [](const Player&) { return Client("again", "").takeMessage(); },
        [](const Player&) { return "\2\1\1" + std::string(24, '\xff'); },
        [](const Player& self) { return call(self.id(), 0, 2, 0, "\0\0\0\0"s); },
        [](const Player& self) { return call(self.id(), 2, 0, 0, "\2hi"); },
        [](const Player& self) { return call(self.id(), 1, 0, 1, "\2hi"); },
        [](const Player& self) { return call(self.id(), 1, 0, 0, "\2hi!"); },
        [](const Player& self) { return call(self.id(), 1, 0, 0, "\1\xff"); },
        [](const Player& self) { return call(self.id(), 1, 1, 0, "\xff\xff\xff\xff"); },
        [](const Player& self) {
            return call(self.id(), 0, 0, 0, "\1" + std::string(28, '\0') + "\16\1x");
        },  // A pickle.
        [](const Player& self) { return call(self.id(), 1, 0, 0, std::string(70'000, 'a')); }};
    for (const auto& message : messages)
        EXPECT_EQ(afterSending(message), Farewell::Malformed) << &message - messages.data();
    EXPECT_EQ(sessions.counts().expelled, messages.size());
    EXPECT_FALSE(bystander.farewell());
}

TEST(SessionRates, HoldAClientToItsRequestsAndBytesASecond) {
    Arena arena({.requestsPerSecond = 20, .requestBytesPerSecond = 2000});
    Player& steady = arena.join("steady");
    Player& hasty = arena.join("hasty");
    Player& wordy = arena.join("wordy");
    for (int tick = 0; tick < 100; ++tick) {
        for (int n = 0; n < 2; ++n) steady.move({}, {});
        for (int n = 0; n < 4 && !hasty.farewell(); ++n) hasty.move({}, {});
        if (!wordy.farewell()) wordy.callCell("say", {std::string(400, 'a')});
        arena.tick();
    }
    EXPECT_FALSE(steady.farewell());
    EXPECT_EQ(hasty.farewell(), Farewell::TooFast);
    EXPECT_THAT(wordy.farewellText(), HasSubstr("bytes"));
    EXPECT_THROW(Arena({.bytesPerSecond = 0}), bw::GameError);
}

TEST_F(Session, AHookThatThrowsLeavesTheCopyWhole) {
    struct Clumsy : Player {
        using Player::Player;
        void onEnter(const Entity& entity) override { std::ignore = entity.get("nothing"); }
    };
    const Clumsy& ann = open<Clumsy>("ann");
    tick(3);
    put("Crate", {});
    put("Crate", {});
    EXPECT_THROW(tick(), bw::GameError);
    EXPECT_EQ(ann.entities().size(), 2U);
    EXPECT_FALSE(ann.farewell());
}

}  // namespace
}  // namespace arena
