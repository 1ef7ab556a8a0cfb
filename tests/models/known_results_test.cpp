// Results from theory, which a bias in the shuffle, in births or in deaths would shift.

#include <gtest/gtest.h>

#include <cmath>

#include "support/sandbox.h"

namespace orrery {
namespace {

/// The share of runs in which one mutant takes over a Moran process. Each tick the first of a shuffled update breeds,
/// with a chance in proportion to its fitness.
double fixation(double fitness, int mutantRow, int runs) {
    constexpr int kPopulation = 20;
    Sandbox sandbox(mutantRow + 1);
    Agents cells(sandbox.model, "cells");
    Property<bool> mutant(cells, "mutant");
    Random& random = sandbox.model.random();
    int mutants = 0;
    const std::function<void()> replaceOne = [&] {
        bool first = true;
        cells.shuffled([&](Agent parent) {
            if (!std::exchange(first, false) || !random.chance(mutant[parent] ? 1 : 1 / fitness)) return;
            const Agent victim = cells.pick(random);
            mutants += static_cast<int>(mutant[cells.clone(parent)]) - static_cast<int>(mutant[victim]);
            cells.remove(victim);
        });
    };
    int fixed = 0;
    for (int run = 0; run < runs; ++run) {
        for (const Agent cell : cells) cells.remove(cell);
        for (int row = 0; row < kPopulation; ++row) mutant[cells.add()] = row == mutantRow;
        for (mutants = 1; mutants % kPopulation != 0;) sandbox.tick(replaceOne);
        fixed += static_cast<int>(mutant.sum()) / kPopulation;
    }
    return static_cast<double>(fixed) / runs;
}

#ifdef NDEBUG
constexpr int kMoranRuns = 20'000;
#else
constexpr int kMoranRuns = 200;
#endif

TEST(KnownResults, AMutantFixesAsMoranSaysWhicheverRowHoldsIt) {
    for (const int row : {0, 9, 19}) {
        for (const auto& [fitness, chance] : {std::pair(1.1, 0.1068), {1.0, 0.05}}) {
            EXPECT_NEAR(fixation(fitness, row, kMoranRuns), chance, 3.5 * std::sqrt(chance * (1 - chance) / kMoranRuns))
                << "fitness " << fitness << ", row " << row;
        }
    }
}

/// Each case is ill for one tick, and in it meets a Poisson number of people, two on average.
double shareInfected(int seed, bool simultaneous) {
    constexpr int kPopulation = 4000;
    Sandbox sandbox(seed);
    Agents people(sandbox.model, "people");
    Property<Tick> illAt(people, "ill_at");
    for (int i = 0; i < kPopulation; ++i) illAt[people.add()] = i == 0 ? 1 : 0;
    bool spreading = true;
    const auto infect = [&](Agent, Id id) {
        Tick& when = illAt[people.find(id)];
        spreading = spreading || when == 0;
        if (when == 0) when = sandbox.model.time() + 1;
    };
    const auto meet = [&](ConstAgent person, Random& random, const auto& contact) {
        if (illAt[person] != sandbox.model.time()) return;
        for (double time = random.exponential(2); time < 1; time += random.exponential(2))
            contact(people.id(people.pick(random)));
    };
    while (std::exchange(spreading, false)) {
        sandbox.tick([&] {
            if (simultaneous) {
                people.simultaneously([&](Turn& me) { meet(me, me.random(), [&](Id id) { me.claim(id); }); }, infect);
            } else {
                people.shuffled([&](Agent me) { meet(me, sandbox.model.random(), [&](Id id) { infect(me, id); }); });
            }
        });
    }
    return people.count([&](Agent person) { return illAt[person] != 0; }) / double{kPopulation};
}

TEST(KnownResults, AWellMixedOutbreakWithAnR0OfTwoInfectsFourFifths) {
    for (const bool simultaneous : {false, true}) {
        double sum = 0;
        int outbreaks = 0;
        for (int seed = 1; seed <= 20; ++seed) {
            const double share = shareInfected(seed, simultaneous);
            outbreaks += share > 0.1 ? 1 : 0;
            sum += share > 0.1 ? share : 0;
        }
        ASSERT_GE(outbreaks, 10);
        EXPECT_NEAR(sum / outbreaks, 0.797, 0.01);
    }
}

}  // namespace
}  // namespace orrery
