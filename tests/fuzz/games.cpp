// A game's files, the bytes of its values, and both directions of its protocol.

#include <apollo/bw/codec.h>
#include <apollo/bw/edit.h>

#include "apollo/bw/defs/files.h"
#include "apollo/bw/defs/literal.h"
#include "apollo/bw/server/saved_form.h"
#include "client/turmoil.h"
#include "fuzz/target.h"
#include "serve/game/settings.h"

namespace fuzz {
namespace {

namespace bw = apollo::bw;

const bw::Definitions& arenaTypes() {
    static const bw::Definitions kTypes = bw::Definitions::load(GAME);
    return kTypes;
}

const bw::EntityType& avatar() { return arenaTypes().type("Avatar"); }

Inputs someDefinitions() {
    Inputs games;
    for (const std::string& type : filesBelow("tests", ".def")) {
        for (const char* list : {"<root><A/></root>", "<root><A hasClient='true'/></root>"}) {
            games.push_back(std::string(type) + '\0' + list + '\0' + contentsOf(GAME "/entity_defs/alias.xml"));
        }
    }
    return games;
}

/// The input is up to four files, parted by zeros.
void readDefinitions(const std::string& text) {
    Inputs files = split(text, '\0');
    files.resize(4, "<root/>");
    write("entity_defs/A.def", files[0]);
    write("entities.xml", files[1]);
    write("entity_defs/alias.xml", files[2]);
    write("entity_defs/interfaces/B.def", files[3]);
    static_cast<void>(bw::misspeltTags("."));
    const bw::Definitions definitions = bw::Definitions::load(".");
    static_cast<void>(definitions.forClients());
    for (const bw::EntityType& type : definitions.types()) {
        for (const bw::PropertyDef& property : type.properties) static_cast<void>(property.type->defaultValue());
    }
}

Inputs someTypes() {
    return {"<Type>ARRAY<of>TUPLE<of>INT8</of><size>2</size></of></Type><Default><item><item>1</item></item></Default>",
            "<Type>FIXED_DICT<AllowNone>true</AllowNone><Properties><a><Type>VECTOR3</Type><Default>1 2 3</Default></a>"
            "</Properties></Type>",
            "<Type>PYTHON</Type><Default>{1: [2.5, 'a']}</Default>", "<Type>BLOB</Type><Default>QUJD</Default>"};
}

void readType(const std::string& text) {
    readDefinitions("<root><Properties><p><Flags>ALL_CLIENTS</Flags>" + text + "</p></Properties></root>" + '\0' +
                    "<root><A/></root>");
}

bw::Value sampleValue() {
    const bw::Value any = bw::Dict{{1, bw::List{2.5, bw::Value::blob("x"), bw::Vector3{}, bw::Value::tuple({"y"})}}};
    return bw::Dict{{"tiny", 1},
                    {"huge", 2},
                    {"real", 3},
                    {"spot", bw::List{4, 5}},
                    {"raw", bw::Value::blob("6")},
                    {"pair", bw::List{"7", "8"}},
                    {"any", any}};
}

const bw::DataType& sampleType() { return *avatar().method(bw::Side::Base, "echo").args.front().type; }

std::string bytesOf(const bw::Value& value) {
    std::string bytes;
    bw::ByteWriter out(bytes);
    encode(sampleType(), value, out);
    return bytes;
}

void readValue(const std::string& bytes) {
    for (const bw::Peer peer : {bw::Peer::Server, bw::Peer::Client}) {
        bw::ByteReader in(bytes, peer);
        const std::string written = bytesOf(decode(sampleType(), in));
        bw::ByteReader again(written);
        require(bytesOf(decode(sampleType(), again)) == written, "a value's bytes are read back as that value");
    }
}

void readEdit(const std::string& bytes) {
    const bw::DataType& type = *avatar().property("bag").type;
    bw::Value bag = type.checked(bw::List{bw::Dict{{"name", "axe"}, {"runes", bw::List{1, 2}}}});
    for (bw::ByteReader in(bytes); !in.atEnd();) {
        bw::Edit edit = decodeEdit(type, in);
        applyEdit(type, bag, edit);
    }
}

Inputs aRecord() {
    bw::List values;
    for (const bw::PropertyDef& property : avatar().properties) values.push_back(property.type->defaultValue());
    const auto read = [&](const bw::PropertyDef& property, bw::Value&) -> const bw::Value& {
        return values[property.index];
    };
    return {recordOf(avatar(), read, {}, {}, {{"old", sampleValue()}}).data};
}

/// Messages, each after its size in two bytes.
std::string framed(const auto& messages) {
    std::string bytes;
    bw::ByteWriter out(bytes);
    for (const std::string& message : messages) {
        out.write(static_cast<std::uint16_t>(message.size()));
        out.writeBytes(message);
    }
    return bytes;
}

void forEachMessage(const std::string& bytes, const auto& receive) {
    for (bw::ByteReader in(bytes); in.rest().size() >= sizeof(std::uint16_t);) {
        const std::size_t size = in.read<std::uint16_t>();
        receive(in.readBytes(std::min(size, in.rest().size())));
    }
}

Inputs someRequests() {
    arena::Arena arena;
    const bw::EntityId other = arena.join("bystander").id();
    arena::Player& player = arena.join("fuzzer");
    player.move({1, 2, 3}, {});
    player.callCell("say", {"héllo"});
    player.callCell(other, "poke", {0.5});
    player.callBase("echo", {sampleValue()}, [](const bw::Answer&) {});
    return {framed(Inputs{arena::Client("fuzzer", "right").takeMessage(), player.takeMessage()})};
}

void receiveRequests(const std::string& bytes) {
    arena::Arena arena;
    const arena::Player& bystander = arena.join("bystander");
    const bw::ClientId client = arena.sessions.open(std::make_shared<arena::Pipe>());
    forEachMessage(bytes, [&](std::string_view message) {
        arena.sessions.receive(client, message);
        arena.tick(3);
    });
    require(!bystander.farewell() || bystander.farewell() == bw::Farewell::Dropped, "others play on");
}

Inputs someRecords() {
    Inputs sessions;
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        arena::Arena arena({}, arena::beetleWorld());
        arena::Turmoil turmoil(arena, seed);
        arena.join("bob");
        arena::Player& ann = arena.open("ann");
        ann.isStalled = true;
        for (int tick = 0; tick < 20; ++tick) {
            turmoil.stir();
            arena.tick();
        }
        sessions.push_back(framed(ann.pipe->waiting));
    }
    return sessions;
}

void receiveRecords(const std::string& bytes) {
    arena::Client client("ann", "");
    forEachMessage(bytes, [&](std::string_view message) { client.receive(message); });
    for (const arena::Entity& entity : client.entities()) {
        require(client.find(entity.id()) == &entity, "a client finds what is in its view");
    }
}

void readGameToml(const std::string& text) {
    write("game.toml", text);
    static_cast<void>(orrery::game::Settings::read({.folder = "."}, arenaTypes()));
}

}  // namespace

std::vector<Target> gameTargets() {
    const auto orRefuse = refusing<bw::GameError>;
    return {
        {"definitions", someDefinitions, refusing<bw::DefinitionError>(readDefinitions)},
        {"type", someTypes, refusing<bw::DefinitionError>(readType)},
        {"literal", [] { return Inputs{R"({1: [None, True, -2.5e3, 0x1f], 'a\n\x41': (b"\u00e9",)})"}; },
         orRefuse([](const std::string& text) { static_cast<void>(bw::parseLiteral(text).show()); })},
        {"value", [] { return Inputs{bytesOf(sampleValue())}; }, orRefuse(readValue)},
        {"edit", [] { return Inputs{{5, 0, 1, 0, 1, 1, 7, 0}, {4, 0, 0, 1, 'x'}}; }, orRefuse(readEdit)},
        {"saved_entity", aRecord,
         orRefuse([](const std::string& bytes) { static_cast<void>(readRecord(avatar(), bytes)); })},
        {"to_server", someRequests, receiveRequests},
        {"to_client", someRecords, receiveRecords},
        {"game_toml",
         [] {
             return Inputs{
                 "[game]\naccount_type = 'Avatar'\nplugins = ['.']\nview_radius = 5\n"
                 "[accounts]\nhash = 'cheap'\n[limits]\nplayers = 3\n"};
         },
         refusing<orrery::InputError>(readGameToml)},
    };
}

}  // namespace fuzz
