// The six cases of the comparison of agent-based frameworks, on the engine and on the plain C++ baseline.
#pragma once

#include <array>
#include <ctime>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// For each statistic, its value in each run.
using Outcomes = std::map<std::string, std::vector<double>>;

struct AbmCase {
    std::string_view model;  ///< wolfsheep, schelling or flocking.
    std::string_view size;   ///< small or large.
    int scale = 1;           ///< Times the agents, at the same density.
};

inline constexpr std::array<AbmCase, 6> kAbmCases{{{"wolfsheep", "small"},
                                                   {"wolfsheep", "large"},
                                                   {"schelling", "small"},
                                                   {"schelling", "large"},
                                                   {"flocking", "small"},
                                                   {"flocking", "large"}}};

/// Set-up, every step and tear-down, on one thread. If `outcomes` is not null, the run's statistics are added to it.
void runEngine(const AbmCase& which, int seed, Outcomes* outcomes);
void runBaseline(const AbmCase& which, int seed, Outcomes* outcomes);

struct Spread {
    double mean;
    double deviation;
};
[[nodiscard]] Spread spreadOf(const std::vector<double>& values);

/// How long `work()` takes by a clock, such as CLOCK_PROCESS_CPUTIME_ID.
template <class Work>
double milliseconds(clockid_t clock, const Work& work) {
    timespec start{};
    timespec end{};
    clock_gettime(clock, &start);
    work();
    clock_gettime(clock, &end);
    return (1e3 * static_cast<double>(end.tv_sec - start.tv_sec)) +
           (1e-6 * static_cast<double>(end.tv_nsec - start.tv_nsec));
}

}  // namespace bench
