#include <orrery/engine/archive.h>

#include <gmock/gmock.h>

#include <array>

#include <orrery/engine/state.h>

namespace orrery {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

auto archiveRefuses(const std::string& cause) { return ThrowsMessage<ArchiveError>(HasSubstr(cause)); }

class Bell : public TimerHandler {
public:
    explicit Bell(Simulation& simulation) : TimerHandler(simulation.timers(), "bell") {}
    void onTimer(Firing& firing) override { rung.push_back(firing.timer.argument); }

    std::vector<int> rung;
};

Archive savedState(const Simulation& simulation) {
    Archive archive;
    simulation.save(archive);
    archive.copyWhatIsLent();
    return archive;
}

}  // namespace

TEST(Archive, GivesBackWhatWasPut) {
    Archive archive;
    archive.put("rain", 0.25);
    archive.put("name", "meadow");
    archive.put("order", RowOrder::Any);
    archive.addGroup("herd").put("ages", std::vector<int>{3, -1});
    EXPECT_EQ(archive.get<double>("rain"), 0.25);
    EXPECT_EQ(archive.get<std::string>("name"), "meadow");
    EXPECT_EQ(archive.get<RowOrder>("order"), RowOrder::Any);
    EXPECT_THAT((archive.group("herd").get<std::array<int, 2>>("ages")), ElementsAre(3, -1));
    EXPECT_THAT(archive.names(), ElementsAre("name", "order", "rain"));
    EXPECT_THAT(archive.groupNames(), ElementsAre("herd"));
    const std::uint64_t digest = archive.digest();
    archive.eraseGroup("herd");
    EXPECT_NE(archive.digest(), digest);
    EXPECT_EQ(Archive().digest(), 0);
}

TEST(Archive, NamesWhatDoesNotFit) {
    Archive archive;
    Archive& herd = archive.addGroup("kinds").addGroup("herd");
    herd.put("ages", std::array{1, 2});
    herd.putBytes("flag", ValueType::Bool, std::array{std::byte{2}});
    EXPECT_THAT([&] { return herd.get<int>("size"); }, archiveRefuses("kinds/herd: 'size' was not saved"));
    EXPECT_THAT([&] { return herd.get<float>("ages"); }, archiveRefuses("as int32, not as float"));
    EXPECT_THAT([&] { return herd.get<int>("ages"); }, archiveRefuses("with 2 values, not 1"));
    EXPECT_THAT([&] { return herd.get<bool>("flag"); }, archiveRefuses("neither true nor false"));
    EXPECT_THAT([&] { herd.put("ages", 1); }, archiveRefuses("saved twice"));
}

TEST(Archive, BorrowsUntilItCopies) {
    std::vector<int> values{1};
    Archive archive;
    archive.addGroup("a").lend("values", std::span<const int>(values));
    values[0] = 2;
    archive.copyWhatIsLent();
    values[0] = 3;
    EXPECT_EQ(archive.group("a").get<int>("values"), 2);
}

TEST(Archive, ASimulationGoesBackToItsSavedState) {
    Simulation simulation(7);
    auto& log = addState(simulation, "log", std::vector<double>{1.5});
    auto& table = simulation.add<Table>("herd", RowOrder::ById);
    const auto purse = table.addColumn<Energy>("purse", {.account = true});
    simulation.ledger().setTotal(100);
    for (Energy amount = 0; amount < 5; ++amount) {
        const Row row = table.add(simulation.takeIds());
        simulation.ledger().draw(purse[row], amount);
    }
    table.remove(0);
    const std::uint64_t digest = simulation.digest();
    const Archive archive = savedState(simulation);

    const std::uint64_t draw = simulation.stream().bits();
    log.push_back(2);
    simulation.advance();
    table.commit(simulation.workers());
    EXPECT_EQ(table.find(3), 1);
    table.add(simulation.takeIds());
    simulation.timers().after(1, [] {});
    simulation.finish("over");

    simulation.load(archive);
    EXPECT_EQ(simulation.digest(), digest);
    EXPECT_THAT(log, ElementsAre(1.5));
    EXPECT_EQ(simulation.stream().bits(), draw);
    EXPECT_EQ(simulation.finishReason(), "");
    EXPECT_EQ(table.find(3), 2);
    EXPECT_EQ(table.find(6), kNoRow);
    EXPECT_EQ(table.removed(), 1);
}

TEST(Archive, TimersThatAreDataKeepTheirIdsOrderAndPhase) {
    Simulation first;
    Bell bell(first);
    first.timers().schedule(bell, 9, 0, TimerOwner{1, nullptr}, 1);
    first.timers().cancel(bell, first.timers().schedule(bell, 5, 0, TimerOwner{1, nullptr}, 2), 1);
    first.timers().schedule(bell, 1, 4, TimerOwner{2, nullptr}, 3);
    first.advance();
    first.advance();
    const Archive archive = savedState(first);

    Simulation second;
    EXPECT_THAT([&] { second.load(archive); }, archiveRefuses("'bell' has timers, but the model has 0 handlers"));
    Bell other(second);
    while (second.time() < 100) second.advance();
    second.load(archive);
    EXPECT_EQ(second.digest(), first.digest());
    while (second.time() < 9) second.advance();
    EXPECT_THAT(other.rung, ElementsAre(3, 1, 3));
    EXPECT_EQ(second.timers().after(1, [] {}), 4);
}

TEST(Archive, WhatCannotBeSavedIsNamed) {
    class Hoard : public Part {
        using Part::Part;
        [[nodiscard]] std::uint64_t digest() const override { return 0; }
    };
    Simulation simulation;
    const Part& hoard = simulation.add<Hoard>("hoard");
    EXPECT_THAT([&] { savedState(simulation); }, archiveRefuses("hoard: cannot be saved"));
    simulation.discard(hoard);
    simulation.timers().after(5, [] {});
    EXPECT_THAT([&] { savedState(simulation); },
                archiveRefuses("timer 1 of 'Simulation::timers', due at 5, calls a clo"));
}

TEST(Archive, AModelMustHaveTheSavedPartsAndColumns) {
    const auto loadInto = [](const char* name, const char* column, std::uint32_t width) {
        Simulation saved;
        saved.add<Table>("herd", RowOrder::Any).addColumn<float>("genes", {.width = 2});
        Simulation built;
        if (name != nullptr) built.add<Table>(name, RowOrder::Any).addColumn<float>(column, {.width = width});
        built.load(savedState(saved));
    };
    EXPECT_THAT([&] { loadInto(nullptr, "", 0); }, archiveRefuses("'herd' was saved, but the model lacks it"));
    EXPECT_THAT([&] { loadInto("flock", "genes", 2); }, archiveRefuses("the model has 'flock'"));
    EXPECT_THAT([&] { loadInto("herd", "memes", 2); }, archiveRefuses("lacks the saved column 'genes'"));
    EXPECT_THAT([&] { loadInto("herd", "genes", 3); }, archiveRefuses("'genes' cannot change from 2 to 3"));
}

}  // namespace orrery
