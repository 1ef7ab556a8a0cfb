#include <gmock/gmock.h>

#include <orrery/run/export.h>
#include <orrery/run/run.h>
#include <orrery/space/energy_field.h>

#include "scenario/scenarios.h"

namespace orrery {
namespace {

using scratch::contentsOf;
using scratch::writeFile;
using ::testing::HasSubstr;

constexpr const char* kGenesFile = PROJECT_DIR "/examples/experiments/genes.toml";
constexpr const char* kIslandFile = PROJECT_DIR "/examples/experiments/island.toml";

class DataFiles : public scratch::InScratchFolder {
protected:
    static LoadedModel load(const ModelRequest& request) { return loadScenario(request); }

    static ModelRequest evolving(std::vector<std::string> settings = {}) {
        settings.insert(settings.begin(), {"world.size=[24, 24]", "kinds.grazer.mutation.rate=0.3"});
        return {.file = kGenesFile, .settings = std::move(settings), .ticks = 150};
    }

    /// The caps of a world of 3 by 2 cells, from the south-west; or the refusal.
    static std::string capsFrom(const std::string& raster) {
        writeFile("map", raster);
        const ModelRequest request = smallMeadow({"world.size=[3, 2]", "fields.grass.cap=map"});
        if (const std::string refusal = refusalOf(request); refusal != "accepted") return refusal;
        const LoadedModel model = load(request);
        std::string caps;
        for (Cell cell = 0; cell < 6; ++cell)
            caps += std::to_string(model.simulation->find<EnergyField>("grass")->cap(cell)) + ' ';
        return caps;
    }

    /// One column of an export.
    static std::vector<std::string> columnOf(const std::string& file, const std::string& name) {
        const std::vector<std::string> lines = scratch::linesOf(file);
        const std::vector<std::string> header = scratch::split(lines.at(0), ',');
        std::vector<std::string> cells;
        for (const std::string& line : std::span(lines).subspan(1)) {
            cells.push_back(scratch::split(line, ',').at(std::ranges::find(header, name) - header.begin()));
        }
        return cells;
    }
};

}  // namespace

TEST_F(DataFiles, AnExportLoadsBackExactly) {
    const RunResult evolved =
        run(load(evolving({"kinds.grazer.count=40"})), {.out = "run", .record = {"grazer.sight"}});
    EXPECT_EQ(scratch::linesOf("run/record-grazer.csv")[0], "tick,id,sight");
    EXPECT_THAT(exportRun(load, {.from = "run", .out = "first"}), ::testing::ElementsAre("first/grazer.csv"));
    const LoadedModel loaded = load(evolving({"kinds.grazer.founders=first/grazer.csv"}));
    loaded.simulation->audit();
    exportActors(*loaded.simulation, "second");
    ASSERT_EQ(columnOf("second/grazer.csv", "id").size(), evolved.populations[0].count);
    ASSERT_THAT(columnOf("second/grazer.csv", "generation"), ::testing::Contains("2"));
    for (const std::string& name : scratch::split(scratch::linesOf("first/grazer.csv")[0], ',')) {
        if (name == "id" || name == "birth") continue;
        EXPECT_EQ(columnOf("second/grazer.csv", name), columnOf("first/grazer.csv", name)) << name;
    }
    EXPECT_THROW(exportActors(*loaded.simulation, "second"), InputError);
    EXPECT_THROW(exportRun(load, {.from = "run", .out = "third", .at = 7}), InputError);
}

TEST_F(DataFiles, FoundersExportedAtTheStartGiveTheSameHistory) {
    const LoadedModel original = load(evolving({"kinds.grazer.count=40"}));
    exportActors(*original.simulation, "out");
    EXPECT_EQ(finalDigest(load(evolving({"kinds.grazer.founders=out/grazer.csv"}))), finalDigest(original));
}

TEST_F(DataFiles, GenomesAreDealtEvenlyToFreshFounders) {
    writeFile("genomes.csv", "Sight;Age;Notes\n2;50;the best\n3,5;50\n4;50\n");
    exportActors(*load(evolving({"kinds.grazer.genomes=genomes.csv", "kinds.grazer.count=10"})).simulation, "out");
    for (const char* sight : {"2", "3.5", "4"}) {
        EXPECT_THAT(std::ranges::count(columnOf("out/grazer.csv", "sight"), sight), ::testing::AnyOf(3, 4));
    }
    EXPECT_THAT(columnOf("out/grazer.csv", "age"), ::testing::Each("0"));
}

TEST_F(DataFiles, FoundersThatMakeNoSenseAreRefusedByLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x,y\n1,2\n24,2\n", "f.csv:3: x: must be at least 0 and below 24, not 24"},
        {"sight\n9\n", "f.csv:2: sight: must be from 0.5 to 8, not 9"},
        {"x,enrgy\n1,2\n", "did you mean 'energy'?"},
        {"x,energy\n1,2.5\n", "energy: must be a whole number from 0, not '2.5'"},
        {"x,y\n1,2\n3,\n", "f.csv:3: y: must be a number, not empty"},
        {"heading\nnan\n", "heading: must be finite"},
        {"genes.0,genes.1\n1,2\n", "has 2 of the kind's 38 numbered genes"},
        {"energy\n1e15\n", "the world cannot pay"},
        {"energy\n219000\n", "it is 120 short"}};
    for (const auto& [text, message] : cases) {
        writeFile("f.csv", text);
        EXPECT_THAT(refusalOf(evolving({"kinds.grazer.founders=f.csv"})), HasSubstr(message));
    }
    EXPECT_THAT(refusalOf(evolving({"kinds.grazer.genomes=f.csv"})), HasSubstr("has no column of genes"));
    EXPECT_THAT(refusalOf(evolving({"kinds.grazer.founders=f.csv", "kinds.grazer.count=3"})),
                HasSubstr("cannot stand"));
    EXPECT_THAT(refusalOf(evolving({"kinds.grazer.founders=lost.csv"})),
                HasSubstr("founders: there is no file lost.csv"));
}

TEST_F(DataFiles, TheFirstRowOfARasterIsNorth) {
    const char* fromArcGis =
        "\xEF\xBB\xBFNCOLS\t3\r\nNROWS  2\r\nCELLSIZE 0,5\r\nNODATA_VALUE -3.4028234663852886e+38\r\n 7 "
        "-3.4028235e+38\r\n9,0 4 5 6";
    for (const char* raster :
         {"7,0,9\n4,5,6\n", "Rain in May\r\n\r\n7;NA;9,0\r\n4;5;6", "7.0e+00 0.0e+00 9.0e+00\n4 5  6\n",
          ",0,1,2\n0,7,0,9\n1,4,5,6\n", "\"V1\",\"V2\",\"V3\"\n7,0,9\n4,5,6\n", "a\t7\t0\t9\nb\t4\t5\t6\n",
          "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n7 -9999 9\n4 5 6\n", fromArcGis}) {
        EXPECT_EQ(capsFrom(raster), "4 5 6 7 0 9 ") << raster;
    }
}

TEST_F(DataFiles, LabelsDoNotStandInForAMissingRowOrColumn) {
    const auto verdictOn = [](const char* raster) {
        writeFile("map", raster);
        return refusalOf(
            smallMeadow({"world.size=[4, 4]", "fields.grass.start=map", "kinds.grazer.mutation.rate=.05"}));
    };
    EXPECT_THAT(verdictOn("0,1,2,3\n9,9,9,9\n9,9,9,9\n9,9,9,9\n"), HasSubstr("the first row counts up"));
    EXPECT_THAT(verdictOn(",0,1,2\n0,9,9,9\n1,9,9,9\n2,9,9,9\n3,9,9,9\n"), HasSubstr("map:1: "));
    EXPECT_THAT(verdictOn("1,9,9,9\n2,9,9,9\n3,9,9,9\n4,9,9,9\n"), HasSubstr("the first column counts up"));
    EXPECT_EQ(verdictOn("0.0,1,2,3\n9,9,9,9\n9,9,9,9\n9,9,9,9\n"), "accepted");
    EXPECT_EQ(verdictOn("0,1,2,3\n1,2,3,4\n2,3,4,5\n3,4,5,6\n"), "accepted");
}

TEST_F(DataFiles, RastersThatMakeNoSenseAreRefusedByLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"7,8,9\n4,5,6\n4,5,6\n", "has 3 columns and 3 rows, but world.size is [3, 2]"},
        {"7,8,9\n4,5\n", "map:2: has 2 cells, not 3"},
        {"7,8,9\n4,-5,6\n", "map:2: column 2: a cell holds 0 to"},
        {"7,,9\n4,5,6\n", "map:1: column 2: is empty; write 0 or NA"},
        {"II*", "is a TIFF"},
        {"7,8.5,9\n4,5,6\n", "give a `scale`"},
        {"7,x,9\n4,5,6\n", "map:1: column 2: must be a number, not 'x'"},
        {"ncols 2\nnrows 3\n1 2 3 4 5 6", "has 2 columns and 3 rows"},
        {"ncols 3\nnrows 2\n1 2 3 4 5", "ends after 5 of 6 values"},
        {"ncols 3\nnrows 2\n1 2 3 4 5 6\n7", "map:4: there are more values"}};
    for (const auto& [raster, message] : cases) EXPECT_THAT(capsFrom(raster), HasSubstr(message));
    writeFile("map", "7,8,9\n4,50,6\n");
    EXPECT_THAT(refusalOf(smallMeadow({"world.size=[3, 2]", "fields.grass.start=map"})), HasSubstr("at x = 1, y = 0"));
}

TEST_F(DataFiles, AFieldGrowsAsItsMapsSay) {
    writeFile("growth.csv", "0,0,0,0,0,0\n0,0,9,0,0,0\n0,0,3,0,0,0\n5,0,0,0,0,0\n");
    const LoadedModel model =
        load({.file = kIslandFile, .settings = {"fields.grass.growth=growth.csv", "kinds.goat.count=0"}});
    model.simulation->advance();
    model.simulation->audit();
    const EnergyField& grass = *model.simulation->find<EnergyField>("grass");
    EXPECT_EQ(grass.amount(0), 0);
    EXPECT_EQ(grass.amount(8), 53);
    EXPECT_EQ(grass.amount(10), 35);
    EXPECT_EQ(grass.amount(14), 59);
}

TEST_F(DataFiles, ARunsFolderCanBeMovedAndThenRepeatedResumedAndForked) {
    std::filesystem::copy(PROJECT_DIR "/examples/experiments", "source");
    writeFile("start.csv", "0,1,1,1,0,0\n1,1,1,1,1,0\n1,1,1,1,1,1\n0,0,1,1,1,0\n");
    for (const char* file : {"source/dry.csv", "wet.csv"}) std::filesystem::copy("start.csv", file);
    writeFile("source/island.toml",
              contentsOf(kIslandFile) + "[[schedule]]\nat = 20\nset = { fields.grass.growth = 'dry.csv' }\n");
    const std::string start = "fields.grass.start=" + std::filesystem::absolute("start.csv").string();
    const std::string digest = run(load({.file = "source/island.toml", .settings = {start}, .ticks = 40}), {}).digest;
    run(load({.file = "source/island.toml", .settings = {start}, .ticks = 10}), {.out = "half"});
    std::filesystem::remove_all("source");
    std::filesystem::remove("start.csv");
    std::filesystem::rename("half", "moved");

    EXPECT_EQ(run(load({.file = "moved/run.json", .ticks = 40}), {}).digest, digest);
    EXPECT_EQ(resumeRun(load, {.folder = "moved", .ticks = 40}).digest, digest);
    const ForkRequest wet{.from = "moved", .settings = {"fields.grass.cap=wet.csv"}, .ticks = 50};
    const std::string forked = forkRun(load, wet, {.out = "fork"}).digest;
    std::filesystem::remove_all("moved");
    std::filesystem::remove("wet.csv");
    EXPECT_EQ(run(load({.file = "fork/run.json"}), {}).digest, forked);

    writeFile("wet.csv", "other");
    EXPECT_THAT(refusalOf({.file = "fork/run.json", .settings = {"fields.grass.cap=wet.csv"}}),
                HasSubstr("another file"));
}

TEST_F(DataFiles, AForkKeepsGenesWithinNewBounds) {
    run(load(evolving({"kinds.grazer.count=40"})), {.out = "run"});
    const std::string key = "kinds.grazer.sensors.0.distance";
    forkRun(load, {.from = "run", .settings = {key + "={min=6, max=6, name='sight'}"}, .ticks = 151}, {.out = "fork"});
    exportRun(load, {.from = "fork", .out = "out"});
    EXPECT_THAT(columnOf("out/grazer.csv", "sight"), AllOf(Not(::testing::IsEmpty()), ::testing::Each("6")));
}

}  // namespace orrery
