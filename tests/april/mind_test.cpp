#include <orrery/engine/mind.h>

#include <gmock/gmock.h>

#include <cmath>

#include <april/batch/table_component.h>

#include "april/meadow.h"

namespace april {
namespace {

/// Makes its kind keep signals for all rows, as objects do.
class Bystander final : public TableComponent {
    void declare(Declaration&) override {}
    void runAll(std::span<Chunk>) const override {}
};

std::vector<float> nextLayer(const std::vector<float>& inputs, std::size_t neurons, const float*& weight) {
    std::vector<float> layer;
    while (layer.size() < neurons) {
        float sum = *weight++;
        for (const float input : inputs) sum += *weight++ * input;
        layer.push_back(sum / (1 + std::abs(sum)));
    }
    return layer;
}

void expectOutputsFollowFromInputs(const orrery::Mind& mind) {
    std::vector<float> inputs;
    for (const orrery::Faculty& sensor : mind.sensors) std::ranges::copy(sensor.values, std::back_inserter(inputs));
    ASSERT_EQ(inputs.size(), 8U);
    const float* weight = mind.brains.at(0).weights.data();
    const std::vector<float> hidden = nextLayer(inputs, 8, weight);
    EXPECT_EQ(mind.brains[0].hidden.at(0), hidden);
    EXPECT_EQ(mind.actuators.at(0).values, nextLayer(hidden, 2, weight));
}

void watchAGrazer(const KindSpec& kind) {
    const meadow::Spec spec = meadow::square(384);
    const Ref<World> world = meadow::build(spec, {{kind, 16}});
    const Ref<World> unwatched = meadow::build(spec, {{kind, 16}});
    world->simulation().setThreads(2);
    orrery::MindReader& reader = *world->simulation().all<orrery::MindReader>().at(0);
    const std::array<orrery::Id, 2> ids{9000, 1'000'000};
    reader.watch(ids);
    EXPECT_FALSE(reader.mindOf(ids[0]));

    for (int tick = 0; tick < 5; ++tick) {
        world->advance();
        unwatched->advance();
        expectOutputsFollowFromInputs(reader.mindOf(ids[0]).value());
    }

    const orrery::Mind mind = reader.mindOf(ids[0]).value();
    EXPECT_EQ(mind.sensors.at(0).name, "grass");
    EXPECT_EQ(mind.sensors[0].rays.at(2).angle, -45);
    EXPECT_GT(mind.sensors.at(3).values.at(0), 0);
    EXPECT_THAT(mind.actuators.at(0).labels, testing::ElementsAre("turn", "speed"));
    EXPECT_TRUE(mind.actuators.at(1).active);
    EXPECT_FALSE(mind.actuators.at(2).active) << "it is too young to divide";
    EXPECT_FALSE(reader.mindOf(ids[1]));
    EXPECT_EQ(world->simulation().digest(), unwatched->simulation().digest());
    reader.watch({});
    EXPECT_FALSE(reader.mindOf(ids[0]));
}

}  // namespace

TEST(MindReader, ShowsSignalsThatEndWithTheirChunk) { watchAGrazer(meadow::grazer({})); }

TEST(MindReader, ShowsSignalsThatAreKeptForAllRows) {
    KindSpec kind = meadow::grazer({});
    kind.sensors.push_back(batchComponent<Bystander>("bystander"));
    watchAGrazer(kind);
}

}  // namespace april
