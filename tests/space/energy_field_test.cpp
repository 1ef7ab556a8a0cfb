#include <orrery/space/energy_field.h>

#include <gmock/gmock.h>

namespace orrery {
namespace {

class EnergyFields : public testing::Test {
protected:
    EnergyField& add(Bounds bounds, const EnergyFieldSpec& spec, Energy free = 0) {
        simulation.ledger().setTotal(simulation.ledger().bound() + (spec.start * bounds.cells()) + free);
        return *fields.emplace_back(
            &simulation.add<EnergyField>(std::to_string(fields.size()), bounds, spec, simulation));
    }

    [[nodiscard]] std::vector<Energy> each(Energy (EnergyField::*read)(Cell) const) const {
        std::vector<Energy> values;
        for (const EnergyField* field : fields) {
            for (Cell cell = 0; cell < field->bounds().cells(); ++cell) values.push_back((field->*read)(cell));
        }
        return values;
    }

    Simulation simulation;
    std::vector<EnergyField*> fields;
};

}  // namespace

TEST_F(EnergyFields, GrowToTheirCapAndTradeThroughTheLedger) {
    EnergyField& field = add({.width = 3, .height = 1}, {.start = 100, .growth = 150, .cap = 300}, 1000);
    Energy purse = 0;
    EXPECT_EQ(field.harvest(0, purse, 500), 100);
    simulation.ledger().release(purse, purse);
    EXPECT_EQ(field.feed(2, 500), 200);
    EXPECT_EQ(field.feed(3, 500) + field.harvest(9, purse, 1) + field.growth(3), 0);
    const std::uint64_t before = simulation.digest();
    growFields(simulation, fields);
    simulation.audit();
    EXPECT_NE(simulation.digest(), before);
    std::array<double, 3> amounts{};
    field.read(0, amounts);
    EXPECT_THAT(amounts, testing::ElementsAre(150, 250, 300));
    std::array<float, 3> shares{};
    field.fullness(std::array<Cell, 3>{2, 3, 0}, shares);
    EXPECT_THAT(shares, testing::ElementsAre(1, 0, 0.5));
    EXPECT_EQ(field.total(), Number(Energy{700}));
    EXPECT_EQ(field.ceiling(), 300);
}

TEST_F(EnergyFields, RefuseNonsenseAndPayNothing) {
    simulation.ledger().setTotal(99);
    for (const EnergyFieldSpec& spec :
         {EnergyFieldSpec{.start = 1, .cap = 1}, EnergyFieldSpec{.start = 1}, EnergyFieldSpec{.cap = Energy{1} << 31},
          EnergyFieldSpec{.patches = Patches{.cover = 0}}, EnergyFieldSpec{.patches = Patches{.size = 0.5}},
          EnergyFieldSpec{.cap = 1U << 30, .patches = Patches{.cover = 0.1}}}) {
        EXPECT_THROW(EnergyField("grass", {.width = 10, .height = 10}, spec, simulation), std::invalid_argument);
    }
    EXPECT_EQ(simulation.ledger().free(), 99);
}

TEST_F(EnergyFields, ScarceGrowthFollowsTheRunningDemandOnAnyThreadCount) {
    simulation.setThreads(3);
    add({.width = 450, .height = 300}, {.start = 1, .growth = 2, .cap = 4, .patches = Patches{.cover = 0.3}});
    add({.width = 9, .height = 5}, {.start = 7, .growth = 90000, .cap = 100000});
    for (const Energy free : {0, 1, 1234567}) {
        simulation.stepTime();
        simulation.ledger().setTotal(simulation.ledger().bound() + free);
        std::vector<Energy> expected = each(&EnergyField::amount);
        std::vector<Energy> wants = each(&EnergyField::growth);
        const std::vector<Energy> caps = each(&EnergyField::cap);
        Energy demand = 0;
        for (std::size_t i = 0; i < wants.size(); ++i) demand += wants[i] = std::min(wants[i], caps[i] - expected[i]);
        Energy running = simulation.draws(Purpose("growth")).of(kNoId).below(demand);
        for (std::size_t i = 0; i < wants.size(); ++i) {
            expected[i] += ((running + (wants[i] * free)) / demand) - (running / demand);
            running += wants[i] * free;
        }
        growFields(simulation, fields);
        simulation.audit();
        ASSERT_EQ(each(&EnergyField::amount), expected);
        ASSERT_EQ(simulation.ledger().free(), 0);
    }
}

TEST_F(EnergyFields, PatchesKeepTheTotalsAndFollowSeedAndSize) {
    const auto bordersWith = [](std::uint64_t seed, double size) {
        Simulation seeded(seed);
        seeded.ledger().setTotal(1000000);
        const EnergyField field("grass", {.width = 120, .height = 70},
                                {.start = 20, .growth = 1, .cap = 40, .patches = Patches{0.3, size}}, seeded);
        std::array<Energy, 4> sums{};
        int borders = 0;
        for (Cell cell = 0; cell < 8400; ++cell) {
            EXPECT_LE(field.amount(cell), field.cap(cell));
            sums = {sums[0] + field.amount(cell), sums[1] + field.growth(cell), sums[2] + field.cap(cell),
                    sums[3] + (field.cap(cell) > 0 ? 1 : 0)};
            borders += (field.cap(cell) > 0) != (field.cap((cell + 1) % 8400) > 0) ? 1 : 0;
        }
        EXPECT_THAT(sums, testing::ElementsAre(20 * 8400, 8400, 40 * 8400, 2520));
        return borders;
    };
    EXPECT_EQ(bordersWith(1, 5), bordersWith(1, 5));
    EXPECT_NE(bordersWith(1, 5), bordersWith(2, 5));
    // A line across the world meets fertile stretches of about `size` cells.
    for (const double size : {5, 15}) EXPECT_NEAR(2 * 2520.0 / bordersWith(1, size), size, size * 0.4);
}

}  // namespace orrery
