#include <gmock/gmock.h>

#include "scenario/scenarios.h"

namespace orrery {
namespace {

using Refusal = scratch::InScratchFolder;

struct Slip {
    std::string right;  ///< Its first place in the meadow's file is replaced.
    std::string wrong;
    std::string message;
};

}  // namespace

TEST_F(Refusal, NamesTheFileLineAndKey) {
    const std::vector<Slip> slips{
        {"[world]", "[wrold]", "4: wrold: unknown key; did you mean 'world'?"},
        {"seed = 1", "Seed = 1", "6: world.Seed: unknown key; did you mean 'seed'?"},
        {"seed = 1", "seed = -1", "6: world.seed: must be at least 0, not -1"},
        {"seed = 1", "seed = 2020-01-01", "6: world.seed: cannot be a date"},
        {"seed = 1", "seed = = 1", "6: Error while parsing"},
        {"ticks = 3000", "ticks = \"many\"", "7: world.ticks: must be a whole number, not \"many\""},
        {"[256, 256]", "[256, 0]", "8: world.size: must be at least 1, not 0"},
        {"[256, 256]", "[256]", "8: world.size: must be [width, height]"},
        {"[256, 256]", "[65536, 65536]", "8: world.size: is too big"},
        {"\"wrap\"", "\"warp\"", "9: world.edges: unknown value 'warp'; did you mean 'wrap'?"},
        {"energy_per_cell", "energi", "10: world.energi: unknown key; did you mean 'energy'?"},
        {"energy_per_cell = 400", "energy_per_cell = 1e18", "10: world.energy_per_cell: must be at most"},
        {"energy_per_cell = 400", "energy = 1000000000000000001", "10: world.energy: must be at most 1e+18"},
        {"energy_per_cell = 400", "energy_per_cell = 1", "13: fields.grass.start: the world cannot pay"},
        {"energy_per_cell = 400", "energy_per_cell = 25", "18: kinds.grazer.density: the world cannot pay for 4,096"},
        {"start = 20", "start = 50", "13: fields.grass.start: must be at most the cap"},
        {"cap = 40", "max = 40", "15: fields.grass.max: unknown key; 'cap' is missing"},
        {"bite = 40", "mouthful = 40", "34: kinds.grazer.actuators.1.mouthful: unknown key; 'bite' is missing"},
        {"cost = 6", "upkeep = 6", "20: kinds.grazer.upkeep: unknown key; 'cost' is missing"},
        {"cap = 40", "", "12: fields.grass.cap: is missing"},
        {"cap = 40", "cap = 40\npatches = { cover = 0 }", "16: fields.grass.patches.cover: must be at least"},
        {"[kinds.grazer]", "[kinds.grass]", "17: kinds.grass: a field has this name"},
        {"density = 0.0625", "densty = 0.0625", "18: kinds.grazer.densty: unknown key; did you mean 'density'?"},
        {"density = 0.0625", "density = nan", "18: kinds.grazer.density: must be a finite number, not nan"},
        {"density = 0.0625", "density = 1\ncount = 1", "19: kinds.grazer.count: give either this or 'density'"},
        {"density = 0.0625", "cuont = 1", "18: kinds.grazer.cuont: unknown key; did you mean 'count'?"},
        {"density = 0.0625", "", "17: kinds.grazer: needs 'density' or 'count'"},
        {"age = 400", "age = { a = 1 }", "21: kinds.grazer.age: cannot be a table"},
        {"{ rate = 0.05, sigma = 0.2 }", "0.05", "23: kinds.grazer.mutation: must be a table, not 0.05"},
        {"sensors =", "sensor =", "24: kinds.grazer.sensor: unknown key; did you mean 'sensors'?"},
        {"of = \"grass\"", "of = \"gras\"",
         "25: kinds.grazer.sensors.0.of: unknown field 'gras'; did you mean 'grass'?"},
        {"of = \"hunter\"", "of = \"wolf\"", "26: kinds.grazer.sensors.1.of: unknown kind 'wolf'; the choices are"},
        {"\"presence\"", "\"presense\"", "26: kinds.grazer.sensors.1.type: unknown sensor 'presense'"},
        {"energy >= 400", "energy => 400", "30: kinds.grazer.reflexes.0.when: 'energy => 400' is not like"},
        {"energy >= 400", "enrgy >= 400", "30: kinds.grazer.reflexes.0.when: unknown quantity 'enrgy'; did you mean"},
        {"do = \"divide\"", "do = \"mate\"", "30: kinds.grazer.reflexes.0.do: unknown actuator 'mate'"},
        {"[8]", "[8.5]", "31: kinds.grazer.brain.hidden: must be whole numbers"},
        {"[8]", "[4000, 4000]", "17: kinds.grazer: grazer.brains.0: a kind has at most 1048576 genes"},
        {"max_speed = 1", "max_speed = inf", "33: kinds.grazer.actuators.0.max_speed: must be a finite number"},
        {"bite = 40", "bite = -40", "34: kinds.grazer.actuators.1.bite: must be at least 0"},
    };
    for (const auto& [right, wrong, message] : slips) {
        std::string text = scratch::contentsOf(kMeadowFile);
        scratch::writeFile("s.toml", text.replace(text.find(right), right.size(), wrong));
        EXPECT_THAT(refusalOf({.file = "s.toml"}), ::testing::StartsWith("s.toml:" + message));
    }
}

TEST_F(Refusal, NamesTheSetting) {
    const std::vector<std::pair<std::string, std::string>> slips{
        {"kinds.grazer.sensors.field.distance=1", "is ambiguous; use kinds.grazer.sensors.0 or kinds.grazer.sensors.2"},
        {"kinds.grazer.sensors.9.distance=1", "--set: kinds.grazer.sensors.9: no such entry: the list has 4"},
        {"kinds.grazer.age={min=1, max=5}", "kinds.grazer.age: cannot be a gene"},
        {"kinds.grazr.cost=1", "--set: kinds.grazr: unknown key; did you mean 'grazer'?"},
        {"kinds.grazer.cots=1", "--set: kinds.grazer.cots: unknown key; did you mean 'cost'?"},
        {"kinds.grazer.cost.a=1", "--set: kinds.grazer.cost: is 6, which has no 'a'"},
        {"kinds.grazer.sensors=1", "must be a list"},
        {"world.size=[1,", "--set world.size=[1,"},
        {"=1", "--set =1"},
        {"world.name=\xff", "UTF-8"},
    };
    for (const auto& [setting, message] : slips)
        EXPECT_THAT(refusalOf(smallMeadow({setting})), ::testing::HasSubstr(message));
}

TEST_F(Refusal, AWorldTooBigForMemory) {
    EXPECT_THAT(
        refusalOf(smallMeadow({"world.energy=1e17", "kinds.grazer.count=2e9", "kinds.grazer.brain.hidden=[4000]"})),
        ::testing::HasSubstr("kinds.grazer.count: the world is too big for memory"));
}

TEST_F(Refusal, FilesPastTheLimits) {
    std::string manyKeys;
    std::string manyDots = "a";
    for (int i = 0; i < 2000; ++i) {
        manyKeys += "k" + std::to_string(i) + " = 1\n";
        manyDots += ".a";
    }
    for (const std::string& text : {manyKeys, manyDots + " = 1", std::string(20000, 'a'), std::string(2 << 20, '\n')}) {
        scratch::writeFile("s.toml", text);
        EXPECT_THAT(refusalOf({.file = "s.toml"}), ::testing::ContainsRegex("^s.toml.*(may hold|may have|limit)"));
    }
    EXPECT_EQ(refusalOf({.file = "none.toml"}), "none.toml: No such file or directory");
    EXPECT_EQ(refusalOf({.file = "."}), ".: is a folder; name a file, such as ./scenario.toml");
}

}  // namespace orrery
