#include <gtest/gtest.h>

#include "client/turmoil.h"
#include "support/damage.h"

namespace arena {
namespace {

std::string mangled(std::string bytes, orrery::Random& random) {
    for (std::uint64_t blows = 1 + random.below(3); blows > 0 && !bytes.empty(); --blows) {
        const std::size_t at = random.below(bytes.size());
        switch (random.below(6)) {
            case 0: bytes.erase(at, 1 + random.below(4)); break;
            case 1:
                bytes.insert(at, 1 + random.below(12),
                             random.chance(0.5) ? '\xff' : static_cast<char>(random.below(27)));
                break;
            case 2: bytes.insert(at, bytes.substr(random.below(bytes.size()), random.below(40))); break;
            case 3: bytes[at] = static_cast<char>(random.below(20)); break;
            default: bytes[at] = static_cast<char>(random.bits());
        }
    }
    return bytes;
}

void chatter(Player& player, bw::EntityId other) {
    player.move({1, 2, 3}, {});
    player.callCell("say", {"héllo"});
    player.callCell(other, "poke", {0.5});
    const Value any = bw::Dict{{1, List{2.5, Value::blob("x"), Vector3{}, Value::tuple({"y"})}}};
    player.callBase("echo",
                    {bw::Dict{{"tiny", 1},
                              {"huge", 2},
                              {"real", 3},
                              {"spot", List{4, 5}},
                              {"raw", Value::blob("6")},
                              {"pair", List{"7", "8"}},
                              {"any", any}}},
                    [](const bw::Answer&) {});
}

TEST(Fuzzed, RequestsEndAtWorstTheirOwnSession) {
    orrery::Random random(5);
    Arena arena;
    const Player& bystander = arena.join("bystander");
    int survivors = 0;
    const int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
        Player& player = arena.open("fuzzer");
        if (random.chance(0.9)) {
            arena.tick(2);
            arena.cellOf(player).setPosition({});
            arena.tick();
            chatter(player, bystander.id());
        }
        ASSERT_NO_THROW(arena.sessions.receive(player.number, mangled(player.takeMessage(), random)));
        survivors += player.pipe->farewell ? 0 : 1;
        arena.tick();
        arena.sessions.close(player.number, Farewell::Lost);
        arena.players.resize(1);
        ASSERT_FALSE(bystander.farewell()) << bystander.farewellText();
    }
    EXPECT_GT(survivors, rounds / 20);
    EXPECT_LT(survivors, rounds / 2);
}

TEST(Fuzzed, RecordsEndAtWorstTheClientsSession) {
    Arena arena({}, beetleWorld());
    Turmoil turmoil(arena, 3);
    for (const char* name : {"bob", "cat", "dan"}) arena.join(name);
    Player& ann = arena.open("ann");
    ann.isStalled = true;
    for (int tick = 0; tick < 40; ++tick) {
        turmoil.stir();
        arena.tick();
    }

    orrery::Random random(6);
    const std::deque<std::string>& messages = ann.pipe->waiting;
    int refused = 0;
    const int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
        Client client("ann", "");
        const std::size_t victim = random.chance(0.3) ? random.below(2) : random.below(messages.size());
        for (std::size_t n = 0; n < messages.size(); ++n) {
            ASSERT_NO_THROW(client.receive(n == victim ? mangled(messages[n], random) : messages[n]));
        }
        refused += client.farewell() == Farewell::Malformed ? 1 : 0;
        for (const Entity& entity : client.entities()) ASSERT_EQ(client.find(entity.id()), &entity);
    }
    EXPECT_GT(refused, rounds / 4);
    EXPECT_LT(refused, rounds);
}

}  // namespace
}  // namespace arena
