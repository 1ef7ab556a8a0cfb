// What a researcher types or brings: scenarios, settings, sweeps, tables and earlier runs.

#include <algorithm>
#include <regex>

#include <orrery/run/run.h>
#include <orrery/run/timeline.h>
#include <orrery/space/edge_list.h>

#include "fuzz/target.h"
#include "run/csv_reader.h"
#include "run/sweep/conditions.h"
#include "run/sweep/folder.h"
#include "scenario/raster.h"

namespace fuzz {
namespace {

using orrery::InputError;

/// A world that is accepted must run, and keep its energy.
void live(const orrery::ModelRequest& request) {
    orrery::Timeline timeline(load(request));
    for (int tick = 0; tick < 2; ++tick) timeline.advance();
    timeline.simulation().audit();
}

void bringIsland() { std::filesystem::copy(PROJECT_DIR "/examples/experiments", "."); }

Inputs smallScenarios() {
    bringIsland();
    Inputs scenarios;
    for (const char* folder : {"scenarios", "examples"}) {
        for (std::string text : filesBelow(folder, ".toml")) {
            for (const auto& [pattern, small] : {std::pair{R"(size = \[.*\])", "size = [6, 4]"},
                                                 {R"((count|density) = [0-9.]+)", "count = 3"},
                                                 {R"(at = \d+)", "at = 1"},
                                                 {" *#.*", ""}}) {
                text = std::regex_replace(text, std::regex(pattern), small);
            }
            scenarios.push_back(text);
        }
    }
    return scenarios;
}

void readScenario(const std::string& text) {
    write("scenario.toml", text);
    live({.file = "scenario.toml", .threads = 1});
}

Inputs someSettings() {
    return {"kinds.grazer.heredity=false\nworld.edges=wall",
            "kinds.grazer.actuators.graze.bite={ min = 1, max = 20, start = 3, cost = 0.5, name = 'b' }",
            "kinds.\"grazer\".sensors.0.distance=3\nkinds.hunter.brain.hidden=[2, 3]",
            "fields.grass.patches={ cover = 0.3, size = 2 }\nworld.energy=99999",
            "kinds.hunter.restock=3\nkinds.hunter.mutation={ rate = 1, sigma = 9e9 }",
            "schedule=[{ at = 1, seed = 2, set = ['fields.grass.cap=300'] }]"};
}

void readCondition(const std::string& text) {
    std::string quoted;
    for (const char letter : text) quoted += letter == '\'' ? "', '" : std::string(1, letter);
    live(tinyMeadow({"kinds.grazer.reflexes=[{ do = 'divide', when = ['" + quoted + "'] }]"}));
}

void tryConditions(const orrery::SweepRequest& request) {
    const orrery::Conditions conditions(request);
    if (conditions.count() > orrery::SweepRequest::kMaxRuns) return;
    for (const std::uint64_t each : conditions.sample()) {
        require(conditions.values(each).size() == conditions.keys().size(), "a condition has a value for each key");
        static_cast<void>(conditions.designLine(each));
    }
}

void readDesign(const std::string& text) {
    write("design.csv", text);
    tryConditions({.design = "design.csv"});
}

Inputs someTables() {
    return {"x,y,energy,bite\n2.5,2.5,80,4\n", "\xef\xbb\xbfGoats\r\n\r\n\"\";X;\"y\"\r\n1;\"1,5\";+2e0\r\n",
            "id\tage\theading\tgeneration\tlifespan\n1\t2\t90\t3\t7\n", "a.b,c\nTRUE,\"1,234\"\n\"x\"\"\ny\",\n"};
}

void readFounders(const std::string& text) {
    write("goats.csv", text);
    live({.file = "island.toml", .threads = 1});
}

void readRaster(const std::string& text) {
    for (const std::optional<double> scale : {std::optional(100.0), std::optional<double>()}) {
        require(orrery::readRaster(text, "raster", {6, 4}, {0, 4}, scale).size() == 24,
                "a raster has a value for each cell");
    }
}

void readEdges(const std::string& text) {
    write("edges.csv", text);
    const orrery::EdgeList graph = orrery::readEdgeList("edges.csv");
    for (const orrery::Edge& edge : graph.edges) {
        require(std::max(edge.from, edge.to) < graph.nodes, "an edge joins two of the nodes");
    }
}

Inputs aRunJson() {
    const orrery::RunOptions options{
        .out = "run", .record = {"grazer.x"}, .keepEvery = 2, .lineage = orrery::LineageScope::All};
    orrery::run(load(tinyMeadow({"schedule=[{ at = 1, set = ['fields.grass.cap=300'] }]"})), options);
    return {std::regex_replace(contentsOf("run/run.json"), std::regex("\n *"), "")};
}

void readRunJson(const std::string& text) {
    write("run/run.json", text);
    static_cast<void>(orrery::readEarlierRun("run/run.json"));
    live({.file = "run/run.json", .threads = 1});
}

Inputs aSweepsFiles() {
    orrery::sweep(load, {.model = tinyMeadow(), .run = {.out = "sweep"}, .vary = {"kinds.grazer.cost=1"}});
    return {contentsOf("sweep/sweep.json") + '\0' + contentsOf("sweep/run-0001/row.json")};
}

void readSweep(const std::string& text) {
    const Inputs files = split(text, '\0');
    write("sweep/sweep.json", files.front());
    write("sweep/run-0001/row.json", files.back());
    static_cast<void>(orrery::SweepFolder::readFinished("sweep"));
}

}  // namespace

std::vector<Target> scenarioTargets() {
    const auto orRefuse = refusing<InputError>;
    return {
        {"scenario", smallScenarios, orRefuse(readScenario)},
        {"set", someSettings, orRefuse([](const std::string& text) { live(tinyMeadow(split(text, '\n'))); })},
        {"condition", [] { return Inputs{"energy >= 400'age<3", "energy != enough"}; }, orRefuse(readCondition)},
        {"vary", [] { return Inputs{"a.b=1,2\nc=0.1:0.5:0.1", R"("a=b"=[1, 2],{ c = ',' },"\"")"}; },
         orRefuse([](const std::string& text) { tryConditions({.vary = split(text, '\n')}); })},
        {"design", someTables, orRefuse(readDesign)},
        {"founders", [] { return bringIsland(), someTables(); }, orRefuse(readFounders)},
        {"raster",
         [] {
             return Inputs{filesBelow("examples", ".asc").front(),
                           ";a;b;c;d;e;f\n0;1;2;3;4;5;6\n1;NA;2,5;3;4;5;6\n2;1;2;3;4;5;6\n3;1;2;3;4;5;nan\n"};
         },
         orRefuse(readRaster)},
        {"edges", [] { return Inputs{"# a\n1 2 0.5\n3\n", "Title\nsource;target;weight\r\n\"a b\";c;1,5\r\n"}; },
         refusing<std::invalid_argument>(readEdges)},
        {"run_json", aRunJson, orRefuse(readRunJson)},
        {"sweep_json", aSweepsFiles, orRefuse(readSweep)},
    };
}

}  // namespace fuzz
