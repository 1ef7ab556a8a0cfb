#include <april/batch/table_component.h>

#include <gmock/gmock.h>

#include <thread>

#include "april/meadow.h"

namespace april {
namespace {

/// Counts its calls and the actors that it is shown.
class Census final : public TableComponent {
public:
    explicit Census(std::vector<std::size_t>* counts) : counts_(counts) {}

    void declare(Declaration& declaration) override { EXPECT_EQ(declaration.table().name(), "grazer"); }

    void runAll(std::span<Chunk> chunks) const override {
        EXPECT_EQ(std::this_thread::get_id(), caller_);
        std::size_t& count = counts_->emplace_back();
        for (const Chunk& chunk : chunks) count += chunk.size();
    }

private:
    std::vector<std::size_t>* counts_;
    std::thread::id caller_ = std::this_thread::get_id();
};

}  // namespace

TEST(TableComponents, SeeTheWholeKindOnTheCallingThreadAndLeaveTheHistoryAlone) {
    constexpr int kTicks = 25;
    const meadow::Spec spec = meadow::square(384);
    std::vector<std::size_t> counts;
    KindSpec counted = meadow::grazer(spec);
    counted.sensors.push_back(batchComponent<Census>("census", &counts));
    const Ref<World> world = meadow::build(spec, {{counted, 16}});
    const Ref<World> plain = meadow::build(spec, {{meadow::grazer(spec), 16}});
    world->simulation().setThreads(2);
    const std::uint64_t founders = world->actorCount();

    for (int tick = 0; tick < kTicks; ++tick) {
        world->advance();
        plain->advance();
    }

    world->simulation().audit();
    EXPECT_EQ(world->simulation().digest(), plain->simulation().digest());
    ASSERT_EQ(counts.size(), kTicks);
    EXPECT_EQ(counts.front(), founders);
}

}  // namespace april
