#include <gmock/gmock.h>

#include <orrery/run/run.h>

#include "scenario/scenarios.h"

namespace orrery {
namespace {

using ::testing::HasSubstr;
using ScenarioGenes = scratch::InScratchFolder;

constexpr const char* kSight = "kinds.grazer.sensors.0.distance={min=0.5, max=8, start=1.5, cost=0.4, name='sight'}";

}  // namespace

TEST_F(ScenarioGenes, AnyNumberOfAComponentCanBeOne) {
    const LoadedModel model = loadScenario(smallMeadow(
        {kSight, "kinds.grazer.sensors.0.angles.1={min=-9, max=9}", "kinds.grazer.sensors.energy.full={min=1, max=500}",
         "kinds.grazer.reflexes.0.when=['energy >= enough', 'age > ripe']",
         "kinds.grazer.reflexes.0.enough={min=200, max=600}", "kinds.grazer.reflexes.0.ripe=9",
         "kinds.grazer.brain.hidden=[{min=1, max=8}, 2]", "kinds.grazer.actuators.move.max_speed={min=0, max=2}",
         "kinds.grazer.actuators.graze.bite={min=0, max=50}", "kinds.grazer.actuators.graze.bite.max=60"}));
    std::vector<std::pair<std::string, float>> genes;
    for (const NamedValue& gene : model.simulation->find<Table>("grazer")->namedValues()) {
        genes.emplace_back(gene.name, gene.max);
    }
    EXPECT_EQ(genes, (decltype(genes){{"sight", 8},
                                      {"angles.1", 9},
                                      {"full", 500},
                                      {"max_speed", 2},
                                      {"bite", 60},
                                      {"enough", 600},
                                      {"hidden.0", 8}}));
    const std::string digest = run(model, {.out = "first"}).digest;
    EXPECT_EQ(run(loadScenario({.file = "first/run.json"}), {.out = "again"}).digest, digest);
}

TEST_F(ScenarioGenes, AreRecordedAndPlottedAsAreTheCausesOfDeath) {
    ModelRequest request = smallMeadow({kSight, "kinds.grazer.age=60", "kinds.grazer.mutation.rate=0.5"});
    request.ticks = 100;
    run(loadScenario(request), {.out = "run"});
    const std::vector<std::string> lines = scratch::linesOf("run/stats.csv");
    const std::vector<std::string> header = scratch::split(lines[0], ',');
    const auto cell = [&](std::size_t line, const std::string& column) {
        return std::stod(scratch::split(lines[line], ',').at(std::ranges::find(header, column) - header.begin()));
    };
    EXPECT_EQ(cell(1, "grazer.sight.mean"), 1.5);
    EXPECT_EQ(cell(1, "grazer.sight.sd"), 0);
    EXPECT_GT(cell(lines.size() - 1, "grazer.sight.sd"), 0.1);
    for (std::size_t line = 1; line < lines.size(); ++line) {
        EXPECT_EQ(cell(line, "grazer.deaths"), cell(line, "grazer.deaths.age") + cell(line, "grazer.deaths.hunger") +
                                                   cell(line, "grazer.deaths.hunted") +
                                                   cell(line, "grazer.deaths.killed"));
    }
    EXPECT_THAT(scratch::contentsOf("run/report.html"),
                AllOf(HasSubstr("grazer deviation"), HasSubstr("Deaths of grazer")));
}

TEST_F(ScenarioGenes, AreRefusedByKey) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"sensors.0.distance={min=2, max=1}", "sensors.0.distance.max: must be at least 2, not 1"},
        {"sensors.0.distance={min=-1, max=1}", "sensors.0.distance.min: must be at least 0"},
        {"sensors.0.distance={min=1}", "sensors.0.distance.max: is missing"},
        {"sensors.0.distance={min=1, max=2, start=3}", "sensors.0.distance.start: must be at most 2"},
        {"sensors.0.distance={min=1, max=2, cots=3}", "distance.cots: unknown key; did you mean 'distance.cost'?"},
        {"sensors.0.distance={min=1, max=2, name='age'}", "give it a `name` of its own"},
        {"sensors.0.distanse={min=1, max=2}", "sensors.0.distanse: unknown key; did you mean 'distance'?"},
        {"sensors.0.cost={min=1, max=2}", "sensors.0.cost: cannot be a gene"},
        {"reflexes.0.when='energy > enough'", "reflexes.0.enough: is missing"},
        {"reflexes.0.when='energy > cost'", "'cost' is taken"}};
    for (const auto& [setting, message] : cases) {
        EXPECT_THAT(refusalOf(smallMeadow({"kinds.grazer." + setting})), HasSubstr(message));
    }
}

TEST_F(ScenarioGenes, AForkMayMoveTheBoundsPastTheStart) {
    const ModelLoader loader = [](const ModelRequest& request) { return loadScenario(request); };
    run(loader(smallMeadow({kSight})), {.out = "first"});
    const RunResult fork = forkRun(
        loader, {.from = "first", .settings = {"kinds.grazer.sensors.0.distance.min=4"}, .ticks = 32}, {.out = "fork"});
    const auto mean = std::ranges::find(fork.statistics, "grazer.sight.mean", &std::pair<std::string, Number>::first);
    EXPECT_GE(std::get<double>(mean->second), 4);
    EXPECT_EQ(run(loader({.file = "fork/run.json"}), {.out = "again"}).digest, fork.digest);
    EXPECT_EQ(resumeRun(loader, {.folder = "fork", .ticks = 34}).ticks, 34);
}

}  // namespace orrery
