// Runs the example models beside the plain C++ baseline, and holds them to their targets.
//
//     abm_compare [SCALE [MODEL [SIZE]]]

#include <fmt/core.h>
#include <malloc.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <span>
#include <stdexcept>

#include <orrery/engine/simd.h>

#include "abm_cases.h"
#include "support.h"

namespace bench {
namespace {

using RunCase = void (*)(const AbmCase&, int, Outcomes*);

/// For each case, the baseline's time over that of Ark.jl 0.4, measured side by side on one AMD EPYC core.
constexpr std::array<double, 6> kBaselineOverArk{0.177 / 0.595, 5.91 / 17.8, 0.500 / 0.810,
                                                 9.08 / 13.8,   2.28 / 3.68, 11.8 / 12.9};
constexpr double kLeastMeanOverArk = 5.5;
constexpr double kMostMemory = 1.5;

double leastOverArk(std::string_view model) {
    if (model == "flocking") return orrery::simdLevel() == orrery::SimdLevel::Avx512 ? 4 : 3;
    return model == "schelling" ? 8 : 3.5;
}

double timeRun(RunCase run, const AbmCase& which, int seed) {
    return milliseconds(CLOCK_PROCESS_CPUTIME_ID, [&] { run(which, seed, nullptr); });
}

double megabytesInStatus(const std::string& key) {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word && word != key;) {
    }
    status >> kilobytes;
    return kilobytes / 1024;
}

struct Cost {
    double milliseconds;
    double megabytes;  ///< By which the peak resident size grew.
};

/// In a process of its own, after a small run has brought the code into memory.
Cost costOfOneRun(RunCase run, const AbmCase& which) {
    return inFreshProcess([&] {
        run({which.model, "small"}, 1, nullptr);
        malloc_trim(0);
        megabytesInStatus("VmRSS:");
        const double before = megabytesInStatus("VmRSS:");
        const double time = timeRun(run, which, 1);
        return Cost{time, megabytesInStatus("VmHWM:") - before};
    });
}

/// Median times of the engine and the baseline, which take turns so that both meet the same noise.
std::pair<double, double> medianTimes(const AbmCase& which, int runs) {
    std::vector<double> engine;
    std::vector<double> baseline;
    for (int seed = 1; seed <= runs; ++seed) {
        engine.push_back(timeRun(runEngine, which, seed));
        baseline.push_back(timeRun(runBaseline, which, seed));
    }
    return {median(engine), median(baseline)};
}

class Comparison {
public:
    explicit Comparison(std::span<char*> filter) : filter_(filter) {}

    void againstArk() {
        double logSum = 0;
        std::size_t measured = 0;
        for (std::size_t i = 0; i < kAbmCases.size(); ++i) {
            const AbmCase& which = kAbmCases[i];
            if (!wanted(which)) continue;
            const auto [engine, baseline] = medianTimes(which, which.size == "small" ? 101 : 21);
            const double overArk = baseline / engine / kBaselineOverArk[i];
            printTimes(which, engine, baseline);
            fmt::print("{:5.2f} x Ark.jl, at least {}{}\n", overArk, leastOverArk(which.model),
                       judge(overArk >= leastOverArk(which.model)));
            logSum += std::log(overArk);
            ++measured;
        }
        if (measured < kAbmCases.size()) return;
        const double mean = std::exp(logSum / static_cast<double>(measured));
        fmt::print("geometric mean {:.2f} x Ark.jl, at least {}{}\n", mean, kLeastMeanOverArk,
                   judge(mean >= kLeastMeanOverArk));
    }

    void atScale(int scale) {
        for (AbmCase which : kAbmCases) {
            which.scale = scale;
            if (!wanted(which)) continue;
            Cost engine = costOfOneRun(runEngine, which);
            Cost baseline = costOfOneRun(runBaseline, which);
            if (baseline.milliseconds < 500)
                std::tie(engine.milliseconds, baseline.milliseconds) = medianTimes(which, 5);
            const double least = which.model == "wolfsheep" ? 1 : 2;
            printTimes(which, engine.milliseconds, baseline.milliseconds);
            fmt::print("at least {}{}; {:.2f} MB against {:.2f}, at most {} times{}\n", least,
                       judge(baseline.milliseconds >= least * engine.milliseconds), engine.megabytes,
                       baseline.megabytes, kMostMemory, judge(engine.megabytes <= kMostMemory * baseline.megabytes));
            std::fflush(stdout);
        }
    }

private:
    [[nodiscard]] bool wanted(const AbmCase& which) const {
        return (filter_.empty() || std::atoi(filter_[0]) == which.scale) &&
               (filter_.size() < 2 || filter_[1] == which.model) && (filter_.size() < 3 || filter_[2] == which.size);
    }

    static void printTimes(const AbmCase& which, double engine, double baseline) {
        fmt::print("{:9} {:5} x{:<4} {:10.3f} ms, baseline {:10.3f} ms: {:5.2f} x the baseline, ", which.model,
                   which.size, which.scale, engine, baseline, baseline / engine);
    }

    static const char* judge(bool met) { return met ? "" : " MISSED"; }

    std::span<char*> filter_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
    bench::Comparison comparison({argv + 1, argv + argc});
    comparison.againstArk();
    comparison.atScale(10);
    comparison.atScale(1000);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
