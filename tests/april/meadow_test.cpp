#include "april/meadow.h"

#include <gtest/gtest.h>

#include <cmath>

namespace april {
namespace {

std::uint64_t digestAt(const Ref<World>& world, orrery::Tick tick) {
    while (world->currentTime() < tick) world->advance();
    world->simulation().audit();
    return world->simulation().digest();
}

/// Every built-in component, on patchy ground between walls, with too little energy for all the grass.
Ref<World> everything(orrery::Bounds bounds, int threads) {
    using namespace builtin;
    meadow::Spec spec{.bounds = bounds, .seed = 7, .threads = threads, .energyPerCell = 55, .hidden = {5, 3}};
    spec.grass.patches = {.cover = 0.6, .size = 9};
    KindSpec grazer = meadow::grazer(spec);
    grazer.sensors.push_back(presence({"grazer", {0}, 0.7}));
    grazer.reflexes = {meadow::dividesAt(150, 1, "mate")};
    grazer.actuators = {move(90, 1), graze("grass", 25), mate(1.5)};
    KindSpec hunter = meadow::hunter(spec);
    hunter.sensors.push_back(nearest("grazer", 6));
    return meadow::build(spec, {{grazer, 8}, {hunter, 100}});
}

}  // namespace

TEST(Meadow, HasPinnedDigestsAtEverySimdLevel) {
    for (const orrery::SimdLevel level : orrery::simdLevels()) {
        orrery::limitSimd(level);
        EXPECT_EQ(digestAt(meadow::build(meadow::square(48)), 120), 0x52ab360096e407fd);
        EXPECT_EQ(digestAt(everything({.width = 53, .height = 31, .edges = orrery::Edges::Wall}, 1), 60),
                  0x7972afb4be082824);
    }
}

TEST(Meadow, HasAPinnedDigestOnAnyThreadCount) {
    // Large enough for every stage to be shared out, and for rows to be sorted by place.
    for (const int threads : {1, 2, 7}) {
        EXPECT_EQ(digestAt(everything({.width = 900, .height = 600}, threads), 3), 0xecd04dab624af847)
            << threads << " threads";
    }
}

TEST(Meadow, AgreesWithThePlainModelOverSeeds) {
#if !defined(NDEBUG)
    GTEST_SKIP() << "a hundred million actor-ticks need an optimised build";
#endif
    // Grazers, hunters, grass and the grazers' generation: the means and deviations of bench/baselines/meadow.cpp over
    // 40 seeds, at side 192.
    struct Row {
        bool heredity;
        orrery::Tick tick;
        std::array<double, 4> means;
        std::array<double, 4> deviations;
    };
    const std::array<Row, 6> rows{{{true, 100, {5462, 132, 380350, 1.27}, {46, 4, 9215, 0.02}},
                                   {true, 500, {4726, 332, 304787, 4.09}, {53, 29, 6173, 0.07}},
                                   {true, 1500, {3958, 1138, 344138, 12.4}, {251, 155, 21705, 0.7}},
                                   {false, 100, {4555, 122, 624220, 0.88}, {69, 5, 11588, 0.01}},
                                   {false, 500, {5008, 102, 447469, 2.77}, {42, 12, 6362, 0.05}},
                                   {false, 1500, {5377, 20, 401966, 7.6}, {40, 8, 5360, 0.1}}}};
    constexpr int kSeeds = 8;
    std::vector<Ref<World>> worlds;
    for (const Row& row : rows) {
        if (row.tick == 100) worlds.clear();
        while (worlds.size() < kSeeds) {
            worlds.push_back(
                meadow::build({.bounds = {192, 192}, .seed = worlds.size() + 1, .heredity = row.heredity}));
        }
        std::array<double, 4> sums{};
        for (const Ref<World>& world : worlds) {
            digestAt(world, row.tick);
            const orrery::Table& grazers = *world->simulation().find<orrery::Table>("grazer");
            sums[0] += grazers.count();
            sums[1] += static_cast<double>(world->actorCount(world->idValue("hunter")));
            sums[2] += static_cast<double>(world->field("grass")->energyHeld());
            sums[3] += grazers.mean(*grazers.findColumn("generation"));
        }
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const double standardError = row.deviations[i] * std::sqrt((1.0 / kSeeds) + (1.0 / 40));
            EXPECT_NEAR(sums[i] / kSeeds, row.means[i], 4 * standardError) << "tick " << row.tick << ", measure " << i;
        }
    }
}

}  // namespace april
