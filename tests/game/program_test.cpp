#ifdef ORRERY_SCRIPTS

#include <gmock/gmock.h>

#include "cli/shell.h"

namespace orrery {
namespace {

class ExampleGame : public InShell {
protected:
    /// In the script, game/ is new. `start` serves it as $server at $url, `join N` adds bots, `tell` is its console and
    /// `cell` runs Python there, where `players` are the cell parts.
    int withGame(const std::string& script) {
        return shell(R"sh(set -e
            trap 'kill -9 $(jobs -p) 2>/dev/null || true' EXIT
            await() { for _ in $(seq 1500); do "$@" && return; sleep 0.02; done; return 1; }
            tell() { orrery console game "$@"; }
            cell() { printf '%s\n' /cell 'players = [e for e in BigWorld.entities.values() if not e.isActor]' "$@" | tell; }
            start() {
                : >links
                orrery serve game --port 0 --set "accounts.hash='cheap'" "$@" >links & server=$!
                await grep -q Operate links
                url=$(grep -om1 'http.*' links)
            }
            are() { [ "$(cell 'len(players)')" = "$1" ]; }
            join() { orrery bots "$url" --count "$1" --seconds 600 >/dev/null & await are "$1"; }
            orrery new game --game >/dev/null
            )sh" + script);
    }
};

TEST_F(ExampleGame, TakesAConsoleLineAsItIsTyped) {
    EXPECT_EQ(withGame("start; tell '[2 * n for n in (1, 2)]'; tell -1 + 5"), 0) << err;
    EXPECT_EQ(out, "[2, 4]\n4\n");
}

TEST_F(ExampleGame, ChecksAndIsNeverWrittenOverAnother) {
    EXPECT_EQ(withGame("orrery check game; cat game/.gitignore; orrery new game --game"), 2);
    EXPECT_THAT(out, testing::AllOf(testing::HasSubstr("Player"), testing::HasSubstr("/state/")));
    std::filesystem::remove_all("game");
    EXPECT_EQ(withGame("sed -i s/cap/cup/ game/meadow.toml; orrery check game"), 2);
    EXPECT_THAT(err, testing::HasSubstr("meadow.toml:"));
    EXPECT_EQ(shell("orrery serve game --out runs"), 2);
    EXPECT_EQ(
        shell("cp $meadow game/meadow.toml; echo 'oops(' >>game/scripts/cell/Player.py; orrery serve game --port 0"),
        2);
    EXPECT_THAT(err, testing::HasSubstr("SyntaxError"));
}

TEST_F(ExampleGame, TakesPythonAReloadAndSigterm) {
    ASSERT_EQ(withGame(R"sh(
        start; join 2
        sed -i 's/^UPKEEP = [0-9.]*/UPKEEP = 0/' game/scripts/cell/Player.py
        tell /reload
        cell 'import sys' 'a, b = sorted(players, key=lambda p: p.name)' 'def play():' \
            '  while a.energy < 100: a.position = a.position + (1, 0, 0); a.harvest("grass", 100 - a.energy)' \
            '  a.giveEnergy(b, sys.modules["cell.Player"].UPKEEP + 10)' '' 'play()' 'a.energy, b.energy'
        tell 1/0 || echo failed
        kill -TERM $server; wait $server
        start; join 2
        cell 'sorted((p.name, p.energy) for p in players)')sh"),
              0)
        << err;
    EXPECT_EQ(out, "Reloaded the scripts.\n(90, 10)\nfailed\n[('bot1', 90), ('bot2', 10)]\n");
    EXPECT_THAT(err, testing::HasSubstr("ZeroDivisionError"));
}

TEST_F(ExampleGame, ASaveThatLacksAChangeFails) {
    ASSERT_EQ(withGame(R"sh(
        sed -i '/<visits>/{p; s/visits/notes/g; s/UINT32/PYTHON/}' game/scripts/entity_defs/Player.def
        start; join 1
        tell 'p = BigWorld.entities.values()[0]; p.notes = []; p.notes.append(lambda: 1)'
        tell /save 2>&1 || echo failed
        tell /backup copy 2>/dev/null || ls copy
        kill -TERM $server; wait $server || echo status $?)sh"),
              0)
        << err;
    EXPECT_THAT(out, testing::AllOf(testing::StartsWith("1 entity was not saved"), testing::HasSubstr("'notes'"),
                                    testing::EndsWith("failed\ngame.db\nworld.snap\nstatus 1\n")));
}

TEST_F(ExampleGame, SlipsInTagsAndFailedReloadsAreTold) {
    ASSERT_EQ(withGame(R"sh(
        def=game/scripts/entity_defs/Player.def
        sed -i '/<visits>/s/Persistent/Persistant/g; /<pounce>/s/Exposed/Exposd/g; s|<look>|&<Colour/>|' $def
        sed -i 's/def pounce(self, caller: int/def pounce(self/' game/scripts/cell/Player.py
        orrery check game 2>&1 >/dev/null | cut -d: -f3-
        start
        echo >>$def
        tell /reload
        echo 'def onInit(isReload): 1 / 0' >game/scripts/base/BWPersonality.py
        tell /reload || echo failed
        printf 'exit()\n1 / 0\n' | tell)sh"),
              0)
        << err;
    EXPECT_EQ(out,
              " warning: <Persistant> is ignored; did you mean <Persistent>?\n"
              " warning: <Exposd> is ignored; did you mean <Exposed>?\n"
              "Reloaded the scripts.\nThe definitions have changed on the disk; that takes a restart.\nfailed\n");
    EXPECT_THAT(err, testing::AllOf(testing::HasSubstr("Player.def:13: warning"), testing::HasSubstr("onInit(True)")));
}

TEST_F(ExampleGame, WorksWithoutAnEcosystemAndFindsItsPlayersByName) {
    ASSERT_EQ(withGame(R"sh(
        sed -i /^ecosystem/d game/game.toml
        start; join 1
        cell 'p = players[0]; p.rested_at.clear(); p.look(p.id); p.gather(p.id); p.pounce(p.id)'
        printf '%s\n' 'import sys; BigWorld.createBaseFromDB("Player", "bot1", lambda *got: setattr(sys, "got", got))' | tell
        await tell 'import sys; sys.got[1:]'
        kill -TERM $server; wait $server
        sed -i /catches/d game/scripts/entity_defs/Player.def
        start; join 1
        tell 'BigWorld.entities.values()[0].setAside()')sh"),
              0)
        << err;
    EXPECT_EQ(out, "(1, True)\n[('catches', 0)]\n");
}

// With a save in every tick, most kills land inside one.
TEST_F(ExampleGame, BeingKilledAtAnyMomentNeitherMakesNorLosesEnergy) {
    ASSERT_EQ(withGame(R"sh(
        cat >>game/scripts/cell/Player.py <<'END'

    def onGetWitness(self):
        self.graze()

    def graze(self):
        if not self.isDestroyed:
            self.harvest("grass", 50)
            BigWorld.callback(0, self.graze)
END
        sed -i 's/^UPKEEP = [0-9.]*/UPKEEP = 0/' game/scripts/cell/Player.py
        for round in 1 2 3 4; do
            start --set game.ticks_per_second=200 --set game.save_seconds=0.001 --set 'world.size=[32, 32]'
            join 3
            cell 'sum(p.energy for p in players)'
            sleep 0.1$RANDOM
            kill -9 $server
            wait || true
        done
        start --set 'world.size=[32, 32]'
        exec 3<>/dev/tcp/127.0.0.1/$(basename "${url##*:}")
        printf 'GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' >&3
        awk '/^orrery_energy/ { total += $2 } END { printf "%d\n", total }' <&3)sh"),
              0)
        << err;
    std::vector<std::int64_t> numbers;
    for (const std::string& line : scratch::split(out, '\n')) numbers.push_back(std::stoll(line));
    ASSERT_EQ(numbers.size(), 5);
    EXPECT_EQ(numbers.back(), 32 * 32 * 100'000);
    EXPECT_EQ(std::ranges::adjacent_find(numbers, std::greater_equal()), numbers.end()) << out;
}

}  // namespace
}  // namespace orrery

#endif
