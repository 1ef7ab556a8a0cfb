#include <gmock/gmock.h>

#include <april/aprillibrary.h>
#include <april/plugins/aprilplugininterf.h>

#include "scenario/scenarios.h"

namespace orrery {
namespace {

using april::AprilLibrary;

constexpr const char* kSeasonsFile = PROJECT_DIR "/tests/installed/plugin/seasons.toml";

class Plugins : public scratch::InScratchFolder {
protected:
    Plugins() { initAprilLibrary(); }
    ~Plugins() override { endAprilLibrary(); }

    static std::string whyNotLoaded(const std::string& file) {
        std::string error;
        EXPECT_EQ(AprilLibrary::loadPlugIn(file, &error), nullptr);
        return error;
    }
};

}  // namespace

TEST_F(Plugins, AreKnownByTheirAbsolutePath) {
    std::filesystem::create_symlink(SEASONS_PLUGIN, "link.so");
    AprilPluginInterf* plugin = AprilLibrary::loadPlugIn("link.so");
    ASSERT_NE(plugin, nullptr);
    EXPECT_EQ(plugin->name(), "seasons");
    EXPECT_EQ(AprilLibrary::loadPlugIn(SEASONS_PLUGIN), plugin);
    EXPECT_EQ(AprilLibrary::pluginsCount(), 1);
    EXPECT_EQ(AprilLibrary::findPlugIn(SEASONS_PLUGIN), plugin);
    EXPECT_EQ(AprilLibrary::findPlugIn("link.so"), nullptr);
    EXPECT_EQ(AprilLibrary::findPlugInRel("link.so"), plugin);
    EXPECT_TRUE(AprilLibrary::unloadPlugIn("link.so"));
    EXPECT_FALSE(AprilLibrary::unloadPlugIn(plugin));
    EXPECT_EQ(AprilLibrary::catalogue().find(april::Role::Sensor, "calendar"), nullptr);
}

TEST_F(Plugins, AreRefusedWithTheReason) {
    using ::testing::HasSubstr;
    EXPECT_THAT(whyNotLoaded("none.so"), HasSubstr("no such file"));
    EXPECT_THAT(whyNotLoaded(kSeasonsFile), HasSubstr("not a library"));
    EXPECT_THAT(whyNotLoaded(ENGINE_LIBRARY), HasSubstr("not a plugin"));
    EXPECT_THAT(whyNotLoaded(OUTDATED_PLUGIN), HasSubstr("built for Orrery 0.0.1"));
    EXPECT_THAT(whyNotLoaded(REFUSING_PLUGIN), HasSubstr("refused"));
    EXPECT_EQ(AprilLibrary::pluginsCount(), 0);

    AprilLibrary::loadPlugIn(SEASONS_PLUGIN);
    std::filesystem::copy_file(SEASONS_PLUGIN, "copy.so");
    EXPECT_THAT(whyNotLoaded("copy.so"), HasSubstr("already is a component type 'calendar'"));
    EXPECT_EQ(AprilLibrary::pluginsCount(), 1);
    endAprilLibrary();
    EXPECT_THAT(whyNotLoaded(SEASONS_PLUGIN), HasSubstr("closed"));
}

TEST_F(Plugins, TheirComponentsRunAndOutliveTheLibrary) {
    EXPECT_THAT(refusalOf({.file = kSeasonsFile}), ::testing::HasSubstr("needs --plugin"));
    AprilLibrary::loadPlugIn(SEASONS_PLUGIN);
    const LoadedModel model = loadScenario({.file = kSeasonsFile}, AprilLibrary::catalogue());
    endAprilLibrary();
    EXPECT_EQ(AprilLibrary::pluginsCount(), 0);

    const Column<float> x = model.simulation->find<Table>("bear")->column<float>("x");
    for (Tick tick = 1; tick < 50; ++tick) {
        const float before = x[0];
        model.simulation->advance();
        EXPECT_EQ(x[0] != before, tick % 40 < 20) << tick;
    }
}

}  // namespace orrery
