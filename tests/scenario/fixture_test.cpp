#include <orrery/run/run.h>

#include <gmock/gmock.h>

#include "scenario/scenarios.h"

namespace orrery {

using OldFormats = scratch::InScratchFolder;

// Never write a fixture again: a later format adds a folder of its own.
TEST_F(OldFormats, ARunOfVersion1Resumes) {
    std::filesystem::copy(PROJECT_DIR "/tests/fixtures/format-1", "old", std::filesystem::copy_options::recursive);
    const ModelLoader loader = [](const ModelRequest& request) { return loadScenario(request); };
    const std::string savedDigest = readEarlierRun("old/run.json")->digest;
    EXPECT_EQ(resumeRun(loader, {.folder = "old"}).digest, savedDigest);
    const RunResult further = resumeRun(loader, {.folder = "old", .ticks = 40});
    EXPECT_EQ(further.ticks, 40);
    EXPECT_GT(further.populations.at(0).count, 0);
}

}  // namespace orrery
