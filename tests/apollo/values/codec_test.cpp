#include <random>

#include "apollo/server/game.h"

namespace apollo::bw::heroes {
namespace {

TypeRef arrayOf(TypeRef element, std::uint32_t size = 0) {
    return std::make_shared<DataType>(DataType{.kind = TypeKind::Array, .element = std::move(element), .size = size});
}

std::string bytesOf(const DataType& type, const Value& value, Peer peer = Peer::Server) {
    std::string bytes;
    ByteWriter out(bytes, peer);
    encode(type, value, out);
    return bytes;
}

Value valueOf(const DataType& type, std::string_view bytes, Peer peer = Peer::Server) {
    ByteReader in(bytes, peer);
    return decode(type, in);
}

const DataType& anything() { return *DataType::plain(TypeKind::Python); }

DataType mixture() {
    return {.kind = TypeKind::FixedDict,
            .fields = {{"grid", arrayOf(arrayOf(DataType::plain(TypeKind::Int16), 2))},
                       {"name", DataType::plain(TypeKind::Unicode)},
                       {"at", DataType::plain(TypeKind::Vector2)},
                       {"more", DataType::plain(TypeKind::Python)}},
            .allowNone = true};
}

Value sample() {
    const List more{true, -1, UINT64_MAX, 0.1, Value::blob("\xff"), Value::tuple({}), Dict{{1, Value()}}, Vector4{1}};
    return Dict{{"name", "Zoë"}, {"grid", List{List{1, -2}, List{3, 4}}}, {"at", List{1, 0.5}}, {"more", more}};
}

TEST(ValueCodec, TheBytesAreAsDocumented) {
    using namespace std::string_literals;
    EXPECT_EQ(bytesOf(*arrayOf(DataType::plain(TypeKind::Int16)), List{1, -2}), "\x02\x01\x00\xfe\xff"s);
    EXPECT_EQ(bytesOf(*DataType::plain(TypeKind::String), std::string(300, 'a')).substr(0, 3), "\xac\x02"s + 'a');
    EXPECT_EQ(encodedAny(List{-2, "a"}), "\x0a\x02\x02\x03\x05\x01"s + 'a');
    EXPECT_EQ(bytesOf(mixture(), {}), "\0"s);
}

TEST(ValueCodec, DecodingGivesWhatCheckingGives) {
    const Value stored = mixture().checked(sample());
    EXPECT_EQ(stored["at"], Value(Vector2{1, 0.5}));
    EXPECT_EQ(valueOf(mixture(), bytesOf(mixture(), sample())), stored);
    EXPECT_EQ(DataType::plain(TypeKind::String)->checked("\xc0\x80").kind(), Value::Kind::Blob);
    EXPECT_EQ(Value(std::vector<std::optional<int>>{1, std::nullopt}).as<std::vector<std::optional<int>>>().at(1),
              std::nullopt);
    EXPECT_EQ(Value(Side::Cell).as<Side>(), Side::Cell);
}

TEST(ValueCodec, WhatDoesNotFitIsRefusedWithItsPlace) {
    Value wrong = sample();
    wrong.set("grid", List{List{1, 2}, List{3}});
    EXPECT_REFUSED(mixture().checked(wrong), Value, "grid: item 1: expected 2 items, not 1");
    EXPECT_REFUSED(bytesOf(mixture(), wrong), Value, "grid: item 1: expected 2 items, not 1");
    wrong.set("extra", 1);
    EXPECT_REFUSED(mixture().checked(wrong), Type, "no field 'extra'");
    EXPECT_REFUSED(mixture().checked(Dict()), Type, "'grid' is missing");
    EXPECT_REFUSED(DataType::plain(TypeKind::Float32)->checked(1e39), Value, "too large");
    EXPECT_REFUSED(DataType::plain(TypeKind::Int64)->checked(UINT64_MAX), Value, "from -9223372036854775808");
    EXPECT_REFUSED(DataType::plain(TypeKind::Unicode)->checked("\xed\xa0\x80"), Value, "UTF-8");
    EXPECT_REFUSED(DataType::plain(TypeKind::PyDict)->checked(List()), Type, "a dict");
}

TEST(ValueCodec, MailboxesAndPicklesNeverCrossToOrFromAClient) {
    for (const Value& secret : {Value(Address{.id = 5, .type = 1, .route = Route::Cell}), Value::pickle("cos")}) {
        const std::string bytes = encodedAny(secret);
        EXPECT_EQ(valueOf(anything(), bytes), secret);
        EXPECT_REFUSED(valueOf(anything(), bytes, Peer::Client), Value, "a client cannot");
        EXPECT_TRUE(valueOf(anything(), bytesOf(anything(), secret, Peer::Client)).isNone());
    }
}

TEST(ValueCodec, HostileBytesAreRefusedOrReadAsSomethingValid) {
    std::string deep;
    while (deep.size() < 100'000) deep += "\x0a\x01";
    EXPECT_REFUSED(valueOf(anything(), deep), Limit, "nest");
    EXPECT_REFUSED(valueOf(anything(), "\x0a\xff\xff\xff\xff\x0f"), Value, "more items than bytes");
    EXPECT_REFUSED(valueOf(anything(), "\x0a\x81\x80\x40" + std::string(2 * kMaxParts, '\0')), Limit, "parts");
    EXPECT_REFUSED(valueOf(anything(), "\x02" + std::string(11, '\xff')), Value, "too large");

    const DataType type = mixture();
    const std::string good = bytesOf(type, sample());
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string bytes = good.substr(0, round % 4 == 0 ? 1 + (random() % good.size()) : good.size());
        bytes[random() % bytes.size()] = static_cast<char>(random() % (round % 2 == 0 ? 16 : 256));
        Value read;
        try {
            read = valueOf(type, bytes, Peer::Client);
        } catch (const GameError&) {
            continue;
        }
        ASSERT_EQ(type.checked(read), read);
        ++accepted;
    }
    EXPECT_GT(accepted, 300);
}

TEST(ValueCodec, AnEncodedEditChangesACopyAlike) {
    const DataType type = mixture();
    Value ours = type.checked(sample());
    Value theirs = ours;
    for (Edit edit :
         {Edit{{0, 1, 0}, {}, 9}, Edit{{0}, Slice{0, 1}, List{List{5, 6}, List{7, 8}}}, Edit{{1}, {}, "Al"}}) {
        EXPECT_TRUE(applyEdit(type, ours, edit));
        std::string bytes;
        ByteWriter out(bytes);
        encodeEdit(type, edit, out);
        ByteReader in(bytes);
        Edit received = decodeEdit(type, in);
        applyEdit(type, theirs, received);
    }
    EXPECT_EQ(theirs, ours);
    EXPECT_EQ(valueAt(ours, {0}).show(), "[[5, 6], [7, 8], [9, 4]]");
    Edit shrinking{{0, 0}, Slice{0, 1}, List()};
    EXPECT_REFUSED(applyEdit(type, ours, shrinking), Value, "keep its 2 items");
    EXPECT_REFUSED(typeAt(type, {3, 0}), Value, "PYTHON has no part");
    EXPECT_EQ(theirs, ours);
}

}  // namespace
}  // namespace apollo::bw::heroes
