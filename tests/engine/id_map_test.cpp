#include <orrery/engine/id_map.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <vector>

namespace orrery {
namespace {

TEST(IdMap, FindsWhatWasInserted) {
    IdMap<Row> map;
    EXPECT_EQ(map.find(kNoId), nullptr);
    EXPECT_EQ(map.erase(7), 0U);
    map.insert(7, 70);
    EXPECT_EQ(map.emplace(8, 0), 0U);
    EXPECT_EQ(map.size(), 2U);
    EXPECT_EQ(*map.find(7), 70U);
    EXPECT_TRUE(map.contains(8));
    EXPECT_FALSE(map.contains(9));
    EXPECT_EQ(map.erase(7), 70U);
    EXPECT_EQ(map.find(7), nullptr);
    map.remove(8, *map.find(8));
    EXPECT_EQ(map.size(), 0U);
}

TEST(IdMap, TakesIdsFromAllOverTheRange) {
    const std::vector<Id> ids{Id{1} << 40, 1, ~Id{0}, Id{1} << 63, ~Id{0} - 1, 300};
    IdMap<Id> map;
    for (const Id id : ids) map.insert(id, id);
    for (const Id id : ids) EXPECT_EQ(*map.find(id), id);
    EXPECT_FALSE(map.contains(kNoId));
    EXPECT_LT(map.bytes(), 64U << 10);
}

TEST(IdMap, MovingLeavesTheSourceEmptyAndUsable) {
    IdMap<std::unique_ptr<int>> first;
    first.insert(1, std::make_unique<int>(10));
    IdMap<std::unique_ptr<int>> second;
    second.insert(2, std::make_unique<int>(20));
    second = std::move(first);
    EXPECT_EQ(**second.find(1), 10);
    EXPECT_FALSE(second.contains(2));
    first.insert(3, std::make_unique<int>(30));  // NOLINT(bugprone-use-after-move)
    EXPECT_EQ(first.size(), 1U);
}

/// Every value shares one count, so a value that is lost, or destroyed twice, shows.
class CheckedIdMap {
public:
    [[nodiscard]] std::size_t size() const { return ids_.size(); }

    void insert(Id id) {
        if (!model_.insert(id).second) return;
        ids_.push_back(id);
        map_.insert(id, {id, token_});
    }

    void eraseAt(std::size_t index) {
        const Id id = std::exchange(ids_[index], ids_.back());
        ids_.pop_back();
        model_.erase(id);
        ASSERT_EQ(map_.erase(id).first, id);
        ASSERT_FALSE(map_.contains(id));
        ASSERT_EQ(map_.find(id), nullptr);
    }

    void check() const {
        std::set<Id> visited;
        map_.forEach([&](Id id, const auto& value) { EXPECT_TRUE(visited.insert(id).second && value.first == id); });
        EXPECT_EQ(visited, model_);
        EXPECT_EQ(map_.size(), model_.size());
        EXPECT_EQ(static_cast<std::size_t>(token_.use_count()), model_.size() + 1);
        for (const Id id : model_) ASSERT_TRUE(map_.contains(id) && map_.find(id)->first == id);
    }

private:
    std::shared_ptr<int> token_ = std::make_shared<int>();
    IdMap<std::pair<Id, std::shared_ptr<int>>> map_;
    std::set<Id> model_;
    std::vector<Id> ids_;
};

TEST(IdMap, AgreesWithASetThroughBoomsAndBusts) {
    std::mt19937_64 random(1);
    for (const Id widestGap : {1, 5, 700, 1 << 20}) {
        CheckedIdMap map;
        Id newest = 1;
        for (const std::size_t population : {6000, 40, 3000, 0, 500}) {
            while (map.size() != population) {
                if (map.size() == 0 || (random() % 4 != 0) == (map.size() < population)) {
                    map.insert(random() % 16 == 0 ? 1 + (random() % newest) : newest += 1 + (random() % widestGap));
                } else {
                    map.eraseAt(random() % map.size());
                }
            }
            map.check();
        }
    }
}

TEST(IdMap, MemoryFollowsTheLivingAfterAMassDeath) {
    std::vector<Id> ids(100'000);
    std::iota(ids.begin(), ids.end(), 1);
    IdMap<std::array<Id, 32>> map;
    for (const Id id : ids) map.insert(id, {id});
    EXPECT_LT(map.bytes(), ids.size() * 300);
    std::ranges::shuffle(ids, std::mt19937_64(1));
    for (; ids.size() > 100; ids.pop_back()) map.erase(ids.back());
    for (const Id id : ids) EXPECT_EQ(map.find(id)->front(), id);
    EXPECT_LT(map.bytes(), 5U << 20);  // The newest pages may hold on to two slabs.
}

TEST(IdMap, ScatteredCohortsDoNotKeepTheMemoryOfAllTheRest) {
    constexpr Id kCount = 20'000;
    const auto survives = [](Id id) { return id % 2048 < 100; };
    IdMap<std::array<Id, 128>> map;
    for (Id id = 1; id < kCount; ++id) map.insert(id, {id});
    const std::size_t full = map.bytes();
    for (Id id = 1; id < kCount; ++id) {
        if (!survives(id)) map.erase(id);
    }
    EXPECT_LT(map.bytes(), full * 2 / 3);
    for (Id id = 1; id < kCount; ++id) ASSERT_EQ(map.erase(id).front(), survives(id) ? id : 0);
}

TEST(IdMap, AnAncientSurvivorDoesNotKeepTheDirectoryLong) {
    IdMap<Row> map;
    map.insert(1, 1);
    for (Id id = 1000; id < 100'000'000; id += 1000) {
        map.insert(id, 2);
        map.erase(id - 1000);
    }
    EXPECT_EQ(map.size(), 2U);
    EXPECT_EQ(*map.find(1), 1U);
    EXPECT_LT(map.bytes(), 64U << 10);
}

TEST(BlockPool, BlocksAreDistinctAndAllMemoryGoesBack) {
    constexpr std::size_t kSize = 100'000;
    BlockPool pool(kSize);
    std::mt19937_64 random(1);
    std::vector<std::pair<unsigned char*, unsigned char>> blocks;
    for (const std::size_t count : {100, 3, 70, 0}) {
        while (blocks.size() < count) {
            const auto& [block, mark] = blocks.emplace_back(static_cast<unsigned char*>(pool.take()), blocks.size());
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 64, 0U);
            std::memset(block, mark, kSize);
        }
        std::ranges::shuffle(blocks, random);
        for (; blocks.size() > count; blocks.pop_back()) {
            const auto [block, mark] = blocks.back();
            EXPECT_TRUE(block[0] == mark && block[kSize - 1] == mark);
            pool.give(block);
        }
        EXPECT_EQ(pool.taken(), count);
    }
    EXPECT_EQ(pool.bytes(), 0U);
}

}  // namespace
}  // namespace orrery
