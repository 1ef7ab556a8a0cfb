#include <gmock/gmock.h>

#include "scenario/scenarios.h"

namespace orrery {
namespace {

std::string valueAfter(std::vector<std::string> settings, const std::string& key) {
    const LoadedModel model = loadScenario(smallMeadow(std::move(settings)));
    const auto found = std::ranges::find(model.parameters, key, &Parameter::name);
    return found == model.parameters.end() ? "absent" : toString(found->value);
}

}  // namespace

TEST(Settings, ReachAComponentByTypeNameOrIndex) {
    EXPECT_EQ(valueAfter({"kinds.grazer.actuators.graze.bite=7"}, "kinds.grazer.actuators.1.bite"), "7");
    EXPECT_EQ(valueAfter({"kinds.grazer.sensors.0.distance=2.5"}, "kinds.grazer.sensors.0.distance"), "2.5");
    EXPECT_EQ(valueAfter({"kinds.grazer.sensors.2.name=foot", "kinds.grazer.sensors.foot.cost=3"},
                         "kinds.grazer.sensors.2.cost"),
              "3");
    EXPECT_EQ(valueAfter({"world.size.1=40"}, "world.size"), "[32, 40]");
}

TEST(Settings, TakeAnyTomlValueAndBareWords) {
    EXPECT_EQ(valueAfter({"world.edges=wall"}, "world.edges"), R"("wall")");
    EXPECT_EQ(valueAfter({R"(kinds."grazer".heredity = false)"}, "kinds.grazer.heredity"), "false");
    EXPECT_EQ(valueAfter({"fields.grass.patches={cover=0.25}"}, "fields.grass.patches.size"), "16");
    EXPECT_EQ(valueAfter({"fields.grass.patches.size=4"}, "fields.grass.patches.size"), "4");
    EXPECT_EQ(valueAfter({"kinds.grazer.reflexes.0.when=age>5"}, "kinds.grazer.reflexes.0.when"), R"(["age>5"])");
}

TEST(Settings, ReplaceTheFilesOtherWayOfSayingIt) {
    EXPECT_EQ(valueAfter({"kinds.grazer.count=5"}, "kinds.grazer.density"), "absent");
    EXPECT_EQ(loadScenario(smallMeadow({"kinds.grazer.count=5"})).simulation->find<Table>("grazer")->count(), 5);
}

TEST(Settings, AddKindsFieldsAndLayersInOrder) {
    const LoadedModel model = loadScenario(smallMeadow(
        {"fields.algae={cap=5, growth=1}", "kinds.grazer.brain.hidden=[5, 12]",
         "kinds.ant={count=3, energy=9, cost=0, age=99, actuators=[{type='graze', on='algae', bite=1, cost=1}]}"}));
    std::vector<std::string> kinds;
    for (const Table* table : model.simulation->all<Table>()) kinds.push_back(table->name());
    EXPECT_THAT(kinds, ::testing::ElementsAre("grazer", "hunter", "ant"));
    finalDigest(model);
    EXPECT_EQ(model.simulation->find<Table>("ant")->count(), 3);
}

TEST(Settings, ATableChangesOnlyWhatItNamesUnlessItHasATypeOrIsEmpty) {
    const std::string size = "fields.grass.patches.size";
    EXPECT_EQ(valueAfter({size + "=4", "fields.grass.patches={cover=0.25}"}, size), "4");
    EXPECT_EQ(valueAfter({size + "=4", "fields={grass={patches={cover=0.25}}}"}, size), "4");
    EXPECT_EQ(valueAfter({size + "=4", "fields.grass.patches={}", "fields.grass.patches.cover=1"}, size), "16");
    EXPECT_EQ(valueAfter({"kinds.grazer.brain={}"}, "kinds.grazer.brain.type"), "absent");
    EXPECT_EQ(valueAfter({"kinds.grazer={count=5}"}, "kinds.grazer.count"), "5");
    EXPECT_EQ(valueAfter({"kinds.grazer.sensors.0={type='energy', full=9}"}, "kinds.grazer.sensors.0.distance"),
              "absent");
}

TEST(Settings, ReachNamesWithDotsAndSpacesWithOrWithoutQuotes) {
    const std::string kind = R"(kinds."E. coli ß")";
    for (const std::string& key : {kind, std::string("kinds.E. coli ß")}) {
        EXPECT_EQ(valueAfter({kind + "={count=3, energy=9, cost=0, age=99}", key + ".count=4"}, kind + ".count"), "4");
    }
    EXPECT_EQ(valueAfter({"kinds.grazer.sensors.2.name=v1.2", "kinds.grazer.sensors.v1.2.cost=3"},
                         "kinds.grazer.sensors.2.cost"),
              "3");
}

TEST(Settings, ANumberWhereTextBelongsGetsAHint) {
    EXPECT_THAT(refusalOf(smallMeadow({"world.name=2024"})),
                ::testing::EndsWith(R"(in quotes: --set 'world.name="2024"')"));
}

}  // namespace orrery
