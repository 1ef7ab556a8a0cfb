#include <orrery/client/network.h>

#include <gmock/gmock.h>

#include <orrery/client/bots.h>

#include "cli/shell.h"
#include "client/host.h"
#include "client/url.h"

namespace arena {
namespace {

using orrery::client::Client;
using orrery::client::GameUrl;
using orrery::client::Network;
using testing::HasSubstr;

template <class Condition>
void runUntil(Network& network, const Condition& isMet) {
    for (int turns = 0; turns < 2000 && !isMet(); ++turns) network.run(0.01);
    ASSERT_TRUE(isMet());
}

class Connecting : public orrery::InShell {
protected:
    std::shared_ptr<Player> connect(const std::string& url, const std::string& name, const std::string& password = "") {
        auto player = std::make_shared<Player>(name, password);
        network->connect(url, player);
        runUntil(*network, [&] { return player->spaceId() != 0 || player->farewell(); });
        return player;
    }

    std::optional<Network> network{std::in_place};
};

TEST(GameUrls, NameThePageOrItsSocket) {
    const auto parts = [](std::string_view text) {
        const GameUrl url(text);
        return url.host + " " + url.port + " " + url.path;
    };
    EXPECT_EQ(parts("http://localhost:8642"), "localhost 8642 /play");
    EXPECT_EQ(parts("ws://[::1]:9/play"), "::1 9 /play");
    EXPECT_EQ(parts("HTTPS://Game.Test/Meadow/?a=b#c"), "game.test 443 /Meadow/play");
    for (const char* bad :
         {"", "localhost:8642", "ftp://localhost", "ws://", "ws://localhost:0", "ws://localhost:99999",
          "wss://a@b.test", "ws://localhost/a\r\nB: c", "ws://game.test", "http://127.0.0.1.test"}) {
        EXPECT_THROW(GameUrl{bad}, std::invalid_argument) << bad;
    }
}

TEST_F(Connecting, TwoClientsSeeAndHearEachOtherUntilTheyPart) {
    Host host;
    const auto ann = connect(host.url(), "ann");
    const auto bob = connect(host.url(), "bob");
    EXPECT_EQ(connect(host.url(), "eve", "wrong")->farewell(), Farewell::BadLogin);
    bob->move({5, 0, 0}, {});
    runUntil(*network, [&] { return ann->find(bob->id()) != nullptr && ann->find(bob->id())->position().x == 5; });

    bob->callCell("say", {"goodbye"});
    bob->leave();
    Lines news;
    runUntil(*network, [&] {
        std::ranges::copy(ann->news(), std::back_inserter(news));
        return news.back() == "hear 'goodbye'" && network->open() == 1;
    });
    host.with([&](Arena& arena) { EXPECT_EQ(arena.baseOf(*ann).clientDeaths, 0); });

    host.unplug();
    network->run(20);
    EXPECT_EQ(ann->farewell(), Farewell::Lost);
    EXPECT_EQ(network->open(), 0U);
}

TEST_F(Connecting, APathWithNoGameIsAFailureThatNamesTheServer) {
    const Host host;
    const auto ann = connect(host.url() + "elsewhere/", "ann");
    EXPECT_EQ(ann->farewell(), Farewell::Lost);
    EXPECT_THAT(ann->farewellText(), HasSubstr("127.0.0.1:"));
}

TEST_F(Connecting, TlsTrustsOnlyTheGivenCertificateAndOnlyForItsName) {
    ASSERT_EQ(
        shell(
            "for name in IP:127.0.0.1 DNS:other.test; do openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
            "-nodes -subj /CN=test -addext subjectAltName=$name -keyout ${name%:*}.key -out ${name%:*}.pem || exit; "
            "done"),
        0)
        << err;
    const Host host({.cert = "IP.pem", .key = "IP.key"});
    EXPECT_THAT(connect(host.url(), "ann")->farewellText(), HasSubstr("certificate"));
    network.emplace("IP.pem");
    EXPECT_FALSE(connect(host.url(), "ann")->farewell());

    const Host impostor({.cert = "DNS.pem", .key = "DNS.key"});
    network.emplace("DNS.pem");
    EXPECT_THAT(connect(impostor.url(), "ann")->farewellText(), HasSubstr("certificate"));
    EXPECT_THROW(Network("missing.pem"), std::invalid_argument);
    network.reset();
}

TEST(Bots, WanderAndTryAgainWhenTheServerIsBusy) {
    Host host;
    host.with([](Arena& arena) { arena.busyLogins = 3; });
    const auto report = orrery::client::runBots({.url = host.url(), .count = 20, .seconds = 0.5, .password = "busy"});
    EXPECT_EQ(report.stayed, 20U) << report.text();
    EXPECT_GT(report.ticks, 20U);
    EXPECT_GT(report.meanInView, 10);
    EXPECT_GE(report.longestGap, report.medianGap);
    EXPECT_GT(report.medianGap, 0);
    host.with([](Arena& arena) { EXPECT_GT(arena.sessions.counts().moves, 200U); });
    EXPECT_THROW(std::ignore = orrery::client::runBots({.url = host.url(), .count = 0}), std::invalid_argument);
}

TEST(Bots, StopLoggingInWhenTheyCannotKeepUp) {
    /// Whenever its hook returns, the server has sent more.
    struct Sluggard : Client {
        Sluggard(const std::string& name, Host& itsHost) : Client(name, "secret"), host(itsHost) {}
        void onTick() override {
            const double began = time();
            while (time() < began + 2 / ticksPerSecond()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        double time() {
            double now = 0;
            host.with([&](Arena& arena) { now = arena.server.time(); });
            return now;
        }
        Host& host;
    };
    Host host;
    const auto report = orrery::client::runBots(
        {.url = host.url(), .count = 2000, .seconds = 0, .overloadSeconds = 0.1},
        [&](const std::string& name, const std::string& password) {
            return name == "bot1" ? std::make_shared<Sluggard>(name, host) : std::make_shared<Client>(name, password);
        });
    EXPECT_LT(report.loggedIn, 2000U);
    EXPECT_TRUE(report.wasOverloaded);
    EXPECT_THAT(report.text(), HasSubstr("could not keep up"));
}

TEST_F(Connecting, TheBotsCommandReportsAndFailsIfBotsAreTurnedAway) {
    const Host host;
    EXPECT_EQ(shell("orrery bots " + host.url() + " --count 4 --seconds 1"), 0) << err;
    EXPECT_THAT(out, HasSubstr("4 stayed"));
    EXPECT_THAT(out, HasSubstr("with 3.0 entities in view"));
    EXPECT_EQ(shell("orrery bots " + host.url() + " --count 2 --seconds 1 --password wrong"), 1);
    EXPECT_THAT(out, HasSubstr("2 ended early, bad login: try another"));
    EXPECT_EQ(shell("orrery bots nonsense --count 1 --seconds 1"), 2);
    EXPECT_THAT(err, HasSubstr("not a game's URL"));
}

TEST_F(Connecting, TheExamplesPlay) {
    const Host host;
    EXPECT_EQ(shell("'" GREETER "' " + host.url()), 0);
    EXPECT_EQ(out, "Avatar.hear: hello from C\nleft\n");
    EXPECT_EQ(shell("'" FOLLOWERS "' " + host.url()), 0);
    EXPECT_THAT(out, HasSubstr(" says hello\n"));
}

}  // namespace
}  // namespace arena
