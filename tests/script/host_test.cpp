// What the program that hosts a game calls.

#include <csignal>

#include "script/driver.h"

namespace orrery::script {
namespace {

using scratch::writeFile;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

TEST_F(ScriptTest, ThePromptTakesStatementsOfSeveralLines) {
    copyGame("bigworld");
    start();
    EXPECT_EQ(say("6 * 7"), "42\n");
    EXPECT_EQ(say("print(_ + 1, 'é'); import sys; print('aside', file=sys.stderr)"), "43 é\naside\n");
    EXPECT_TRUE(scripts->evaluate(0, "def twice(x):").wantsMore);
    EXPECT_EQ(scripts->evaluate(1, "'twice' in dir()").output, "False\n");
    EXPECT_TRUE(scripts->evaluate(0, "    return 2 * x\r\n").wantsMore);
    EXPECT_FALSE(scripts->evaluate(0, "").wantsMore);
    EXPECT_EQ(say("a = twice(4)\na"), "8\n");
    EXPECT_EQ(say("BigWorld.component"), "'base'\n");
    EXPECT_EQ(scripts->evaluate(0, "import Hero; Hero, BigWorld.component", bw::Side::Cell).output,
              "(<module 'cell.Hero' from '" + std::filesystem::absolute("game/scripts/cell/Hero.py").string() +
                  "'>, 'cell')\n");
    scripts->endSession(0);
    EXPECT_THAT(say("a"), EndsWith("NameError: name 'a' is not defined\n"));
}

TEST_F(ScriptTest, NothingTypedAtThePromptHarmsTheServer) {
    copyGame("bigworld");
    scriptSeconds = 0.15;
    start();
    EXPECT_THAT(say("1 +* 2"), AllOf(StartsWith("  File \"<prompt>\""), HasSubstr("SyntaxError")));
    EXPECT_THAT(say("raise SystemExit(3)"), EndsWith("SystemExit: 3\n"));
    EXPECT_THAT(say("exit()"), StartsWith("The game goes on."));
    EXPECT_THAT(say("input()"), HasSubstr("EOFError"));
    EXPECT_THAT(say("print('\\ud800', '\xff')"), StartsWith("\\ud800 "));
    EXPECT_THAT(say("while True: print('so far')\n\n"),
                AllOf(StartsWith("so far\n"), HasSubstr("did not return within 0.15 s")));
    EXPECT_THAT(say("print('x' * 10**7)"), EndsWith("x\n(the rest is left out)\n"));
    EXPECT_EQ(say("1 + 1"), "2\n");
    EXPECT_EQ(server->counts().exceptions, 0);
}

TEST_F(ScriptTest, ScriptsMeetEntitiesThatAreWrittenInCpp) {
    copyGame("bigworld");
    start();
    server->bind<bw::CellEntity>("Rock");
    server->bind<bw::Proxy>("Hero");
    scripts->reload();
    EXPECT_EQ(say("hero = BigWorld.createBaseLocally('Hero'); hero == BigWorld.entities[hero.id], hero"),
              "(True, <base mailbox of Hero 1>)\n");
    const auto onCell = [&](const char* line) { return scripts->evaluate(0, line, bw::Side::Cell).output; };
    EXPECT_EQ(
        onCell("rock = BigWorld.createEntity('Rock', 1, (1, 2, 3), (0, 0, 0), {'mass': 5}); rock.mass, rock.position"),
        "(5, Vector3(1, 2, 3))\n");
    EXPECT_THAT(onCell("rock.mass = 6"), HasSubstr("<Rock 2> is read-only"));
}

TEST_F(ScriptTest, ThePersonalityHearsOfTheEndAndCtrlCStaysTheProgramsOwn) {
    copyGame("bigworld");
    std::signal(SIGINT, SIG_DFL);
    start();
    EXPECT_EQ(std::signal(SIGINT, SIG_DFL), SIG_DFL);
    EXPECT_THROW(Scripts(*server, "game"), ScriptError);
    scripts->stop();
    EXPECT_EQ(say("import harness; harness.heard[-2:]"), "[('base', 0, 'onFini'), ('cell', 0, 'onFini')]\n");
}

TEST_F(ScriptTest, AGameThatCannotLoadSaysWhy) {
    copyGame("bigworld");
    const auto refusal = [&](const std::string& file, const std::string& text) {
        const std::string before = scratch::contentsOf(file);
        writeFile(file, text);
        std::string message;
        try {
            start();
        } catch (const ScriptError& error) {
            message = error.what();
        }
        writeFile(file, before);
        return message;
    };
    const std::string rock = "game/scripts/cell/Rock.py";
    EXPECT_THAT(refusal(rock, "\nprint 'old'\n"), AllOf(HasSubstr("cell/Rock.py\", line 2"), HasSubstr("SyntaxError")));
    EXPECT_THAT(refusal(rock, "class Rock: pass\n"),
                HasSubstr("must define a class Rock, derived from BigWorld.Entity"));
    EXPECT_THAT(refusal(rock, "import BigWorld\nclass Rock(BigWorld.Entity):\n def mass(self): pass\n"),
                HasSubstr("a method 'mass', which is a declared property"));
    EXPECT_THAT(refusal(rock, "import BigWorld\nclass Rock(BigWorld.Entity):\n def onTimer(self, id): pass\n"),
                HasSubstr("Rock.py:3: 'onTimer' must take (self, id, userArg)"));
    EXPECT_THAT(refusal("game/scripts/base/Hero.py", "import BigWorld\nclass Hero(BigWorld.Base): pass\n"),
                HasSubstr("Hero is the account type"));
    EXPECT_THAT(refusal("game/server/bw.xml", "<root><personality>Nobody</personality></root>"), HasSubstr("'Nobody'"));
    std::filesystem::remove(rock);
    EXPECT_THAT(refusal("game/scripts/cell/rock.py", "class Rock: pass\n"), HasSubstr("must be called Rock.py"));
}

TEST_F(ScriptTest, SettingsAreReadInBothDialects) {
    const GameSettings big = GameSettings::read(std::string(kFolder) + "/bigworld/scripts/");
    EXPECT_EQ(big.personality, "Temper");
    EXPECT_EQ(big.accountType, "Hero");
    EXPECT_EQ(big.scriptSeconds, 20);
    EXPECT_EQ(big.server.saveSeconds, 0);
    EXPECT_EQ(big.server.aoiRadius, 50);
    EXPECT_EQ(big.server.maxAoiRadius, 200);
    const GameSettings kbe = GameSettings::read(std::string(kFolder) + "/kbengine");
    EXPECT_EQ(kbe.accountType, "Hero");
    EXPECT_EQ(kbe.server.ticksPerSecond, 5);
    EXPECT_EQ(kbe.server.saveSeconds, 300);
    EXPECT_EQ(kbe.server.aoiRadius, 30);
    EXPECT_EQ(GameSettings::read(std::string(kFolder) + "/manual").accountType, "Account");

    copyGame("bigworld");
    writeFile("game/server/bw.xml", "<root>\r\n<gameUpdateHertz> 0 </gameUpdateHertz></root>");
    EXPECT_THAT([] { return GameSettings::read("game"); }, ThrowsMessage<bw::DefinitionError>(HasSubstr("bw.xml:2")));
}

TEST_F(ScriptTest, TheCheckComparesClassesWithTheirDefinitions) {
    EXPECT_THAT(checkScripts(std::string(kFolder) + "/kbengine"), ::testing::Each(HasSubstr("not supported")));
    std::filesystem::copy(PROJECT_DIR "/examples/game/scripts", "scripts", std::filesystem::copy_options::recursive);
    writeFile("game.toml", "[game]\naccount_type = 'Player'\n");
    writeFile("scripts/cell/deeds.py", "class Deeds:\n def gather(self, caller): pass\n def pounce(self): pass\n");
    const auto findingsWith = [](const std::string& side, const std::string& text) {
        writeFile("scripts/" + side + "/Player.py", "import BigWorld, deeds, elsewhere\n" + text);
        return checkScripts(".");
    };
    EXPECT_THAT(findingsWith("cell", "class Playr(BigWorld.Entity): pass"), ElementsAre(HasSubstr("a class Player")));
    EXPECT_THAT(findingsWith("cell", "class Player(BigWorld.Entity, deeds.Deeds):\n def say(self, text): pass"),
                ElementsAre(HasSubstr("Player.py:2: Player has no method 'look'"),
                            HasSubstr("Player.py:3: 'say' must take self, the caller's id"),
                            HasSubstr("deeds.py:3: 'pounce' must take")));
    EXPECT_THAT(findingsWith("cell", "class Player(elsewhere.Body):\n def say(self, *all): pass"), IsEmpty());
    EXPECT_THAT(findingsWith("cell",
                             "class Player(BigWorld.Entity, elsewhere.Body):\n"
                             " def onTimer(self): pass\n"
                             " def onEnterTrap(self, entity, range, id): pass\n"
                             " def onLeaveTrap(self, entity, across, up, id, arg): pass\n"
                             " def onDestroy(self, *, why): pass"),
                ElementsAre(HasSubstr("Player.py:3: 'onTimer' must take (self, id, userArg)"),
                            HasSubstr("Player.py:5: 'onLeaveTrap' must take (self, entity, range, id, userArg=0)"),
                            HasSubstr("Player.py:6: 'onDestroy' must take (self)")));
    EXPECT_THAT(findingsWith("cell",
                             "import KBEngine\nclass Player(KBEngine.Entity, elsewhere.Body):\n"
                             " def onLeaveTrap(self, entity, across, up, id, arg): pass"),
                IsEmpty());
    EXPECT_THAT(findingsWith("base", "class Player(BigWorld.Base): pass"), ElementsAre(HasSubstr("from Proxy")));
    std::filesystem::rename("scripts/base/Player.py", "scripts/base/player.py");
    EXPECT_THAT(checkScripts("."), ElementsAre(HasSubstr("player.py:1: the script of the type Player must be called")));
}

TEST_F(ScriptTest, TheCheckListsWhatCannotWork) {
    copyGame("manual");
    EXPECT_THAT(checkScripts("game"), IsEmpty());
    writeFile("game/scripts/cell/Old.py", R"(import BigWorld, cPickle
"""print 'in a string', `too`
BigWorld.nothing"""
def walk(self, d):  # print 'in a comment'
    print "hello"
    try: self.navigateStep(d, 1e-05, 0.05)
    except (KeyError, OSError), e:
        raise ValueError, "no"
    if d <> 0777: return `d`, 10L
    for i in xrange(3): d.has_key(i)
    BigWorld.addSpaceGeometryMapping(1, None, "spaces/main")
    BigWorld.createBaseLocally("Rock")
    BigWorld.mine = print(BigWorld.time(), BigWorld.mine)
)");
    writeFile("game/scripts/base/Slip.py",
              "\xef\xbb\xbfopen('ran', 'w')\r\nfrom Math import Vector3 as V, Matrix\r\nx = (\r\n");
    writeFile("game/scripts/common/Latin.py", "\n\nx = '\xe9'\n");
    const auto at = [](const std::string& place, const std::string& what) {
        return AllOf(StartsWith("game/scripts/" + place + ": "), HasSubstr(what));
    };
    EXPECT_THAT(checkScripts("game"),
                ElementsAre(at("base/Slip.py:2", "Math.Matrix"), at("base/Slip.py:3", "SyntaxError"),
                            at("cell/Old.py:1", "cPickle"), at("cell/Old.py:5", "print statement"),
                            at("cell/Old.py:6", "navigateStep is not supported"), at("cell/Old.py:7", "except X as e"),
                            at("cell/Old.py:8", "raise X(message)"), at("cell/Old.py:9", "'<>'"),
                            at("cell/Old.py:9", "long number"), at("cell/Old.py:9", "octal"),
                            at("cell/Old.py:9", "backticks"), at("cell/Old.py:10", "has_key"),
                            at("cell/Old.py:10", "xrange"), at("cell/Old.py:11", "addSpaceGeometryMapping"),
                            at("cell/Old.py:12", "BigWorld.createBaseLocally is not supported on the cell"),
                            at("common/Latin.py:3", "utf-8")));
    EXPECT_FALSE(std::filesystem::exists("ran"));
}

}  // namespace
}  // namespace orrery::script
