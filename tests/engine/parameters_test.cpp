#include <orrery/engine/parameters.h>

#include <gmock/gmock.h>

#include <cmath>

namespace orrery {
namespace {

/// What a small model says about the values it is given.
std::string complaintAbout(Parameters parameters) {
    try {
        parameters.require<std::uint8_t>("legs", "how many");
        parameters.declare("speed", 1.0, {0, 10}, "");
        parameters.declare("angles", std::vector<double>{}, {-180, 180}, "");
        parameters.choose("edges", {"wrap", "wall"}, "");
        parameters.refuseUndeclared();
    } catch (const ParameterError& error) {
        EXPECT_EQ(std::string(error.name()) + ": " + std::string(error.problem()), error.what());
        return error.what();
    }
    return "";
}

}  // namespace

TEST(Parameters, GivenValuesReplaceDefaultsAndAreListed) {
    Parameters parameters{{"sheep", 5}, {"speed", 2}, {"hidden", 8}, {"edges", "wall"}};
    parameters.set("sheep", 1e6);
    EXPECT_TRUE(parameters.has("speed"));
    EXPECT_FALSE(parameters.has("name"));
    EXPECT_EQ(parameters.declare("sheep", 60, {0, 1e9}, "At the start"), 1000000);
    EXPECT_EQ(parameters.declare("speed", 0.5F, ""), 2.0F);
    EXPECT_EQ(parameters.declare("name", "dolly", ""), "dolly");
    EXPECT_TRUE(parameters.declare("shorn", true, ""));
    EXPECT_EQ(parameters.require<std::vector<double>>("hidden", ""), std::vector{8.0});
    EXPECT_EQ(parameters.choose("edges", {"wrap", "wall"}, ""), 1);
    EXPECT_EQ(parameters.declared().size(), 6);
    EXPECT_EQ(toString(parameters.declared()[0].value), "1000000");
    EXPECT_EQ(parameters.declared()[0].description, "At the start");
    EXPECT_THROW(parameters.declare("sheep", 1, ""), std::logic_error);
}

TEST(Parameters, RefusalsNameTheKeyAndTheCause) {
    EXPECT_EQ(complaintAbout({{"legs", 4}}), "");
    EXPECT_EQ(complaintAbout({}), "legs: is missing (how many)");
    EXPECT_EQ(complaintAbout({{"lges", 4}}), "lges: unknown key; did you mean 'legs'?");
    EXPECT_EQ(complaintAbout({{"legs", 2.5}}), "legs: must be a whole number, not 2.5");
    EXPECT_EQ(complaintAbout({{"legs", "4"}}), "legs: must be a whole number, not \"4\"");
    EXPECT_EQ(complaintAbout({{"legs", 256}}), "legs: must be at most 255, not 256");
    EXPECT_EQ(complaintAbout({{"legs", -1}}), "legs: must be at least 0, not -1");
    EXPECT_EQ(complaintAbout({{"legs", 4}, {"speed", std::nan("")}}), "speed: must be a finite number, not nan");
    EXPECT_EQ(complaintAbout({{"legs", 4}, {"angles", std::vector{0.0, 200.0}}}),
              "angles: must be at most 180, not 200");
    EXPECT_EQ(complaintAbout({{"legs", 4}, {"edges", "Walls"}}), "edges: unknown value 'Walls'; did you mean 'wall'?");
    EXPECT_EQ(complaintAbout({{"legs", 4}, {"colour", 1}}),
              "colour: unknown key; the choices are: legs, speed, angles, edges");
}

}  // namespace orrery
