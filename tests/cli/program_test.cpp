// The `orrery` program, as a shell sees it.

#include <gmock/gmock.h>

#include <algorithm>

#include "cli/shell.h"
#include "engine/sanitizers.h"

namespace orrery {
namespace {

using namespace scratch;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Program : public InShell {
protected:
    static void expectWholeRows(const std::string& file) {
        const std::vector<std::string> lines = linesOf(file);
        ASSERT_GE(lines.size(), 2);
        EXPECT_EQ(contentsOf(file).back(), '\n');
        EXPECT_EQ(std::ranges::count(lines.back(), ','), std::ranges::count(lines.front(), ','));
    }
};

}  // namespace

TEST_F(Program, ChecksAGamesDefinitions) {
    ASSERT_EQ(shell("cp -r '" PROJECT_DIR "/examples/bigworld/smithy' . && orrery check smithy --json | tr -d ' \\n'"),
              0);
    EXPECT_EQ(out, R"({"types":{"Smith":{"properties":2,"base_methods":2,"cell_methods":1,"client_methods":1}}})");
    EXPECT_EQ(shell("sed -i s/UINT16/UINT17/ smithy/entity_defs/Smith.def && orrery check smithy"), 2);
    EXPECT_THAT(err, HasSubstr("Smith.def:11: there is no type 'UINT17'"));
}

#ifdef ORRERY_SCRIPTS
TEST_F(Program, ChecksAGamesScriptsUnlessAskedForJson) {
    ASSERT_EQ(shell("cp -r '" PROJECT_DIR "/tests/script/manual' . && orrery check manual"), 0) << err;
    EXPECT_EQ(shell("echo 'print 1' > manual/scripts/base/old.py && orrery check manual"), 2);
    EXPECT_THAT(err, HasSubstr("manual/scripts/base/old.py:1: Python 2: a print statement"));
    EXPECT_EQ(shell("orrery check manual --json"), 0);
}
#endif

TEST_F(Program, HasAnExampleInEveryHelpAndTheyWorkInTurn) {
    ASSERT_EQ(shell(R"sh(set -e
        example() { orrery $1 --help | sed -n '/^Example:/,$s/^  //p' | grep "^orrery $1"; }
        for command in '' $(orrery --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\).*/\1/p'); do example $command; done
        for command in new check run resume fork export sweep; do $(example $command) >/dev/null; done)sh"),
              0)
        << err;
    EXPECT_THAT(out, HasSubstr("orrery serve "));
    EXPECT_EQ(linesOf("swept/runs.csv").size(), 7);
}

TEST_F(Program, LetsDescendantsCompeteWithTheirAncestors) {
    ASSERT_EQ(shell("cp '" PROJECT_DIR R"(/examples/experiments/'* . && set -e
        small=(--set 'world.size=[48, 48]' --quiet)
        orrery run genes.toml --keep-every 200 --out evolved --lineage "${small[@]}"
        orrery export evolved --at 200 --out early
        orrery export evolved --out late
        orrery run contest.toml --out contest --lineage-all "${small[@]}"
        rm -r early late
        orrery run contest/run.json --out again --quiet
        cmp contest/lineage.csv again/lineage.csv)"),
              0)
        << err;
    EXPECT_EQ(out, "Wrote early/grazer.csv\nWrote late/grazer.csv\n");
    EXPECT_THAT(contentsOf("evolved/run.json"), HasSubstr(R"("lineage": "ancestors")"));
    const std::vector<std::string> lines = linesOf("contest/stats.csv");
    const std::vector<std::string> header = split(lines.front(), ',');
    const auto last = [&](const char* column) {
        return std::stoi(split(lines.back(), ',').at(std::ranges::find(header, column) - header.begin()));
    };
    EXPECT_GT(last("descendant.count"), 2 * last("ancestor.count"));
}

TEST_F(Program, WritesChecksAndRunsAStarter) {
    ASSERT_EQ(shell("orrery new mine && orrery check mine/scenario.toml"), 0) << err;
    EXPECT_THAT(out, ContainsRegex("96 × 96 cells.*grazer +400 founders"));
    EXPECT_EQ(shell("orrery new mine"), 2);
    ASSERT_EQ(shell("orrery check --json --set world.seed=4 mine/scenario.toml"), 0) << err;
    EXPECT_THAT(out, HasSubstr(R"("seed": 4)"));
    ASSERT_EQ(shell("orrery run mine/scenario.toml --ticks 010 && ls runs/starter-*"), 0) << err;
    EXPECT_THAT(out, ContainsRegex("Completed 10 ticks.*report.html\nrun.json\nscenario.toml\nsnapshots\nstats.csv\n"));
    EXPECT_THAT(err, HasSubstr("tick 0 of 10, 400 alive"));
}

TEST_F(Program, RepeatsARunWithItsRecording) {
    ASSERT_EQ(shell("orrery run $meadow --set 'world.size=[32,32]' --ticks 25 --seed 3 --every 4 --quiet --out a "
                    "--record grazer.x,grazer.y && mv a moved && orrery run moved/run.json --quiet --out b"),
              0)
        << err;
    EXPECT_EQ(out + err, "");
    EXPECT_EQ(digestIn("b"), digestIn("moved"));
    EXPECT_THAT(contentsOf("b/record-grazer.csv"), StartsWith("tick,id,x,y\n0,1,"));
    EXPECT_EQ(contentsOf("b/record-grazer.csv"), contentsOf("moved/record-grazer.csv"));
    ASSERT_EQ(shell("sed -i 's/\"bite\": 40/\"bite\": 9/' b/run.json && orrery run b/run.json --quiet"), 0);
    EXPECT_THAT(err, HasSubstr("warning: the earlier run had the digest"));
}

TEST_F(Program, RefusesBadUsageWithStatus2AndWritesNothing) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "Subcommands:"},
        {"rum", "did you mean 'run'?"},
        {"run", "SCENARIO is required"},
        {"run ''", "names no file"},
        {"run $meadow --tick 5", "did you mean '--ticks'?"},
        {"run $meadow --ticks -1", "--ticks: must be a whole number"},
        {"run $meadow --threads 0", "--threads: must be a whole number from 1"},
        {"run $meadow --out script", "not an empty folder"},
        {"run $meadow --record grazer.z", "unknown column"},
        {"run $meadow --set kinds.grazer.cost=-1", "must be at least 0"},
        {"run $meadow --plugin " OUTDATED_PLUGIN, "built for Orrery 0.0.1"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_EQ(shell("orrery " + arguments), 2) << arguments;
        EXPECT_THAT(err, HasSubstr(message));
        EXPECT_EQ(out, "");
    }
    EXPECT_FALSE(std::filesystem::exists("runs"));
    EXPECT_EQ(shell("orrery run --help && orrery --version"), 0);
}

TEST_F(Program, KnowsItsMemoryLimit) {
#if ORRERY_UNDER_ASAN
    GTEST_SKIP() << "AddressSanitizer cannot start under a limit on the address space";
#endif
    EXPECT_EQ(shell("ulimit -v 300000; orrery run $meadow --set 'world.size=[4096,4096]'"), 2);
    EXPECT_THAT(err, HasSubstr("world.size: the world is too big for memory"));
}

TEST_F(Program, ASignalEndsItWithWholeFilesThatRepeat) {
    for (const std::string signal : {"INT", "TERM"}) {
        EXPECT_EQ(shell("signal=" + signal + R"(
            orrery new s
            orrery run s/scenario.toml --ticks 1000000000 --out $signal &
            for i in {1..3000}; do [ -s $signal/stats.csv ] && break; sleep 0.01; done
            kill -$signal $!
            wait $!)"),
                  130);
        EXPECT_THAT(out, HasSubstr("Interrupted at tick"));
        expectWholeRows(signal + "/stats.csv");
        EXPECT_THAT(contentsOf(signal + "/report.html"), ::testing::EndsWith("</html>\n"));
    }
    ASSERT_EQ(shell("orrery run INT/run.json --out again"), 0);
    EXPECT_EQ(digestIn("again"), digestIn("INT"));
}

TEST_F(Program, AFileThatCannotGrowIsAFailureWithWholeRows) {
    EXPECT_EQ(shell("orrery new s; trap '' XFSZ; ulimit -f 8; orrery run s/scenario.toml --every 1 --out out "
                    "--set 'world.size=[16,16]' --set kinds.grazer.count=0"),
              1);
    EXPECT_THAT(err, HasSubstr("cannot write out/stats.csv"));
    expectWholeRows("out/stats.csv");
}

TEST_F(Program, LoadsCodeOnlyWhenAsked) {
    ASSERT_EQ(
        shell("orrery run --plugin " SEASONS_PLUGIN " " PROJECT_DIR "/tests/installed/plugin/seasons.toml --out a"), 0)
        << err;
    EXPECT_EQ(shell("orrery run a/run.json"), 2);
    EXPECT_THAT(err, HasSubstr("needs --plugin"));
    ASSERT_EQ(shell("orrery run a/run.json --plugin a/plugins/1/*.so --out b"), 0) << err;
    EXPECT_EQ(digestIn("b"), digestIn("a"));
}

}  // namespace orrery
