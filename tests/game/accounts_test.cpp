#include "serve/game/accounts.h"

#include "game/hosting.h"
#include "serve/game/login_limits.h"

namespace orrery {
namespace {

using AccountsThread = HostedGame;

TEST_F(AccountsThread, ANameBelongsToWhoeverFirstGaveItsPassword) {
    start();
    const Player first = logIn("Ann");
    call(first, "add", 5);
    EXPECT_EQ(logIn("Ann", "another password")->farewell(), Farewell::BadLogin);
    EXPECT_EQ(logIn("Ann ")->farewell(), Farewell::BadLogin);
    EXPECT_THAT(logIn("bob", "short")->farewellText(), HasSubstr("8 characters"));
    EXPECT_EQ(call(logIn("aNN"), "add", 0), 5);
    EXPECT_EQ(endOf(first), Farewell::Dropped);
    EXPECT_THAT(scratch::split(tell("/players"), '\n'), testing::ElementsAre(HasSubstr("Ann ")));
}

TEST_F(AccountsThread, TheOperatorKicksBansAndResetsPasswords) {
    start();
    Player ann = logIn("ann lee");
    EXPECT_THAT(tell("/kick \"Ann Lee\" calm down"), HasSubstr("Kicked"));
    EXPECT_EQ(endOf(ann), Farewell::Dropped);
    EXPECT_EQ(ann->farewellText(), "calm down");
    EXPECT_THAT(tell("/kick \"ann lee\""), HasSubstr("nobody is playing"));

    ann = logIn("ann lee");
    tell("/ban \"ann lee\" for spam");
    EXPECT_EQ(endOf(ann), Farewell::Banned);
    stop();
    start();
    EXPECT_EQ(logIn("ann lee")->farewellText(), "for spam");
    EXPECT_EQ(logIn("ann lee", "a wrong guess")->farewell(), Farewell::BadLogin);
    tell("/unban \"ann lee\"");

    ann = logIn("ann lee");
    const std::string password = scratch::split(tell("/password \"ann lee\""), ' ').back().substr(0, 16);
    EXPECT_EQ(endOf(ann), Farewell::Dropped);
    EXPECT_EQ(logIn("ann lee")->farewell(), Farewell::BadLogin);
    EXPECT_FALSE(logIn("ann lee", password)->farewell());
    EXPECT_THAT(logged(), Not(HasSubstr(password)));
    EXPECT_THAT(tell("/ban nobody") + tell("/password nobody"),
                testing::MatchesRegex("(there is no account 'nobody'\n){2}"));
}

TEST_F(AccountsThread, AClosedGameTakesOnlyThoseInvitedAndAFullOneNobodyNew) {
    start({"accounts.open=false", "limits.players=1"});
    EXPECT_EQ(logIn("ann")->farewell(), Farewell::BadLogin);
    tell("/password ann long enough");
    tell("/password bob long enough");
    EXPECT_FALSE(logIn("ann")->farewell());
    EXPECT_EQ(logIn("bob")->farewell(), Farewell::Full);
    const Player again = logIn("ann");
    EXPECT_FALSE(again->farewell());
    again->leave();
    await([&] { return metric("connections") == 0; });
    EXPECT_FALSE(logIn("bob")->farewell());
}

TEST_F(AccountsThread, GuessingIsCutShort) {
    start({"accounts.guesses_per_minute=1"});
    EXPECT_EQ(logIn("ann", "short")->farewell(), Farewell::BadLogin);
    EXPECT_EQ(logIn("ann")->farewell(), Farewell::TooManyLogins);
}

TEST(Accounts, HashStronglyUnlessToldNotToAndNeverWeakenAHash) {
    SqliteDatabase database(":memory:");
    game::Accounts cheap(database, {.hashCheaply = true});
    game::Accounts usual(database, {});
    const auto hash = [&] { return database.findAccount("ann").value_or(PlayerAccount()).passwordHash; };
    EXPECT_FALSE(cheap.check("ann", "long enough").refusal);
    EXPECT_THAT(hash(), testing::StartsWith("$argon2id$v=19$m=8,t=1,"));
    EXPECT_FALSE(usual.check("ann", "long enough").refusal);
    EXPECT_FALSE(cheap.check("ann", "long enough").refusal);
    EXPECT_THAT(hash(), testing::StartsWith("$argon2id$v=19$m=65536,t=2,"));
}

TEST(LoginLimits, CountAddressesAndGuessesAndLetTheOwnerIn) {
    game::LoginLimits limits({.loginsAMinute = 4, .guessesAMinute = 2});
    const auto now = game::LoginLimits::Clock::now();
    const auto allowed = [&](const auto& nameOf, const auto& addressOf, int tries) {
        int count = 0;
        for (int each = 0; each < tries; ++each) count += limits.allow(nameOf(each), addressOf(each), now) ? 1 : 0;
        return count;
    };
    const auto numbered = [](const std::string& lead) { return [=](int each) { return lead + std::to_string(each); }; };
    const auto always = [](const std::string& text) { return [=](int) { return text; }; };
    EXPECT_EQ(allowed(numbered("a"), always("192.0.2.1"), 9), 4);
    EXPECT_EQ(allowed(numbered("b"), numbered("2001:db8::"), 9), 4);
    EXPECT_EQ(allowed(numbered("c"), numbered("::ffff:192.0.2.1"), 9), 9);

    ASSERT_TRUE(limits.allow("ann", "192.0.2.2", now));
    limits.noteSuccess("ann", "192.0.2.2");
    EXPECT_EQ(allowed(always("ANN"), numbered("198.51.100."), 9), 2);
    EXPECT_TRUE(limits.allow("ann", "192.0.2.2", now));

    EXPECT_EQ(allowed(numbered("d"), numbered("elsewhere "), 5000), 5000);
    EXPECT_FALSE(limits.allow("e", "192.0.2.1", now));
    EXPECT_TRUE(limits.allow("e", "192.0.2.1", now + std::chrono::seconds(16)));
}

}  // namespace
}  // namespace orrery
