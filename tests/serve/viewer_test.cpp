#include <orrery/serve/serve.h>

#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "scenario/scenarios.h"
#include "support/candles.h"
#include "support/watcher.h"

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

LoadedModel fromScenario(const ModelRequest& request) { return loadScenario(request); }

class ViewerThread : public scratch::InScratchFolder {
protected:
    ~ViewerThread() override { isStopping_ = true; }

    void start(ModelRequest model, ModelLoader loader = fromScenario, const std::string& out = "served") {
        isStopping_ = false;
        const auto ready = std::make_shared<std::promise<std::string>>();
        ServeRequest request{.model = std::move(model),
                             .run = {.out = out, .keepGoing = [this](Tick) { return !isStopping_; }},
                             .address = {.port = 0},
                             .onReady = [ready](const std::string& given) { ready->set_value(given); }};
        served_ = std::async(std::launch::async, serve, std::move(loader), std::move(request));
        link = ready->get_future().get();
    }

    RunResult stop() {
        isStopping_ = true;
        return served_.get();
    }

    /// Returns the tick at which it stands.
    static Tick pause(Watcher& watcher) {
        watcher.say({{"do", "pause"}});
        watcher.await("/status/paused", true);
        return watcher.head["status"]["tick"];
    }

    static void stepTo(Watcher& watcher, Tick tick) {
        for (Tick now = watcher.head["status"]["tick"]; now < tick; ++now) watcher.say({{"do", "step"}});
        watcher.await("/status/tick", tick);
    }

    static std::string answerTo(Watcher& watcher, const Watcher::Head& order) {
        watcher.say(order);
        watcher.await("/answers/0");
        return watcher.head["answers"][0]["text"];
    }

    static ModelRequest endlessMeadow(std::vector<std::string> settings = {}) {
        ModelRequest request = smallMeadow(std::move(settings));
        request.ticks.reset();
        return request;
    }

    std::string link;

private:
    std::atomic<bool> isStopping_ = false;
    std::future<RunResult> served_;
};

TEST_F(ViewerThread, WatchingChangesNeitherTheDigestNorTheStatistics) {
    ModelRequest request = smallMeadow();
    request.ticks = 80;
    start(request);
    Watcher watcher(link);
    pause(watcher);
    stepTo(watcher, 60);
    const Id youngest = std::ranges::max(watcher.array<std::uint32_t>(watcher.head["picture"]["kinds"][0]["ids"]));
    for (const std::string colour : {"column:energy", "column:genes.3", "family"}) {
        watcher.say({{"do", "view"}, {"map", 0}, {"followed", youngest}, {"colour", colour}});
        watcher.await("/picture/legend/name", colour.substr(colour.find(':') + 1));
    }
    stepTo(watcher, 61);
    EXPECT_EQ(watcher.head["actor"]["mind"]["sensors"].size(), 4U);
    EXPECT_LT(watcher.head["actor"]["parents"].at(0)["id"], youngest);
    watcher.say({{"do", "speed"}, {"speed", 0}});
    watcher.say({{"do", "play"}});
    watcher.await("/status/ending", "completed");

    EXPECT_EQ(stop().digest, run(loadScenario(request), {.out = "plain"}).digest);
    EXPECT_EQ(scratch::contentsOf("served/stats.csv"), scratch::contentsOf("plain/stats.csv"));
}

TEST_F(ViewerThread, AnEditedSessionRepeatsAndItsSnapshotResumes) {
    start(endlessMeadow({"world.ticks=12"}));
    Watcher watcher(link);
    pause(watcher);
    stepTo(watcher, 20);
    const auto set = [&](const char* name, const char* value) {
        return answerTo(watcher, {{"do", "set"}, {"name", name}, {"value", value}});
    };
    EXPECT_EQ(set("fields.grass.growth", "3"), "fields.grass.growth is 3 after tick 20");
    EXPECT_THAT(set("world.size", "[8, 8]"), testing::StartsWith("the world's size cannot change"));
    EXPECT_THAT(set("kinds.grazer.founders", "'some.csv'"), HasSubstr("cannot be edited"));
    EXPECT_THAT(set("fields.grass.cap", "map.asc"), HasSubstr("must be a number")) << "the page names no files";
    EXPECT_THAT(set("kinds.grazer.sensors.0.angles", "[{ min = 0, max = 9 }]"), HasSubstr("must be a list"));
    stepTo(watcher, 25);
    EXPECT_THAT(answerTo(watcher, {{"do", "save"}}), HasSubstr("Saved tick 25"));
    stepTo(watcher, 30);
    const RunResult served = stop();

    EXPECT_THAT(snapshotTicks("served"), ElementsAre(25, 30));
    EXPECT_NE(served.digest, run(loadScenario(smallMeadow()), {.out = "unedited"}).digest);
    EXPECT_EQ(served.digest, run(loadScenario({.file = "served/run.json", .ticks = 30}), {.out = "again"}).digest);
    EXPECT_EQ(served.digest, forkRun(fromScenario, {.from = "served", .at = 25, .ticks = 30}, {.out = "fork"}).digest);
}

TEST_F(ViewerThread, ARestartHasItsSeedAndTheEditsAndAFolderOfItsOwn) {
    start(endlessMeadow());
    Watcher watcher(link);
    pause(watcher);
    answerTo(watcher, {{"do", "set"}, {"name", "fields.grass.growth"}, {"value", "3"}});
    EXPECT_THAT(answerTo(watcher, {{"do", "restart"}, {"name", "world.size"}, {"value", "[0, 0]"}}), HasSubstr("size"));
    watcher.say({{"do", "restart"}, {"seed", "7"}, {"name", "world.size"}, {"value", "[20, 20]"}});
    watcher.await("/status/seed", "7");
    stepTo(watcher, 30);
    const RunResult served = stop();

    EXPECT_EQ(served.folder, "served/restarts/1");
    ModelRequest same = smallMeadow({"fields.grass.growth=3", "world.size=[20, 20]"});
    same.seed = 7;
    EXPECT_EQ(served.digest, run(loadScenario(same), {.out = "plain"}).digest);
}

TEST_F(ViewerThread, ARestartKeepsTheFirstSeedThoughAnotherHasTakenOver) {
    ModelRequest first = smallMeadow();
    first.seed = 9'223'372'036'854'775'807;
    run(loadScenario(first), {.out = "first"});
    const RunResult forked = forkRun(fromScenario, {.from = "first", .seed = 99, .ticks = 40}, {.out = "forked"});
    start({.file = "forked"});
    Watcher watcher(link);
    pause(watcher);
    EXPECT_EQ(watcher.head["status"]["seed"], "9223372036854775807");
    watcher.say({{"do", "restart"}});
    watcher.await("/status/run", 2);
    stepTo(watcher, 40);
    EXPECT_EQ(stop().digest, forked.digest);
}

TEST_F(ViewerThread, ARestartIsOfferedOnlyForAValueThatANewWorldTakes) {
    start(endlessMeadow());
    Watcher watcher(link);
    const auto isOffered = [&](const char* name, const char* value) {
        answerTo(watcher, {{"do", "set"}, {"name", name}, {"value", value}});
        return watcher.head["answers"][0]["suitsNewWorld"] == true;
    };
    EXPECT_TRUE(isOffered("world.size", "[20, 20]"));
    for (const char* value : {"-4", "", "1,5"}) EXPECT_FALSE(isOffered("kinds.grazer.cost", value)) << value;
}

TEST_F(ViewerThread, ASavedRunGoesOnWithItsChartsAndIsOnlyRead) {
    run(loadScenario(smallMeadow()), {.out = "saved", .lineage = LineageScope::Ancestors});
    const std::string before = scratch::contentsOf("saved/run.json");
    start({.file = "saved"});
    Watcher watcher(link);
    watcher.await("/status/tick", 30);
    EXPECT_EQ(watcher.head["statistics"]["ticks"], Watcher::Head({0, 10, 20, 30}));
    pause(watcher);
    stepTo(watcher, 70);
    const Id youngest = std::ranges::max(watcher.array<std::uint32_t>(watcher.head["picture"]["kinds"][0]["ids"]));
    watcher.say({{"do", "view"}, {"map", 0}, {"followed", youngest}});
    watcher.await("/actor");
    EXPECT_EQ(watcher.head["actor"]["parents"].size(), 1U) << "though the lineage observes the table";

    EXPECT_EQ(stop().digest, run(loadScenario({.file = "saved/run.json", .ticks = 70}), {.out = "plain"}).digest);
    EXPECT_EQ(scratch::contentsOf("saved/run.json"), before);
}

TEST_F(ViewerThread, WithoutTheTokenOrWithNonsenseOnlyThatConnectionCloses) {
    start(endlessMeadow());
    Watcher bystander(link);
    const Tick tick = pause(bystander);
    for (const std::string& wrong : {link.substr(0, link.size() - 1), link.substr(0, link.size() - 1) + 'x'}) {
        Watcher stranger(wrong);
        stranger.say({{"do", "step"}});
        EXPECT_FALSE(stranger.next());
        EXPECT_EQ(stranger.frame.closeCode(), 4001);
    }
    for (const char* nonsense : {"", "[]", R"({"do":"dance"})", R"({"do":"speed","speed":-1})", R"({"do":[[[[1]]]]})",
                                 R"({"do":"restart","seed":"-1"})", R"({"do":"view","map":-1,"followed":0})",
                                 R"({"do":"view","map":0,"followed":0,"box":[1,1,0,0]})"}) {
        Watcher babbler(link);
        babbler.send(nonsense);
        EXPECT_EQ(babbler.closeCode(), 1007) << nonsense;
    }
    bystander.say({{"do", "ping"}});
    while (bystander.next()) bystander.say({{"do", "ack"}});
    EXPECT_EQ(bystander.frame.opcode, RawClient::Text);
    bystander.say(
        {{"do", "view"}, {"map", 0}, {"followed", 1}, {"tracking", true}, {"box", {-1e308, -1e308, 1e308, 1e308}}});
    bystander.await("/actor");
    EXPECT_EQ(bystander.head["status"]["tick"], tick);
}

TEST_F(ViewerThread, AStalledWatcherSkipsFramesAndHoldsNobodyUp) {
    start(endlessMeadow());
    Watcher stalled(link);
    Watcher keen(link);
    for (Tick tick = pause(keen) + 1, last = tick + 8; tick <= last; ++tick) stepTo(keen, tick);
    stop();

    int frames = 0;
    while (stalled.next()) ++frames;
    EXPECT_EQ(frames, 3);
}

TEST_F(ViewerThread, SaysHowAWorldEndedOrFailed) {
    start({.settings = {"count=3"}}, loaderOf("candles", buildCandles));
    Watcher watcher(link);
    watcher.await("/status/howItEnded", "Extinct at tick 3");
    EXPECT_TRUE(watcher.head["picture"].is_null());
    EXPECT_THAT(answerTo(watcher, {{"do", "set"}, {"name", "count"}, {"value", "30"}}), HasSubstr("is over"));
    watcher.say({{"do", "restart"}, {"name", "leak_at"}, {"value", "1"}});
    watcher.say({{"do", "speed"}, {"speed", 0}});

    while (watcher.next()) watcher.say({{"do", "ack"}});
    EXPECT_EQ(watcher.frame.closeCode(), 4002);
    EXPECT_THAT(watcher.frame.payload, HasSubstr("energy is not conserved"));
    EXPECT_THROW(stop(), std::runtime_error);
}

}  // namespace
}  // namespace orrery
