#include <orrery/client/c_api.h>

#include <gmock/gmock.h>

#include "client/host.h"

namespace arena {
namespace {

void note(void* log, std::string line) { static_cast<Lines*>(log)->push_back(std::move(line)); }

template <class... Parts>
orrery_value* listOf(Parts... parts) {
    return orrery_new_list(sizeof...(parts), std::array{parts...}.data());
}

orrery_value* sampleForC() {
    const auto text = orrery_new_text;
    const std::array parts{
        text("tiny"), orrery_new_int(-3),         text("huge"), orrery_new_uint(~0ULL),
        text("real"), orrery_new_float(0.5),      text("spot"), listOf(orrery_new_int(1), orrery_new_int(2)),
        text("raw"),  orrery_new_blob("a\0b", 3), text("pair"), listOf(text("x"), text("y")),
        text("any"),  orrery_new_none()};
    return orrery_new_dict(parts.size() / 2, parts.data());
}

void expectSample(void* log, void* tag, const orrery_value* values, const char* error) {
    note(log, std::string(static_cast<const char*>(tag)) + (error != nullptr ? error : ""));
    if (error != nullptr) return;
    const orrery_value* sample = orrery_value_item(values, 0);
    const auto field = [&](const char* name) { return orrery_value_field(sample, name); };
    EXPECT_EQ(orrery_value_kind(sample), ORRERY_DICT);
    EXPECT_STREQ(orrery_value_bytes(orrery_value_key(sample, 0)), "tiny");
    EXPECT_EQ(orrery_value_int(orrery_value_item(sample, 0)), -3);
    EXPECT_EQ(orrery_value_int(field("huge")), -1);
    EXPECT_EQ(orrery_value_float(field("real")), 0.5);
    EXPECT_EQ(orrery_value_floats(field("spot"))[1], 2);
    EXPECT_EQ(orrery_value_size(field("raw")), 3U);
    EXPECT_EQ(orrery_value_kind(field("any")), ORRERY_NONE);
    EXPECT_EQ(orrery_value_item(field("pair"), 2), nullptr);
    EXPECT_EQ(orrery_value_bytes(field("nothing")), nullptr);
}

TEST(CApi, PlaysAWholeSession) {
    Lines log;
    const orrery_hooks hooks{
        .user = &log,
        .on_player = [](void* user) { note(user, "player"); },
        .on_place = nullptr,
        .on_enter = [](void* user, const orrery_entity* entity) { note(user, orrery_entity_type(entity)); },
        .on_leave = [](void* user, const orrery_entity*) { note(user, "leave"); },
        .on_change = [](void* user, const orrery_entity*, const char* property) { note(user, property); },
        .on_call = nullptr,
        .on_answer = expectSample,
        .on_tick = [](void*, uint64_t tick) { EXPECT_GT(tick, 0U); },
        .on_end = [](void* user, const char* farewell, const char*) { note(user, farewell); }};
    EXPECT_EQ(orrery_client_connect("nonsense", "ann", "", nullptr, &hooks), nullptr);
    EXPECT_THAT(orrery_last_error(), testing::HasSubstr("not a game's URL"));

    Host host;
    bw::EntityId crate = 0;
    host.with([&](Arena& arena) { crate = arena.put("Crate", {3, 0, 0}).id(); });
    orrery_client* client = orrery_client_connect(host.url().c_str(), "ann", "", nullptr, &hooks);
    const auto await = [&](std::size_t lines) {
        for (int turns = 0; turns < 2000 && log.size() < lines; ++turns) orrery_client_run(client, 0.01);
    };
    await(2);
    const orrery_entity* seen = orrery_client_entity(client, 0);
    ASSERT_NE(seen, nullptr);
    EXPECT_EQ(seen, orrery_client_find(client, crate));
    EXPECT_EQ(orrery_entity_id(seen), crate);
    EXPECT_EQ(orrery_client_space(client), 1U);
    EXPECT_EQ(orrery_value_int(orrery_entity_get(orrery_client_player(client), "health")), 100);
    EXPECT_TRUE(orrery_client_move(client, 0, {1, 0, 0}, {0, 0, 2}));
    EXPECT_EQ(orrery_entity_direction(orrery_client_player(client)).z, 2);
    EXPECT_EQ(orrery_client_way_to(client, orrery_entity_position(seen)).x, 2);

    std::string tag = "answer ";
    EXPECT_FALSE(orrery_client_call_cell(client, crate, "say", listOf(orrery_new_text("hi")), nullptr));
    EXPECT_TRUE(orrery_client_call_base(client, "echo", listOf(sampleForC()), tag.data()));
    EXPECT_TRUE(orrery_client_call_base(client, "stumble", nullptr, tag.data()));
    await(4);
    host.with([&](Arena& arena) {
        arena.server.findCell(crate)->set("health", 1);
        arena.server.findCell(crate)->destroy();
    });
    await(6);
    orrery_client_leave(client);
    EXPECT_FALSE(orrery_client_run(client, 20));
    orrery_client_free(client);
    orrery_value_free(sampleForC());
    EXPECT_EQ(log, (Lines{"player", "Crate", "answer ", "answer BWInternalError", "health", "leave", "left"}));
}

}  // namespace
}  // namespace arena
