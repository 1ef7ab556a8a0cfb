// Timers through the BigWorld facade, beside libev, libuv and Asio.
// Usage: timers [CASE [LIBRARY]], where each is a part of a printed name.

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "support.h"
#include "timers_contenders.h"

namespace {

constexpr std::size_t kMillion = 1'000'000;
constexpr std::int64_t kSecond = 1'000'000'000;
constexpr std::int64_t kFrame = 16'000'000;
constexpr int kRuns = 5;

std::int64_t steppedTime = 1000 * kSecond;

}  // namespace

/// Takes the place of the C library's function for every library in this program: a reading of the time costs what
/// it really does, but gives the stepped time.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
    static const auto kReal = reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
    const int status = kReal(clock, time);
    if (clock != CLOCK_THREAD_CPUTIME_ID) *time = {.tv_sec = steppedTime / kSecond, .tv_nsec = steppedTime % kSecond};
    return status;
}

namespace {

using namespace bench;

enum class Job { AddAndFire, Repeat, AddAndCancel };

struct Case {
    std::string name;
    Job job;
    std::size_t pending;
    std::int64_t step;
    double target;  ///< How many times as fast as the fastest peer; 0 for none.
};

/// The same for every library. A small case uses new delays each round, which no branch predictor can learn.
struct Inputs {
    explicit Inputs(std::size_t pending) : delays(std::max(pending, kMillion)), phases(pending), shuffled(pending) {
        std::mt19937_64 random(1);
        for (double& delay : delays) delay = std::uniform_real_distribution(0.001, 60.0)(random);
        for (double& phase : phases) phase = std::uniform_real_distribution(0.0, 1.0)(random);
        std::iota(shuffled.begin(), shuffled.end(), 0);
        std::ranges::shuffle(shuffled, random);
    }

    std::vector<double> delays;
    std::vector<double> phases;
    std::vector<std::uint32_t> shuffled;
};

void stepUntilFired(auto& timers, std::uint64_t count, std::int64_t step) {
    while (timers.fired < count) {
        steppedTime += step;
        timers.update();
    }
}

double timeAddAndFire(auto& timers, const Case& test, const Inputs& inputs) {
    const double start = cpuNanoseconds();
    for (std::size_t first = 0; first < inputs.delays.size(); first += test.pending) {
        for (std::size_t index = 0; index < test.pending; ++index) timers.add(index, inputs.delays[first + index], 0);
        stepUntilFired(timers, first + test.pending, test.step);
    }
    return (cpuNanoseconds() - start) / timers.fired;
}

double timeRepeat(auto& timers, const Case& test, const Inputs& inputs) {
    for (std::size_t index = 0; index < test.pending; ++index) {
        timers.add(index, inputs.delays[index] * inputs.phases[index], inputs.delays[index]);
    }
    const double start = cpuNanoseconds();
    stepUntilFired(timers, 2 * kMillion, test.step);
    const double each = (cpuNanoseconds() - start) / timers.fired;
    for (std::size_t index = 0; index < test.pending; ++index) timers.cancel(index);
    return each;
}

double timeAddAndCancel(auto& timers, const Case& test, const Inputs& inputs) {
    const double start = cpuNanoseconds();
    for (std::size_t first = 0; first < inputs.delays.size(); first += test.pending) {
        for (std::size_t index = 0; index < test.pending; ++index) timers.add(index, inputs.delays[first + index], 0);
        for (const std::uint32_t index : inputs.shuffled) timers.cancel(index);
        // Passing every deadline makes a library do whatever clean-up it has put off.
        steppedTime += 61 * kSecond;
        timers.update();
    }
    if (timers.fired != 0) throw std::logic_error("a cancelled timer fired");
    return (cpuNanoseconds() - start) / inputs.delays.size();
}

template <class Timers>
double timeCase(const Case& test, const Inputs& inputs) {
    Timers timers(test.pending);
    if (test.job == Job::AddAndFire) return timeAddAndFire(timers, test, inputs);
    return test.job == Job::Repeat ? timeRepeat(timers, test, inputs) : timeAddAndCancel(timers, test, inputs);
}

void compare(const Case& test, const std::string& onlyLibrary) {
    const std::vector<std::pair<std::string, double (*)(const Case&, const Inputs&)>> libraries{
        {"Orrery", timeCase<FacadeTimers>}, {"entity timers", timeCase<EntityTimers>},
        {"libev", timeCase<LibevTimers>},   {"libuv", timeCase<LibuvTimers>},
        {"Asio", timeCase<AsioTimers>},
    };
    std::printf("%s, ns a timer\n", test.name.c_str());
    const Inputs inputs(test.pending);
    std::map<std::string, double> cost;
    for (const auto& [name, run] : libraries) {
        if (name.find(onlyLibrary) == std::string::npos) continue;
        std::vector<double> times(kRuns);
        for (double& time : times) time = run(test, inputs);
        cost[name] = median(times);
        std::printf("  %-14s %7.1f\n", name.c_str(), cost[name]);
    }
    if (cost.size() < libraries.size() || test.target == 0) return;
    const double slowerPeers = std::min(cost["libuv"], cost["Asio"]);
    if (test.job == Job::AddAndCancel) {
        printSpeedUp("libuv and Asio", slowerPeers / cost["Orrery"], test.target);
        printSpeedUp("libev", cost["libev"] / cost["Orrery"], 1 / 1.5);
    } else {
        printSpeedUp("the fastest peer", std::min(cost["libev"], slowerPeers) / cost["Orrery"], test.target);
    }
}

/// Time moves, but no timer comes due.
double timeIdleUpdate(std::size_t pending) {
    const Inputs inputs(pending);
    FacadeTimers timers(pending);
    for (std::size_t index = 0; index < pending; ++index) timers.add(index, 1 + inputs.delays[index], 0);
    std::vector<double> times(kRuns);
    for (double& time : times) {
        const double start = cpuNanoseconds();
        for (std::size_t pass = 0; pass < kMillion; ++pass) {
            steppedTime += 100;
            FacadeTimers::update();
        }
        time = (cpuNanoseconds() - start) / kMillion;
    }
    for (std::size_t index = 0; index < pending; ++index) timers.cancel(index);
    return median(times);
}

void compareIdleUpdates() {
    const double one = timeIdleUpdate(1);
    const double million = timeIdleUpdate(kMillion);
    std::printf("idle update, ns\n  one pending    %7.1f\n  a million      %7.1f\n", one, million);
    printSpeedUp("with one pending", one / million, 0.5);
}

double residentMegabytes() {
    malloc_trim(0);
    std::size_t total = 0;
    std::size_t resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return static_cast<double>(resident * sysconf(_SC_PAGESIZE)) / 1e6;
}

void showMemory() {
    constexpr std::size_t kKept = 1000;
    const Inputs inputs(kMillion);
    FacadeTimers timers(kMillion);
    const double before = residentMegabytes();
    for (std::size_t index = 0; index < kMillion; ++index) timers.add(index, inputs.delays[index], 0);
    std::printf("memory, MB\n  a million pending                 %6.1f\n", residentMegabytes() - before);
    for (std::size_t next = kKept; next < kMillion; ++next) timers.cancel(inputs.shuffled[next]);
    std::printf("  all but a thousand cancelled      %6.1f\n", residentMegabytes() - before);
    for (std::size_t round = 0; round < 10 * kMillion; ++round) {
        timers.cancel(inputs.shuffled[round % kKept]);
        timers.add(inputs.shuffled[round % kKept], inputs.delays[round % kMillion], 0);
    }
    std::printf("  ten million more added, cancelled %6.1f\n", residentMegabytes() - before);
    for (std::size_t next = 0; next < kKept; ++next) timers.cancel(inputs.shuffled[next]);
}

}  // namespace

int main(int argc, char** argv) try {
    const auto wanted = [&](const std::string& name) { return argc < 2 || name.find(argv[1]) != std::string::npos; };
    if (wanted("memory")) showMemory();
    for (const Case& test : {
             Case{"add and fire, a million pending, 16 ms steps", Job::AddAndFire, kMillion, kFrame, 4},
             Case{"repeat, a million pending, 16 ms steps", Job::Repeat, kMillion, kFrame, 4},
             Case{"add and fire, a thousand pending, 1 s steps", Job::AddAndFire, 1000, kSecond, 1.5},
             Case{"repeat, a thousand pending, 1 s steps", Job::Repeat, 1000, kSecond, 3},
             Case{"add and cancel, a million pending", Job::AddAndCancel, kMillion, 0, 3},
             Case{"add and fire, 20,000 pending, 16 ms steps", Job::AddAndFire, 20'000, kFrame, 0},
             Case{"add and cancel, a thousand pending", Job::AddAndCancel, 1000, 0, 0},
         }) {
        if (wanted(test.name)) compare(test, argc > 2 ? argv[2] : "");
    }
    if (wanted("idle update")) compareIdleUpdates();
} catch (const std::exception& error) {
    std::fprintf(stderr, "timers: %s\n", error.what());
    return 1;
}
