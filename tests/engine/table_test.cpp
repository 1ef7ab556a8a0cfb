#include <orrery/engine/table.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include <orrery/engine/random.h>
#include <orrery/engine/simd.h>

namespace orrery {
namespace {

/// A table with a column of every width that has code of its own, beside a map of what it should hold.
class ShadowedTable {
public:
    ShadowedTable(RowOrder order, int threads) : table_("things", order), order_(order), workers_(threads) {
        for (const std::uint32_t width : {1, 2, 3, 4, 8, 16, 100}) {
            columns_.push_back(table_.addColumn<std::uint8_t>(std::to_string(width), {.width = width}));
        }
    }

    void change(Random& random) {
        const auto row = static_cast<Row>(random.below(table_.rows()));
        const Id id = row < table_.rows() ? table_.ids()[row] : kNoId;
        const std::uint64_t choice = id == kNoId ? 0 : random.below(7);
        if (choice == 0) {
            expectValues(table_.add(next_), 0);
            fill(table_.rows() - 1, next_++);
        } else if (choice == 1) {
            fill(table_.addUnset(std::vector{next_}), next_);
            ++next_;
        } else if (choice == 2) {
            table_.addCopy(next_, row);
            shadow_[next_++] = shadow_[id];
        } else if (choice == 3) {
            table_.addCopies(next_, std::vector{row, row});
            for (int i = 0; i < 2; ++i) shadow_[next_++] = shadow_[id];
        } else {
            table_.removeIf(false, row);
            if (choice == 4) table_.remove(row);
            if (choice == 5 && indexed_) table_.removeId(id);
            if (table_.alive(row)) table_.removeIf(true, row);
            table_.remove(row);
            shadow_.erase(id);
        }
    }

    void commit(Random& random) {
        const std::uint64_t digest = table_.digest();
        table_.commit(workers_);
        EXPECT_EQ(table_.rows(), shadow_.size());
        if (order_ == RowOrder::Any) {
            std::vector<Row> order(table_.rows());
            std::iota(order.begin(), order.end(), 0);
            random.shuffle(order);
            table_.reorder(order, workers_);
        } else {
            EXPECT_TRUE(std::ranges::is_sorted(table_.ids()));
        }
        EXPECT_EQ(table_.digest(), digest);
    }

    void check(bool lookUp) {
        indexed_ = indexed_ || lookUp;
        ASSERT_EQ(table_.count(), shadow_.size());
        EXPECT_EQ(table_.added(), next_ - 1);
        EXPECT_EQ(table_.removed(), next_ - 1 - shadow_.size());
        auto expected = shadow_.begin();
        for (const Row row : table_.rowsById()) {
            ASSERT_EQ(table_.ids()[row], expected->first);
            expectValues(row, expected++->second);
        }
        for (Id id = 0; lookUp && id <= next_; ++id) {
            const Row row = table_.find(id);
            ASSERT_EQ(row == kNoRow ? kNoId : table_.ids()[row], shadow_.contains(id) ? id : kNoId);
        }
    }

private:
    void fill(Row row, Id id) {
        shadow_[id] = static_cast<std::uint8_t>(id);
        for (const auto& column : columns_) std::ranges::fill(column.values(row), shadow_[id]);
    }

    void expectValues(Row row, std::uint8_t value) const {
        for (const auto& column : columns_) {
            ASSERT_EQ(column.values(row).front(), value);
            ASSERT_EQ(column.values(row).back(), value);
        }
    }

    Table table_;
    RowOrder order_;
    Workers workers_;
    std::vector<Column<std::uint8_t>> columns_;
    std::map<Id, std::uint8_t> shadow_;
    Id next_ = 1;
    bool indexed_ = false;
};

TEST(Table, FollowsAMapInEitherOrderOnEveryInstructionSet) {
    Random random(3);
    for (const SimdLevel level : simdLevels()) {
        limitSimd(level);
        for (const RowOrder order : {RowOrder::ById, RowOrder::Any}) {
            ShadowedTable table(order, 1);
            for (int round = 0; round < 20; ++round) {
                for (auto changes = random.below(60); changes > 0; --changes) table.change(random);
                table.check(round > 10);
                table.commit(random);
                table.check(round > 10);
            }
        }
    }
}

TEST(Table, MovesManyRowsOnSeveralThreads) {
    Random random(4);
    ShadowedTable table(RowOrder::Any, 3);
    for (int i = 0; i < 15000; ++i) table.change(random);
    table.commit(random);
    table.check(true);
}

TEST(Table, RefusesABadColumn) {
    Table table("things", RowOrder::ById);
    const auto x = table.addColumn<float>("x");
    EXPECT_EQ(&table.column<float>("x").any(), &x.any());
    EXPECT_EQ(table.findColumn("y"), nullptr);
    EXPECT_THROW(table.addColumn<int>("x"), std::invalid_argument);
    EXPECT_THROW(table.addColumn<int>("none", {.width = 0}), std::invalid_argument);
    EXPECT_THROW(table.addColumn<float>("purse", {.account = true}), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(table.column<double>("x")), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(table.column<float>("y")), std::invalid_argument);
    EXPECT_THROW(table.makeRoom(std::size_t{Table::kMaxRows} + 1), std::length_error);
}

TEST(Table, TotalsCoverTheLiving) {
    Table table("things", RowOrder::ById);
    const auto purse = table.addColumn<Energy>("purse", {.account = true});
    EXPECT_EQ(table.mean(purse.any()), 0);
    for (const Id id : {1, 2, 3}) purse[table.add(id)] = 10 * id;
    const auto late = table.addColumn<double>("late");
    late[2] = -0.5;
    table.remove(0);
    EXPECT_FALSE(table.removeId(1));
    EXPECT_EQ(table.energyHeld(), 50U);
    EXPECT_EQ(table.mean(purse.any()), 25);
    EXPECT_EQ(table.mean(late.any()), -0.25);
    EXPECT_EQ(late.any().number(2), Number(-0.5));
}

TEST(Table, KeepsItsValuesAsItGrowsOntoMappedMemory) {
    Table table("things", RowOrder::ById);
    const auto wide = table.addColumn<Id>("wide", {.width = 512});
    int notices = 0;
    table.onGrowth([&] { ++notices; });
    for (Id id = 1; id <= 3000; ++id) {
        const Row row = table.add(id);
        wide.values(row).back() = id;
    }
    for (Row row = 0; row < table.rows(); ++row) ASSERT_EQ(wide.values(row).back(), row + 1);
    EXPECT_GT(notices, 3);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(table.ids().data()) % 64, 0U);
}

TEST(Table, IndexMemoryFollowsTheLiving) {
    Table table("things", RowOrder::Any);
    const Workers workers(1);
    std::size_t early = 0;
    for (Id id = 1; id <= 300'000; ++id) {
        table.add(id);
        if (id % 1000 != 0) table.removeId(id);
        if (id % 10'000 == 0) table.commit(workers);
        if (id == 100'000) early = table.indexBytes();
    }
    EXPECT_LT(table.indexBytes(), early + 50'000);  // A slot for every id would have added 800,000.
}

}  // namespace
}  // namespace orrery
