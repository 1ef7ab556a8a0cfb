// A run that is killed, interrupted or out of disk resumes to the result of an unbroken one.

#include <gmock/gmock.h>

#include "cli/shell.h"

namespace orrery {
namespace {

using scratch::contentsOf;
using ::testing::HasSubstr;

class Crash : public InShell {
protected:
    /// In `script`, `$start DIR` begins the run, and `$resume DIR` continues it.
    void expectUnbrokenResult(const std::string& script) {
        ASSERT_EQ(shell("start=\"orrery run $meadow --set world.size=[24,24] --ticks 300 --every 7 --keep-every 10"
                        " --record grazer.energy --quiet --out\"; resume='orrery resume --quiet'\n"
                        "$start whole || exit\n" +
                        script),
                  0)
            << err;
        EXPECT_EQ(digestIn("broken"), digestIn("whole"));
        for (const std::string file : {"/stats.csv", "/record-grazer.csv"}) {
            EXPECT_TRUE(contentsOf("broken" + file) == contentsOf("whole" + file)) << file;
        }
        const std::string messages = err;
        EXPECT_EQ(shell("diff <(cd whole; find | sort) <(cd broken; find | sort)"), 0) << out;
        err = messages;
    }
};

}  // namespace

TEST_F(Crash, KilledAgainAndAgain) {
    // Most of this run's time goes into saving, so that is where most signals land.
    expectUnbrokenResult(R"sh(
        killAt() { until [ -e "$1" ] || ! kill -0 $!; do :; done; kill -9 $!; wait; }
        $start broken & killAt broken/run.json
        for tick in 010 050 090 140 200 260 300; do
            $resume broken & killAt broken/snapshots/000000$tick.snap
        done
        $resume broken)sh");
}

TEST_F(Crash, OutOfDiskInASnapshotAndThenInARecord) {
    expectUnbrokenResult(R"sh(
        trap '' XFSZ
        (ulimit -f 8; $start broken) && exit 9
        (ulimit -f 24; $resume broken) && exit 9
        $resume broken)sh");
    EXPECT_THAT(err, HasSubstr(".snap.part: File too large"));
}

TEST_F(Crash, TerminatedItSavesAndHoldsItsLockUntilThen) {
    ASSERT_EQ(shell(R"sh(
        orrery run $meadow --set world.size=[64,64] --set kinds.hunter.count=0 --ticks 1000000000 --out a &
        until [ -s a/stats.csv ]; do sleep 0.01; done
        orrery resume a; refused=$?
        kill -TERM $!; wait $!; [ $? = 130 ] && [ $refused = 2 ] || exit 9
        end=$((10#$(basename a/snapshots/* .snap) + 25))
        orrery resume a --ticks $end && orrery fork a --out c --seed 2 --ticks $((end + 5)) &&
        orrery run a/run.json --out b)sh"),
              0)
        << err;
    EXPECT_THAT(err, HasSubstr("a is being written by another run"));
    EXPECT_THAT(out, HasSubstr("orrery resume a"));
    EXPECT_EQ(digestIn("a"), digestIn("b"));
    EXPECT_EQ(contentsOf("a/stats.csv"), contentsOf("b/stats.csv"));
    EXPECT_THAT(contentsOf("c/run.json"), HasSubstr("\"seed\": 2"));
}

}  // namespace orrery
