#include "run/lineage.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include <april/logic/actor.h>

#include "april/meadow.h"
#include "run/csv_reader.h"
#include "scenario/scenarios.h"

namespace orrery {
namespace {

using Lineages = scratch::InScratchFolder;

LoadedModel loadBuiltIn(const ModelRequest& request) { return loadScenario(request); }

/// Short lives, so that many lines die out; the grazers mate, and the hunters divide.
ModelRequest busyMeadow(Tick ticks, int threads = 1) {
    return {.file = kMeadowFile,
            .settings = {"world.size=[40, 40]", "kinds.grazer.age=20", "kinds.grazer.energy=10", "kinds.grazer.cost=1",
                         "kinds.grazer.sensors=[]", "kinds.grazer.density=0.2",
                         "kinds.grazer.reflexes=[{when='energy >= 12', do='mate'}]",
                         "kinds.grazer.actuators.2={type='mate', reach={min=1, max=3}}",
                         "schedule=[{at=70, set={fields.grass.growth=2}}]"},
            .ticks = ticks,
            .threads = threads};
}

std::map<Id, std::vector<std::string>> livesIn(const std::string& file) {
    const std::string text = scratch::contentsOf(file);
    CsvReader reader(text, file);
    reader.header();
    std::map<Id, std::vector<std::string>> lives;
    while (reader.next()) lives[reader.number<Id>(0)].assign(reader.cells().begin(), reader.cells().end());
    return lives;
}

std::vector<Id> parentsIn(const std::vector<std::string>& life) {
    std::vector<Id> parents;
    if (life[1] == "[none]") return parents;
    for (const std::string& id : scratch::split(life[1].substr(1), ',')) parents.push_back(std::stoull(id));
    return parents;
}

}  // namespace

TEST_F(Lineages, ArePrunedToTheAncestorsOfTheLivingAndChangeNothing) {
    const RunResult plain = run(loadScenario(busyMeadow(120)), {.out = "plain"});
    EXPECT_FALSE(std::filesystem::exists("plain/lineage.csv"));
    EXPECT_EQ(run(loadScenario(busyMeadow(120)), {.out = "all", .lineage = LineageScope::All}).digest, plain.digest);
    EXPECT_EQ(run(loadScenario(busyMeadow(120)), {.out = "few", .lineage = LineageScope::Ancestors}).digest,
              plain.digest);
    EXPECT_EQ(scratch::linesOf("all/lineage.csv")[0], "id,ancestor_list,origin_time,destruction_time,kind,cause,reach");

    const auto all = livesIn("all/lineage.csv");
    ASSERT_GT(all.size(), 6000);
    EXPECT_EQ(all.size(), all.rbegin()->first);
    std::map<Id, std::vector<std::string>> wanted;
    std::size_t living = 0;
    for (auto entry = all.rbegin(); entry != all.rend(); ++entry) {
        const auto& [id, life] = *entry;
        living += life[3].empty() ? 1 : 0;
        ASSERT_EQ(life[3].empty(), life[5].empty());
        ASSERT_EQ(life[6].empty(), life[4] == "hunter");
        ASSERT_EQ(parentsIn(life).size(), life[2] == "0" ? 0 : 1 + static_cast<int>(life[4] == "grazer"));
        if (!life[3].empty() && !wanted.contains(id)) continue;
        wanted[id] = life;
        for (const Id parent : parentsIn(life)) wanted[parent] = all.at(parent);
    }
    EXPECT_EQ(living, plain.populations[0].count + plain.populations[1].count);
    EXPECT_LT(wanted.size(), all.size());
    EXPECT_TRUE(livesIn("few/lineage.csv") == wanted);
}

TEST_F(Lineages, SurviveResumeAndForkOnAnyThreadCount) {
    for (const LineageScope scope : {LineageScope::Ancestors, LineageScope::All}) {
        const auto fileOf = [](const RunResult& result) { return scratch::contentsOf(result.folder / "lineage.csv"); };
        const std::string unbroken = fileOf(run(loadScenario(busyMeadow(90)), {.lineage = scope}));
        const RunResult half = run(loadScenario(busyMeadow(45, 2)), {.lineage = scope});
        EXPECT_TRUE(fileOf(forkRun(loadBuiltIn, {.from = half.folder, .ticks = 90}, {})) == unbroken);
        EXPECT_TRUE(fileOf(resumeRun(loadBuiltIn, {.folder = half.folder, .ticks = 90})) == unbroken);
    }
}

TEST_F(Lineages, CanBeginAtAFork) {
    run(loadScenario(busyMeadow(30)), {.out = "run"});
    forkRun(loadBuiltIn, {.from = "run", .ticks = 31}, {.out = "fork", .lineage = LineageScope::All});
    std::set<std::string> origins;
    for (const auto& [id, life] : livesIn("fork/lineage.csv")) {
        ASSERT_EQ(life[1] == "[none]", life[2] != "31");
        origins.insert(life[2]);
    }
    EXPECT_GT(origins.size(), 10);
}

TEST_F(Lineages, FollowAnyModelsTables) {
    const auto simulation = std::make_shared<Simulation>();
    auto& table = simulation->add<Table>("=cell", RowOrder::ById);
    const Cause burst = table.addCause("burst");
    EXPECT_THROW(table.addCause("burst"), std::invalid_argument);
    table.add(simulation->takeIds());
    Lineage lineage(simulation, LineageScope::All);
    simulation->stepTime();
    table.addCopy(simulation->takeIds(), 0);
    table.remove(0, burst);
    table.addCopies(simulation->takeIds(2), std::array<Row, 2>{0, 1});
    table.add(simulation->takeIds(), {2, 3});
    table.removeIf(true, 1);
    table.removeId(4);
    lineage.write("lineage.csv");
    EXPECT_THAT(
        scratch::linesOf("lineage.csv"),
        ::testing::ElementsAre("id,ancestor_list,origin_time,destruction_time,kind,cause", "1,[none],0,1,'=cell,burst",
                               "2,[1],1,1,'=cell,", "3,[1],1,,'=cell,", "4,[2],1,1,'=cell,", "5,\"[2,3]\",1,,'=cell,"));
}

TEST_F(Lineages, HearOfBirthsThroughADna) {
    const auto world = meadow::build(meadow::square(8));
    Lineage lineage({std::shared_ptr<void>(), &world->simulation()}, LineageScope::All);
    const auto child = april::adopt(world->createOffspring(world->findActor(1), world->findActor(3)));
    world->killActor(child);
    lineage.write("lineage.csv");
    EXPECT_EQ(scratch::linesOf("lineage.csv").back(), "5,\"[1,3]\",0,0,grazer,killed");
}

TEST_F(Lineages, TakeMemoryThatFollowsThePopulation) {
    const auto simulation = std::make_shared<Simulation>();
    auto& table = simulation->add<Table>("cell", RowOrder::Any);
    for (int i = 0; i < 200; ++i) table.add(simulation->takeIds());
    Lineage lineage(simulation, LineageScope::Ancestors);
    // 100,000 births, each of which replaces someone at random.
    for (int tick = 0; tick < 1000; ++tick) {
        simulation->stepTime();
        for (int i = 0; i < 100; ++i) table.addCopy(simulation->takeIds(), simulation->stream().below(200));
        while (table.count() > 200) table.remove(simulation->stream().below(table.rows()));
        table.commit(simulation->workers());
        lineage.endTick();
        ASSERT_LT(lineage.size(), 9000);
    }
}

}  // namespace orrery
