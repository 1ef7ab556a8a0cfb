#include <gmock/gmock.h>

#include <cmath>

#include "april/meadow.h"
#include "april/stage.h"

namespace april {
namespace {

using builtin::Quantity;
using builtin::Relation;

class Evolving : public Stage {
protected:
    [[nodiscard]] orrery::Table& tableOf(ID id) const {
        return *world->simulation().find<orrery::Table>(world->nameForId(id));
    }

    /// Sets an actor's n-th trait.
    void give(const Ref<Actor>& actor, std::size_t n, float value) const {
        const orrery::Table& table = tableOf(actor->kind());
        table.namedValues()[n].of(table.find(actor->id())) = value;
    }

    /// A brain that notes the first input of each actor.
    ComponentSpec watcher() {
        return scripted<Brain>([this](auto& brain) { seen[brain.actor()->id()] = brain.actor()->input(0); });
    }

    std::map<orrery::Id, float> seen;
};

/// Every parameter of every built-in component is a gene.
Ref<World> allGenes(int threads, bool throughDna) {
    using namespace builtin;
    const meadow::Spec spec{.bounds = {40, 30}, .threads = threads};
    KindSpec grazer = meadow::grazer(spec);
    grazer.heredity.rate = 0.3;
    grazer.sensors = {field({"grass", {Gene{0, 90, 45, 0.001}, 0, -45}, Gene{0.5, 8, 1.5, 0.4}}),
                      energy(Gene{100, 800})};
    grazer.reflexes = {reflex({{Quantity::Energy, Relation::AtLeast, 0, Gene{200, 400}}}, "mate")};
    grazer.brains = {network({Gene{1, 6, 3, 0.1}, 3})};
    grazer.actuators = {move(Gene{0, 180}, Gene{0, 2, 1, 0.5}), graze("grass", Gene{20, 60}), mate(Gene{1, 4})};
    KindSpec hunter = meadow::hunter(spec);
    hunter.sensors = {nearest("grazer", Gene{1, 5})};
    hunter.actuators[1] = hunt("grazer", Gene{0, 1});
    Ref<World> world = meadow::build(spec, {});
    for (KindSpec kind : {grazer, hunter}) {
        // Any object sends a kind's births through its factory. This one changes nothing else.
        if (throughDna) kind.actuators.push_back(scripted<Actuator>({}));
        world->populate(addKind(*world, kind), kind.name == "grazer" ? 150 : 5);
    }
    for (int tick = 0; tick < 80; ++tick) world->advance();
    world->simulation().audit();
    return world;
}

}  // namespace

TEST(Traits, GiveOnePinnedHistoryOnEitherBirthPathAndAnySimdLevel) {
    const Ref<World> throughDna = allGenes(1, true);
    EXPECT_GT(throughDna->simulation().find<orrery::Table>("grazer")->added(), 200);
    EXPECT_EQ(throughDna->simulation().digest(), 0x1c4a19519bb74179);
    for (const orrery::SimdLevel level : orrery::simdLevels()) {
        orrery::limitSimd(level);
        EXPECT_EQ(allGenes(2, false)->simulation().digest(), throughDna->simulation().digest());
    }
}

TEST_F(Evolving, FoundersStartAsToldOrAnywhereInBounds) {
    const ID id = kind({.actuators = {builtin::move(Gene{10, 70}, Gene{0, 2, 0.25, 0, "pace"})}});
    world->populate(id, 4000);
    const orrery::Table& table = tableOf(id);
    EXPECT_EQ(table.namedValues()[0].name, "max_turn");
    EXPECT_NEAR(table.moments(table.namedValues()[0]).mean, 40, 1);
    EXPECT_NEAR(table.moments(table.namedValues()[0]).deviation, 60 / std::sqrt(12), 0.5);
    EXPECT_EQ(table.namedValues()[1].name, "pace");
    EXPECT_EQ(table.moments(table.namedValues()[1]).mean, 0.25);
    EXPECT_EQ(table.moments(table.namedValues()[1]).deviation, 0);
    EXPECT_EQ(spawn(id)->dna().genes()[1], 0.25);
}

TEST_F(Evolving, MutationIsScaledToTheBoundsAndPilesNothingUpOnThem) {
    for (const auto& [sigma, deviation] : {std::pair{0.02, 2.0}, std::pair{5.0, 100 / std::sqrt(12)}}) {
        const ID id = kind({.heredity = {.rate = 1, .sigma = sigma},
                            .actuators = {builtin::move(Gene{100, 200, 150}, Gene{1, 1}), builtin::divide()}});
        world->populate(id, 3000);
        advance();
        const orrery::Table& table = tableOf(id);
        // Half of them are parents, who are all at the start.
        EXPECT_NEAR(table.moments(table.namedValues()[0]).deviation * std::sqrt(2), deviation, deviation * 0.05);
        for (orrery::Row row = 0; row < table.rows(); ++row) {
            ASSERT_THAT(table.namedValues()[0].of(row), testing::AllOf(testing::Gt(100), testing::Lt(200)));
            ASSERT_EQ(table.namedValues()[1].of(row), 1);
        }
    }
}

TEST_F(Evolving, FractionalCostsArePaidOnAverage) {
    for (const double value : {0.1, 1.0, 1.1, -3.0}) {
        open({.width = 10, .height = 10}, 1000000);
        world->addField("grass", {});
        world->populate(
            kind({.energy = 1000, .cost = 2, .sensors = {builtin::field({"grass", {Gene{-5, 5, value, 0.4}}})}}), 500);
        const Energy before = world->energyFree();
        advance(100);
        EXPECT_NEAR(static_cast<double>(world->energyFree() - before) / 50000, 2 + (0.4 * std::abs(value)), 0.008);
    }
}

TEST_F(Evolving, EachActorLooksItsOwnWay) {
    world->addField("grass", {.cap = 10}).feed(world->bounds().cellAt(1.5, 8.5), 5);
    const ID id = kind({.sensors = {builtin::field({"grass", {Gene{-180, 180}}, Gene{0, 6}})}, .brains = {watcher()}});
    for (const auto& [distance, angle, expected] :
         std::vector<std::array<float, 3>>{{3, 90, 0}, {3, -90, 0.5}, {2, -90, 0}, {4, -90, 0}}) {
        const Ref<Actor> actor = spawnAt(id, 1.5, 1.5);  // The grass is 3 to the south, around the torus.
        give(actor, 0, distance);
        give(actor, 1, angle);
        advance();
        EXPECT_EQ(seen[actor->id()], expected) << distance << " at " << angle;
    }
}

TEST_F(Evolving, EachActorHasItsOwnRadiusAndFullEnergy) {
    const Ref<Actor> mark = spawnAt(kind({.name = "mark"}), 5, 8);
    const ID finder = kind({.sensors = {builtin::nearest("mark", Gene{1, 4})}, .brains = {watcher()}});
    const ID feeler = kind({.energy = 50, .sensors = {builtin::energy(Gene{1, 400})}, .brains = {watcher()}});
    const std::array actors{spawnAt(finder, 5, 5), spawnAt(finder, 5, 5), spawn(feeler), spawn(feeler)};
    const std::array values{2.9F, 3.1F, 200.0F, 10.0F};
    for (std::size_t i = 0; i < actors.size(); ++i) give(actors[i], 0, values[i]);
    advance();
    const std::array expected{0.0F, 0.5F, 0.25F, 1.0F};
    for (std::size_t i = 0; i < actors.size(); ++i) EXPECT_EQ(seen[actors[i]->id()], expected[i]) << i;
}

TEST_F(Evolving, EachActorHasItsOwnSpeedBiteAndLimit) {
    world->addField("grass", {.start = 50, .cap = 50});
    const ID id = kind({.energy = 10,
                        .reflexes = {builtin::reflex({{Quantity::Energy, Relation::Below, 0, Gene{0, 20}}}, "graze")},
                        .actuators = {builtin::move(0, Gene{0, 4}), builtin::graze("grass", Gene{0, 30})}});
    const std::array actors{spawnAt(id, 1, 1), spawnAt(id, 1, 3)};
    for (std::size_t n = 0; n < 3; ++n) {
        give(actors[0], n, std::array{1.0F, 6.6F, 10.6F}[n]);
        give(actors[1], n, std::array{3.0F, 20.0F, 10.4F}[n]);
    }
    advance();
    EXPECT_EQ(actors[0]->x(), 1.5);
    EXPECT_EQ(actors[1]->x(), 2.5);
    EXPECT_EQ(actors[0]->energy(), 17);
    EXPECT_EQ(actors[1]->energy(), 10);
}

TEST_F(Evolving, EachActorHasItsOwnChanceAndReach) {
    const ID prey = kind({.name = "prey"});
    const ID id = kind({.actuators = {builtin::hunt("prey", Gene{0, 1, 0}), builtin::mate(Gene{0, 3, 3})}});
    const std::array actors{spawnAt(id, 1, 1), spawnAt(id, 3, 1), spawnAt(prey, 1, 1), spawnAt(prey, 3, 1)};
    give(actors[0], 0, 1);
    give(actors[0], 1, 1.9F);
    advance();
    EXPECT_FALSE(actors[2]->isAlive());
    EXPECT_TRUE(actors[3]->isAlive());
    EXPECT_EQ(world->actorCount(id), 2);
    give(actors[0], 1, 2.1F);
    advance();
    EXPECT_EQ(world->actorCount(id), 3);
}

TEST_F(Evolving, NeuronsPastAnActorsSizeAreSilent) {
    const auto note = [this](auto& part) { seen[part.actor()->id()] = part.order(0); };
    const ID id =
        kind({.brains = {builtin::network({Gene{1, 2}})}, .actuators = {scripted<Actuator>(note, {.slots = 1})}});
    for (const auto& [size, sum] : {std::pair{1.4F, 0.5F}, std::pair{1.6F, 1.0F}}) {
        const Ref<Actor> actor = spawn(id);
        // Two neurons that give 1/2, and an output that adds them.
        std::ranges::copy(std::array{size, 1.0F, 1.0F, 0.0F, 1.0F, 1.0F},
                          tableOf(id).column<float>("genes").values(tableOf(id).find(actor->id())).begin());
        advance();
        EXPECT_FLOAT_EQ(seen[actor->id()], sum / (1 + sum));
    }
}

TEST_F(Evolving, RefusesGenesThatMakeNoSense) {
    for (const Gene& gene : {Gene{2, 1}, Gene{-1, 1}, Gene{0, 1, 2}, Gene{0, 1, 0, -1}, Gene{0, NAN},
                             Gene{0, 1, 0, 0, "x"}, Gene{0, 1, 0, 0, "max_turn"}}) {
        EXPECT_THROW(kind({.actuators = {builtin::move(Gene{0, 90}, gene)}}), std::invalid_argument);
    }
}

TEST_F(Evolving, DeathsAreCountedByCause) {
    const ID id = kind({.name = "prey", .energy = 5, .cost = 1, .age = 8});
    const std::array actors{spawnAt(id, 1, 1), spawnAt(id, 2, 2),
                            spawnAt(id, 3, 3), spawnAt(id, 4, 4),
                            spawnAt(id, 4, 4), spawnAt(kind({.actuators = {builtin::hunt("prey", 1)}}), 1, 1)};
    world->feed(actors[1], 100);
    world->killActor(actors[2]);
    advance(10);
    std::map<std::string, std::uint64_t> tolls;
    for (const auto& [cause, count] : tableOf(id).tolls()) tolls[cause] = count;
    EXPECT_EQ(tolls, (decltype(tolls){{"age", 1}, {"hunger", 2}, {"hunted", 1}, {"killed", 1}}));
}

}  // namespace april
