// The meadow beside bench/baselines/meadow.cpp, and variations on it that nobody tuned to.
// Usage: meadow BASELINE_PROGRAM [LARGEST_SIDE]

#include "april/meadow.h"

#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include <april/logic/director.h>

#include "support.h"

namespace {

std::atomic<std::uint64_t> allocations = 0;

using Build = std::function<april::Ref<april::World>(meadow::Spec)>;

struct Result {
    double nanoseconds;  ///< Wall time inside ticks, an actor-tick.
    double bytes;        ///< The process's peak resident memory, for each actor at the end.
    double allocations;  ///< A tick, over the last tenth of the run.
    double genes;        ///< In a row of the first kind.
    std::uint64_t actors;
    std::uint64_t digest;
};

Result runOnce(const Build& build, const meadow::Spec& spec, int ticks) {
    const april::Ref<april::World> world = build(spec);
    double actorTicks = 0;
    const auto start = std::chrono::steady_clock::now();
    for (int tick = 0; tick < ticks; ++tick) {
        if (tick == ticks - (ticks / 10)) allocations = 0;
        actorTicks += static_cast<double>(world->actorCount());
        world->advance();
    }
    const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const orrery::AnyColumn* genes = world->simulation().all<orrery::Table>()[0]->findColumn("genes");
    return {.nanoseconds = elapsed.count() / actorTicks,
            .bytes = 1024 * static_cast<double>(usage.ru_maxrss) / static_cast<double>(world->actorCount()),
            .allocations = 10 * static_cast<double>(allocations) / ticks,
            .genes = genes == nullptr ? 0 : static_cast<double>(genes->options().width),
            .actors = world->actorCount(),
            .digest = world->simulation().digest()};
}

/// The median of three fresh processes.
Result run(const Build& build, const meadow::Spec& spec, int ticks) {
    std::array<Result, 3> results{};
    for (Result& result : results) result = bench::inFreshProcess([&] { return runOnce(build, spec, ticks); });
    std::ranges::sort(results, {}, &Result::nanoseconds);
    return results[1];
}

double runBaseline(const std::string& program, std::uint32_t side, int ticks) {
    const std::string command =
        "'" + program + "' " + std::to_string(side) + " " + std::to_string(ticks) + " 1 2>&1 >/dev/null";
    FILE* timing = popen(command.c_str(), "r");
    double actorTicks = 0;
    double seconds = 0;
    const int read = std::fscanf(timing, R"({"actor_ticks": %lf, "seconds": %lf})", &actorTicks, &seconds);
    if (pclose(timing) != 0 || read != 2) bench::fail("the baseline failed");
    return 1e9 * seconds / actorTicks;
}

/// What the memory allows: nanoseconds an actor for one thread to read all their genes, and do nothing else.
double readGenes(const Result& run) {
    const std::size_t words = run.actors * static_cast<std::size_t>(run.genes);
    orrery::Buffer<std::uint32_t> genes;
    std::fill_n(genes.reserve(words), words, 1);
    std::vector<double> passes(9);
    for (double& pass : passes) {
        const double start = bench::cpuNanoseconds();
        if (orrery::forEachLane(words, [word = genes.data()](std::size_t i) { return word[i]; }) != words) {
            bench::fail("a word was not read");
        }
        pass = (bench::cpuNanoseconds() - start) / static_cast<double>(run.actors);
    }
    return bench::median(passes);
}

april::Ref<april::World> usual(const meadow::Spec& spec) { return meadow::build(spec); }

void compare(const std::string& baseline, std::uint32_t side, int ticks, double target) {
    meadow::Spec spec = meadow::square(side);
    std::vector<double> plain(side < 1000 ? 3 : 1);
    for (double& time : plain) time = runBaseline(baseline, side, ticks);
    const Result one = run(usual, spec, ticks);
    spec.threads = 2;
    const Result two = run(usual, spec, ticks);
    if (one.digest != two.digest) bench::fail("the digest depends on the threads");
    std::printf("side %u, %d ticks, %lu actors, digest %016lx\n", side, ticks, one.actors, one.digest);
    std::printf("  ns an actor-tick: baseline %.0f, one thread %.1f, two threads %.1f; %.1f allocations a tick\n",
                bench::median(plain), one.nanoseconds, two.nanoseconds, one.allocations);
    std::printf("  reading the genes alone takes %.1f\n", bench::inFreshProcess([&] { return readGenes(one); }));
    bench::printSpeedUp("the baseline", bench::median(plain) / one.nanoseconds, target);
    bench::printSpeedUp("one thread, on two", one.nanoseconds / two.nanoseconds, side == 2560 ? 1.6 : 1);
    if (side == 2560)
        std::printf("  %.0f bytes an actor; target 550: %s\n", two.bytes, two.bytes <= 550 ? "met" : "MISSED");
}

Build withSpec(const std::function<void(meadow::Spec&)>& change) {
    return [change](meadow::Spec spec) {
        change(spec);
        return usual(spec);
    };
}

Build withGrazer(const std::function<void(april::KindSpec&)>& change) {
    return [change](const meadow::Spec& spec) {
        april::KindSpec grazer = meadow::grazer(spec);
        change(grazer);
        return meadow::build(spec, {{grazer, 16}, {meadow::hunter(spec), 256}});
    };
}

/// Weighs the inputs by its genes, as a brain written for one actor at a time would.
class HandMadeBrain final : public april::Brain {
public:
    using Brain::Brain;

private:
    void doSteps(int /*steps*/) override {
        const std::span<const double> weights = actor()->dna().genes();
        double turn = 0;
        for (std::size_t i = 0; i < actor()->inputCount(); ++i) turn += weights[i] * actor()->input(i);
        actor()->setOutput(0, static_cast<float>(turn));
        actor()->setOutput(1, 1);
    }
};

class HandMadeSensor final : public april::Sensor {
public:
    using Sensor::Sensor;

private:
    void doSteps(int /*steps*/) override { report(0, static_cast<float>(actor()->energy()) / 400); }
};

class HandMadeActuator final : public april::Actuator {
public:
    using Actuator::Actuator;

private:
    void doSteps(int /*steps*/) override { actor()->turn(10 * command(0)); }
};

/// Visits every actor after each tick.
class Census final : public april::Director {
public:
    using Director::Director;

private:
    void advance() override {
        Director::advance();
        std::uint64_t placed = 0;
        for (const april::Actor* actor = world()->firstActor(); actor != nullptr; actor = actor->next()) {
            placed += actor->x() >= 0 ? 1 : 0;
        }
        if (placed != world()->actorCount()) bench::fail("the walk missed an actor");
    }
};

void vary(long largestSide) {
    using namespace april::builtin;
    const std::vector<std::pair<const char*, Build>> variations{
        {"the meadow", usual},
        {"1 angle", withSpec([](auto& spec) { spec.angles = {0}; })},
        {"7 angles", withSpec([](auto& spec) { spec.angles = {90, 60, 30, 0, -30, -60, -90}; })},
        {"no hidden layer", withSpec([](auto& spec) { spec.hidden = {}; })},
        {"hidden 5", withSpec([](auto& spec) { spec.hidden = {5}; })},
        {"hidden 12", withSpec([](auto& spec) { spec.hidden = {12}; })},
        {"hidden 8, 8", withSpec([](auto& spec) { spec.hidden = {8, 8}; })},
        {"hidden 32, 16", withSpec([](auto& spec) { spec.hidden = {32, 16}; })},
        {"walls", withSpec([](auto& spec) { spec.bounds.edges = orrery::Edges::Wall; })},
        {"patches", withSpec([](auto& spec) { spec.grass.patches = {.cover = 0.1, .size = 8}; })},
        {"too poor to grow", withSpec([](auto& spec) { spec.energyPerCell = 40; })},
        {"crowded", withSpec([](auto& spec) {
             spec.grass = {.start = 20, .growth = 12, .cap = 200};
             spec.energyPerCell = 2000;
         })},
        {"a third kind",
         [](const meadow::Spec& spec) {
             april::KindSpec nibbler = meadow::grazer(spec);
             nibbler.name = "nibbler";
             nibbler.actuators[1] = graze("grass", 15);
             return meadow::build(spec, {{meadow::grazer(spec), 32}, {nibbler, 32}, {meadow::hunter(spec), 256}});
         }},
        {"presence of its own kind",
         withGrazer([](auto& kind) { kind.sensors[1] = presence({"grazer", {45, 0, -45}, 1.5}); })},
        {"nearest hunter within 5", withGrazer([](auto& kind) { kind.sensors[1] = nearest("hunter", 5); })},
        {"nearest grazer within 50", withGrazer([](auto& kind) { kind.sensors[1] = nearest("grazer", 50); })},
        {"an object for a brain", withGrazer([](auto& kind) {
             kind.brains = {april::objectComponent<HandMadeBrain>("brain")};
             kind.brains[0].genes = {1, 0, -1, -1, 0, 1, 0, 0};
         })},
        {"an object for a sensor",
         withGrazer([](auto& kind) { kind.sensors[3] = april::objectComponent<HandMadeSensor>("energy", {1}); })},
        {"the network between objects", withGrazer([](auto& kind) {
             kind.sensors[3] = april::objectComponent<HandMadeSensor>("energy", {1});
             kind.actuators.push_back(april::objectComponent<HandMadeActuator>("neck", {1}));
         })},
        {"a walk over all Actors",
         [](const meadow::Spec& spec) {
             april::Ref<april::World> world = usual(spec);
             world->stop();
             world->setDirector(april::make<Census>(world));
             world->start();
             return world;
         }},
        {"mate", withGrazer([](auto& kind) {
             kind.reflexes = {meadow::dividesAt(300, 20, "mate")};
             kind.actuators[2] = mate(2);
         })}};
    std::printf("one thread                      genes  ns an actor-tick at side 32, 256 and 1024\n");
    for (const auto& [name, build] : variations) {
        const Result usualSize = run(build, meadow::square(256), 300);
        std::printf("  %-28s %6.0f %9.1f %9.1f", name, usualSize.genes, run(build, meadow::square(32), 300).nanoseconds,
                    usualSize.nanoseconds);
        if (largestSide >= 1024) {
            std::printf(" %9.1f",
                        bench::inFreshProcess([&] { return runOnce(build, meadow::square(1024), 60); }).nanoseconds);
        }
        std::printf("\n");
    }
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
    allocations.fetch_add(1, std::memory_order_relaxed);
    void* block = std::malloc(size);
    if (block == nullptr) throw std::bad_alloc();
    return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

int main(int argc, char** argv) {
    if (argc < 2) {
        std::fputs("usage: meadow BASELINE_PROGRAM [LARGEST_SIDE]\n", stderr);
        return 2;
    }
    const long largest = argc > 2 ? std::atol(argv[2]) : 2560;
    if (largest >= 128) compare(argv[1], 128, 2000, 8);
    if (largest >= 512) compare(argv[1], 512, 400, 20);
    if (largest >= 2560) compare(argv[1], 2560, 120, 20);
    vary(largest);
}
