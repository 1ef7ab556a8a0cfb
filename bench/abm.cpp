// Times one of the example models and prints the same line of JSON as the baseline does.
// Timed: set-up, all steps and tear-down. Statistics come from an untimed replay of each seed.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "abm_cases.h"
#include "support.h"

int main(int argc, char** argv) {
    using namespace bench;
    const auto* which = std::ranges::find_if(
        kAbmCases, [&](const AbmCase& each) { return argc == 4 && each.model == argv[1] && each.size == argv[2]; });
    const int runs = which == kAbmCases.end() ? 0 : std::atoi(argv[3]);
    if (runs <= 0) {
        std::fputs("usage: abm <wolfsheep|schelling|flocking> <small|large> <runs>\n", stderr);
        return 2;
    }

    std::vector<double> wall;
    std::vector<double> cpu;
    for (int seed = 1; seed <= runs; ++seed) {
        cpu.push_back(milliseconds(CLOCK_PROCESS_CPUTIME_ID, [&] {
            wall.push_back(milliseconds(CLOCK_MONOTONIC, [&] { runEngine(*which, seed, nullptr); }));
        }));
    }
    Outcomes outcomes;
    for (int seed = 1; seed <= runs; ++seed) runEngine(*which, seed, &outcomes);

    std::vector<std::string> stats;
    for (const auto& [name, values] : outcomes) {
        const Spread spread = spreadOf(values);
        stats.push_back(fmt::format(R"("{}":{{"mean":{:.6g},"sd":{:.6g}}})", name, spread.mean, spread.deviation));
    }
    fmt::print(R"({{"model":"{}","size":"{}","runs":{},"median_ms":{:.4f},"cpu_ms":{:.4f},"stats":{{{}}}}})"
               "\n",
               which->model, which->size, runs, median(wall), median(cpu), fmt::join(stats, ","));
}
