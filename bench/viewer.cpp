// What a viewer costs a world that runs flat out, and what it is sent: viewer [ROUNDS]

#include <atomic>
#include <chrono>
#include <thread>

#include <orrery/scenario/scenario.h>
#include <orrery/serve/serve.h>

#include "support.h"
#include "support/watcher.h"

namespace {

using namespace orrery;
using Clock = std::chrono::steady_clock;

constexpr double kMostCost = 0.1;
constexpr double kMostBytesPerSecond = 2e6;

struct Meadow {
    int side;
    Tick warmUp;
    Tick end;
};

struct Look {
    const char* name;
    const char* colour;  ///< Null for a plain run, with no server.
    bool isClose = false;
};

struct Outcome {
    double seconds = 0;
    double frames = 0;
    double bytes = 0;
    std::uint64_t actors = 0;
    std::uint64_t digest = 0;
};

/// Answers each frame at once, so it is sent as much as any page can be.
void watch(const std::string& link, const Look& look, const std::atomic<bool>& isTimed, Outcome& outcome) {
    Watcher watcher(link);
    Watcher::Head view{{"do", "view"}, {"map", 0}, {"followed", 0}, {"colour", look.colour}, {"tracking", true}};
    if (look.isClose) view["box"] = {0, 0, 380, 300};
    watcher.say(view);
    watcher.say({{"do", "speed"}, {"speed", 0}});
    while (watcher.next()) {
        watcher.say({{"do", "ack"}});
        if (look.isClose && !watcher.head.value("/actor/alive"_json_pointer, false)) {
            view["followed"] = watcher.head["status"]["nextId"].get<Id>() - 1;
            watcher.say(view);
        }
        if (!isTimed) continue;
        ++outcome.frames;
        outcome.bytes += static_cast<double>(watcher.frame.payload.size());
    }
}

Outcome measure(const Meadow& meadow, const Look& look) {
    const std::string size = std::to_string(meadow.side);
    const ModelRequest request{
        .file = MEADOW, .settings = {"world.size=[" + size + "," + size + "]"}, .ticks = meadow.end + 1};
    const auto folder = std::filesystem::temp_directory_path() / ("orrery-viewer-" + std::to_string(getpid()));
    Outcome outcome;
    std::atomic<bool> isTimed = false;
    Clock::time_point start;
    const auto time = [&](Tick tick) {
        if (tick == meadow.warmUp && !isTimed.exchange(true)) start = Clock::now();
        if (tick == meadow.end && isTimed.exchange(false))
            outcome.seconds = std::chrono::duration<double>(Clock::now() - start).count();
        return tick < meadow.end;
    };
    const RunOptions options{.out = folder, .keepGoing = time};
    std::thread page;
    const auto open = [&](const std::string& link) {
        page = std::thread([&, link] { watch(link, look, isTimed, outcome); });
    };
    const auto load = [](const ModelRequest& given) { return loadScenario(given); };
    const RunResult result =
        look.colour ? serve(load, {request, options, {.port = 0}, open}) : run(load(request), options);
    if (page.joinable()) page.join();
    std::filesystem::remove_all(folder);
    for (const Population& population : result.populations) outcome.actors += population.count;
    outcome.digest = std::stoull(result.digest, nullptr, 16);
    return outcome;
}

void compare(const Meadow& meadow, int rounds) {
    const std::vector<Look> looks{{"a plain run", nullptr},
                                  {"the whole world", "kind"},
                                  {"the whole world, by family", "family"},
                                  {"following an actor, by energy", "column:energy", true}};
    // In turns, and the best of each, since the machine's other work only ever adds time.
    std::vector<Outcome> best(looks.size(), {.seconds = HUGE_VAL});
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < looks.size(); ++i) {
            const Outcome outcome = bench::inFreshProcess([&] { return measure(meadow, looks[i]); });
            best[i] = std::ranges::min(best[i], outcome, {}, &Outcome::seconds);
            if (outcome.digest != best[0].digest) bench::fail("watching changed the digest");
        }
    }
    std::printf("The meadow at side %d, with %lu actors: %.2f ms a tick in a plain run\n", meadow.side, best[0].actors,
                1e3 * best[0].seconds / static_cast<double>(meadow.end - meadow.warmUp));
    for (std::size_t i = 1; i < looks.size(); ++i) {
        const double cost = (best[i].seconds / best[0].seconds) - 1;
        const double bytes = best[i].bytes / best[i].seconds;
        std::printf("  %-30s %+5.1f%% time, %4.1f frames/s, %.2f MB/s; at most 10%% and 2 MB/s: %s\n", looks[i].name,
                    100 * cost, best[i].frames / best[i].seconds, bytes / 1e6,
                    cost <= kMostCost && bytes <= kMostBytesPerSecond ? "met" : "MISSED");
    }
}

}  // namespace

int main(int argc, char** argv) {
    const int rounds = argc > 1 ? std::max(std::atoi(argv[1]), 1) : 5;
    compare({.side = 256, .warmUp = 500, .end = 4000}, rounds);
    compare({.side = 2560, .warmUp = 110, .end = 260}, rounds);
}
