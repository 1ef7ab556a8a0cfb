#include <gmock/gmock.h>

#include <set>

#include "april/stage.h"

namespace april {
namespace {

using testing::AnyOf;
using testing::ElementsAre;

DNA dnaWith(DNA::InitData init, const std::map<ID, std::vector<double>>& genes = {}) {
    DNA dna;
    dna.initDNA(init);
    for (const auto& [id, values] : genes) dna.setGenes(id, values);
    return dna;
}

std::vector<double> genesOf(const DNA& dna, ID id) {
    const DNAView view = dna.getView(id);
    return {view.values().begin(), view.values().end()};
}

struct Averages final : Factory {
    Averages() : Factory(nullptr) {}
    std::vector<double> averageDNA(ID id) const override {
        return id == 7 ? std::vector<double>{10, 20, 30} : std::vector<double>{};
    }
};

}  // namespace

TEST(Dna, IsAValueWithOrderedLists) {
    DNA dna;
    EXPECT_FALSE(dna.isValid());
    EXPECT_TRUE(dna.addSensor(4));
    dna.initDNA({.kind_ = 1, .cost_ = 2, .age_ = 3, .energy_ = 4});
    EXPECT_TRUE(dna.sensors().empty());
    const DNA before = dna;
    EXPECT_TRUE(dna.addSensor(9) && dna.addSensor(5) && dna.addSensor(9) && dna.addBrain(6) && dna.addReflex(7) &&
                dna.addActuator(8));
    EXPECT_FALSE(dna.addBrain(InvalidId));
    EXPECT_NE(dna, before);
    EXPECT_THAT(dna.valuesI(), ElementsAre(1, 1, 1, 3, 1, 2, 3, 4, 6, 8, 9, 5, 9, 7));
    EXPECT_EQ(before.valuesI().size(), DNA::OffMax);

    DNA copy;
    EXPECT_FALSE(copy.setValuesI({1, 5, 0, 0, 0, 1, 1, 1, 2}));
    EXPECT_FALSE(copy.setValuesI({1, 0, 0, 0, 0, 1, 1, 1, 2}));
    EXPECT_FALSE(copy.isValid());
    EXPECT_TRUE(copy.setValuesI(dna.valuesI()));
    EXPECT_EQ(copy, dna);
    EXPECT_FALSE(copy.setHeredity({.rate = 2}));
}

TEST(Dna, ViewsStayInsideTheirPartition) {
    DNA dna = dnaWith({.kind_ = 1}, {{8, {5}}});
    const auto factory = make<Averages>();
    EXPECT_FALSE(dna.getView(7).isValid());
    EXPECT_FALSE(dna.getView(6, factory).isValid());
    EXPECT_EQ(dna.findID(7), -1);
    const DNAView view = dna.getView(7, factory);
    EXPECT_EQ(view.identificator(), 7);
    EXPECT_EQ(view.source(), &dna);
    EXPECT_EQ(view.value(2), 30);
    EXPECT_EQ(view.value(3), 0);
    EXPECT_EQ(view.value(-1), 0);
    EXPECT_EQ(dna.findID(8), 1);
    EXPECT_EQ(dna.partitions().size(), 2);
    dna = {};
    EXPECT_EQ(view.value(0), 10);
}

TEST(Dna, ViewsGrowToTheSizeAskedFor) {
    const auto factory = make<Averages>();
    const auto noise = testing::DoubleNear(0, 0.5);
    DNA dna = dnaWith({.kind_ = 1}, {{7, {1}}, {8, {5}}});
    EXPECT_EQ(dna.getView(7, 5, factory).count(), 5);
    EXPECT_THAT(genesOf(dna, 7), ElementsAre(1, 20, 30, noise, noise));
    EXPECT_EQ(dna.getView(7, 2, factory).count(), 5);
    dna.getView(8, 2, nullptr);
    EXPECT_THAT(genesOf(dna, 8), ElementsAre(5, noise));
    EXPECT_EQ(DNA().getView(7, 5, factory).count(), 5);
}

TEST(Dna, MergesNumbersListsAndUnequalGenes) {
    DNA a = dnaWith({.kind_ = 1, .cost_ = 4, .age_ = 100, .energy_ = 7}, {{1, {1, 1}}, {2, {9}}, {4, {1, 1, 1}}});
    DNA b = dnaWith({.kind_ = 1, .cost_ = 4, .age_ = 200, .energy_ = 8}, {{1, {3, 3, 5}}, {3, {8}}, {4, {3}}});
    a.addBrain(20);
    b.addBrain(21);
    for (const ID id : {30, 31}) a.addSensor(id);
    for (const ID id : {32, 31}) b.addSensor(id);
    std::set<std::vector<double>> outcomes;
    for (int i = 0; i < 400; ++i) {
        DNA child = a;
        ASSERT_TRUE(child.fromMerge(child, b));
        ASSERT_EQ(child.cost(), 4);
        ASSERT_EQ(child.age(), 150);
        ASSERT_THAT(child.energy(), AnyOf(7, 8));
        ASSERT_THAT(child.brains(), ElementsAre(AnyOf(20, 21)));
        ASSERT_THAT(child.sensors(), ElementsAre(30, 31, 32));
        ASSERT_THAT(child.genes(), ElementsAre(AnyOf(1, 3), AnyOf(1, 3), 5, 9, 8, AnyOf(1, 3), 1, 1));
        outcomes.insert({child.genes()[0], child.genes()[1], static_cast<double>(child.brains()[0]),
                         static_cast<double>(child.energy())});
    }
    EXPECT_EQ(outcomes.size(), 16);
}

TEST(Dna, MergesOnlyValidParentsOfOneKind) {
    const DNA bare = dnaWith({.kind_ = 1});
    DNA child;
    EXPECT_TRUE(child.fromMerge(bare, bare));
    EXPECT_EQ(child, bare);
    EXPECT_FALSE(child.fromMerge(bare, dnaWith({.kind_ = 2})));
    EXPECT_FALSE(child.isValid());
    EXPECT_FALSE(child.fromMerge(DNA(), DNA()));
}

TEST(Dna, MutatesAtItsRateAndSigma) {
    DNA parent = dnaWith({.kind_ = 1}, {{1, std::vector<double>(40000)}});
    parent.setHeredity({.rate = 0.25, .sigma = 2});
    DNA child;
    child.fromMerge(parent, parent);
    double changed = 0;
    double squares = 0;
    for (const double gene : child.genes()) {
        changed += gene != 0 ? 1 : 0;
        squares += gene * gene;
    }
    EXPECT_NEAR(changed, 10000, 400);
    EXPECT_NEAR(std::sqrt(squares / changed), 2, 0.07);
}

}  // namespace april
