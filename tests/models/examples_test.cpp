#include <gtest/gtest.h>

#include <cmath>

#include <orrery/engine/simd.h>

#include "../../examples/models/epidemic.h"
#include "../../examples/models/flocking.h"
#include "../../examples/models/schelling.h"
#include "../../examples/models/wolf_sheep.h"
#include "abm_cases.h"

namespace orrery {
namespace {

TEST(Examples, OutcomesAgreeWithTheBaseline) {
#ifdef NDEBUG
    constexpr int kSmallRuns = 400;
#else
    constexpr int kSmallRuns = 10;
#endif
    for (const bench::AbmCase& which : bench::kAbmCases) {
        const int runs = which.size == "small" ? kSmallRuns : kSmallRuns / 12;
        bench::Outcomes ours;
        bench::Outcomes theirs;
        for (int seed = 1; seed <= runs; ++seed) {
            bench::runEngine(which, seed, &ours);
            bench::runBaseline(which, seed, &theirs);
        }
        ASSERT_EQ(ours.size(), theirs.size());
        for (const auto& [name, values] : theirs) {
            const bench::Spread expected = bench::spreadOf(values);
            const bench::Spread found = bench::spreadOf(ours.at(name));
            EXPECT_NEAR(found.mean, expected.mean,
                        4 * std::hypot(found.deviation, expected.deviation) / std::sqrt(runs))
                << which.model << " " << which.size << " " << name;
        }
    }
}

template <class M>
std::uint64_t digestOfExample(int threads, bool observed, Parameters parameters = {}) {
    Simulation simulation(5);
    simulation.setThreads(threads);
    build<M>(simulation, parameters);
    while (simulation.time() < 12) {
        simulation.advance();
        for (const Measure& measure : simulation.measures()) {
            if (observed) measure.read();
        }
    }
    return simulation.digest();
}

template <class M>
void expectToResume() {
    Parameters parameters;
    Simulation first(5);
    Simulation second(6);
    for (Simulation* simulation : {&first, &second}) {
        parameters = {};
        Model::create<M>(*simulation, parameters).variable("spare", 0) = static_cast<int>(simulation->seed());
        for (int tick = 0; tick < 2; ++tick) simulation->advance();
    }
    Archive archive;
    first.save(archive);
    second.load(archive);
    for (Simulation* simulation : {&first, &second}) {
        for (int tick = 0; tick < 3; ++tick) simulation->advance();
    }
    EXPECT_EQ(second.digest(), first.digest());
}

TEST(Examples, ContinueFromASnapshotAsIfUnbroken) {
    expectToResume<examples::WolfSheep>();
    expectToResume<examples::Schelling>();
    expectToResume<examples::Flocking>();
    expectToResume<examples::Epidemic>();
}

TEST(Examples, PinnedDigestsHoldOnAnyInstructionSetAndThreadsObservedOrNot) {
    int threads = 0;
    for (const SimdLevel level : simdLevels()) {
        limitSimd(level);
        const bool observed = ++threads % 2 == 0;
        EXPECT_EQ(digestOfExample<examples::WolfSheep>(threads, observed), 0xd7d0553991f19058);
        EXPECT_EQ(digestOfExample<examples::Schelling>(threads, observed), 0x868cd4dfec868d44);
        EXPECT_EQ(digestOfExample<examples::Flocking>(threads, observed, {{"sight", 25}}), 0x8f67fb2ab1b1e0e5);
        EXPECT_EQ(digestOfExample<examples::Epidemic>(threads, observed, {{"population", 3000}, {"lockdown.day", 5}}),
                  0x755ff7342ddc5754);
    }
}

}  // namespace
}  // namespace orrery
