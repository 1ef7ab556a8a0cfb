#include <orrery/engine/simulation.h>

#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

namespace orrery {

TEST(Ledger, MovesAllOrNothing) {
    Ledger ledger(10);
    Energy a = 0;
    Energy b = 0;
    EXPECT_FALSE(ledger.draw(a, 11));
    EXPECT_TRUE(ledger.draw(a, 7));
    EXPECT_FALSE(Ledger::transfer(a, b, 8));
    EXPECT_TRUE(Ledger::transfer(a, b, 3));
    EXPECT_FALSE(ledger.release(b, 4));
    EXPECT_TRUE(ledger.release(b, 1));
    EXPECT_EQ(ledger.bound(), a + b);
    EXPECT_FALSE(ledger.setTotal(5));
    EXPECT_TRUE(ledger.setTotal(6));
    ledger.bookReleased(2);
    ledger.bookDrawn(1);
    EXPECT_EQ(ledger.free(), 1);
}

TEST(Simulation, AuditsItsPartsAgainstTheLedger) {
    Simulation simulation;
    simulation.ledger().setTotal(10);
    auto& table = simulation.add<Table>("purses", RowOrder::Any);
    const auto coins = table.addColumn<Energy>("coins", {.account = true});
    const Row row = table.add(simulation.takeIds());
    simulation.ledger().draw(coins[row], 4);
    simulation.audit();
    ++coins[row];
    EXPECT_THROW(simulation.audit(), std::logic_error);
    EXPECT_THROW(simulation.add<Table>("purses", RowOrder::Any), std::invalid_argument);
    EXPECT_EQ(simulation.find<Table>("purses"), &table);
    EXPECT_EQ(simulation.find("pockets"), nullptr);
}

TEST(Simulation, HasADigestOfAllItsState) {
    Simulation simulation;
    std::set<std::uint64_t> digests{simulation.digest()};
    const auto changed = [&] { return digests.insert(simulation.digest()).second; };
    simulation.advance();
    EXPECT_TRUE(changed());
    EXPECT_EQ(simulation.takeIds(3), 1);
    EXPECT_TRUE(changed());
    simulation.stream().bits();
    EXPECT_TRUE(changed());
    simulation.setSeed(2);
    EXPECT_TRUE(changed());
    simulation.ledger().setTotal(1);
    EXPECT_TRUE(changed());
    simulation.setThreads(3);
    simulation.addMeasure("one", [] { return Number(1.0); });
    EXPECT_FALSE(changed());
}

TEST(Draws, DependOnEveryKeyAndNothingElse) {
    const auto first = [](std::uint64_t seed, Tick tick, const char* purpose, Id id) {
        return Draws(seed, tick, Purpose(purpose)).of(id).bits();
    };
    EXPECT_EQ((std::set{first(1, 2, "a", 3), first(1, 2, "a", 3), first(2, 1, "a", 3), first(1, 3, "a", 2),
                        first(1, 2, "b", 3)})
                  .size(),
              4);
    const Draws draws(1, 1, Purpose("pairs"));
    EXPECT_EQ(draws.rank(4, 9), draws.rank(9, 4));
    EXPECT_NE(draws.rank(4, 9), draws.rank(4, 8));
}

TEST(Random, FollowsItsDistributionsIntoTheTails) {
    constexpr int kDraws = 200000;
    Random random(1);
    const auto agrees = [&](const std::function<double()>& draw, const std::function<double(double)>& shareBelow,
                            const std::vector<double>& limits) {
        std::vector<int> below(limits.size());
        for (int i = 0; i < kDraws; ++i) {
            const double value = draw();
            for (std::size_t at = 0; at < limits.size(); ++at) below[at] += value < limits[at] ? 1 : 0;
        }
        for (std::size_t at = 0; at < limits.size(); ++at) {
            const double share = shareBelow(limits[at]);
            EXPECT_NEAR(below[at], share * kDraws, 4 * std::sqrt(share * (1 - share) * kDraws)) << limits[at];
        }
    };
    agrees([&] { return random.normal(); }, [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; },
           {-3.7, -1, 0, 0.1, 2, 3.7});
    agrees([&] { return random.exponential(2); }, [](double x) { return 1 - std::exp(-2 * x); }, {0.01, 0.5, 2, 4});
    agrees([&, gaps = Gaps(0.2)] { return gaps.next(random); }, [](double x) { return 1 - std::pow(0.8, x); },
           {1, 2, 10});
    agrees([&] { return random.below(10); }, [](double x) { return x / 10; }, {1, 9, 10});
    EXPECT_EQ(Gaps(1).next(random), 0);
    EXPECT_EQ(Gaps(0).next(random), 1ULL << 62);
}

TEST(Random, ShufflesEvenly) {
    Random random(1);
    std::map<std::string, int> orders;
    for (int i = 0; i < 6000; ++i) {
        std::string letters = "abc";
        random.shuffle(letters);
        ++orders[letters];
    }
    EXPECT_THAT(orders, testing::Each(testing::Pair(testing::_, testing::AllOf(testing::Gt(880), testing::Lt(1120)))));
    EXPECT_EQ(orders.size(), 6);
}

TEST(Workers, CoverARangeOnceAndRethrow) {
    for (const int threads : {1, 2, 7}) {
        const Workers workers(threads);
        std::vector<int> visits(1003);
        PerWorker<std::size_t> sums;
        sums.fit(workers);
        workers.parallelFor(visits.size(), 10, [&](std::size_t first, std::size_t last, int worker) {
            EXPECT_EQ(first % 10, 0);
            sums[worker] += last - first;
            for (; first < last; ++first) ++visits[first];
        });
        std::size_t total = 0;
        sums.forEach([&](std::size_t sum) { total += sum; });
        EXPECT_EQ(total, visits.size());
        EXPECT_THAT(visits, testing::Each(1));
        EXPECT_THROW(workers.parallelFor(100, 1, [](auto...) { throw std::range_error("no"); }), std::range_error);
    }
    EXPECT_EQ(Workers().count(), Workers::available());
    EXPECT_THROW(Workers(-1), std::invalid_argument);
}

}  // namespace orrery
