// The definitions as a client learns them at login.

#include <apollo/bw/protocol.h>

#include <memory>
#include <utility>

namespace apollo::bw::protocol {
namespace {

constexpr std::uint8_t kOnBase = 1;  // The flags of a property.
constexpr std::uint8_t kForOwner = 2;
constexpr std::uint8_t kForOthers = 4;

constexpr std::uint8_t kTwoWay = 1;  // The flags of a method.
constexpr std::uint8_t kOpenToAll = 2;

void writeType(const DataType& type, ByteWriter& out);

void writeFields(std::span<const Field> fields, ByteWriter& out) {
    out.writeCount(fields.size());
    for (const Field& field : fields) {
        out.writeString(field.name);
        writeType(*field.type, out);
    }
}

void writeType(const DataType& type, ByteWriter& out) {
    out.write(type.kind);
    if (type.isSequence()) {
        out.writeCount(type.size);
        writeType(*type.element, out);
    } else if (type.kind == TypeKind::FixedDict) {
        out.write(type.allowNone);
        writeFields(type.fields, out);
    }
}

void writeMethod(const MethodDef& method, ByteWriter& out) {
    out.writeString(method.name);
    out.write<std::uint8_t>((method.returnValues ? kTwoWay : 0) |
                            (method.exposure == Exposure::AllClients ? kOpenToAll : 0));
    writeFields(method.args, out);
    if (method.returnValues) writeFields(*method.returnValues, out);
}

/// Each item takes a byte or more, so memory follows the size of the message.
template <class ReadItem>
auto readList(ByteReader& in, const ReadItem& readItem) {
    std::vector<decltype(readItem())> items;
    const std::uint64_t count = in.readCount();
    in.spend(count);
    while (items.size() < count) items.push_back(readItem());
    return items;
}

TypeRef readType(ByteReader& in, std::size_t depth);

std::vector<Field> readFields(ByteReader& in, std::size_t depth) {
    return readList(in, [&] { return Field{.name = std::string(in.readString()), .type = readType(in, depth)}; });
}

TypeRef readType(ByteReader& in, std::size_t depth) {
    DataType type{.kind = in.read<TypeKind>()};
    if (type.kind > TypeKind::UdoRef) throw GameError(Fault::Value, "a type is of no known kind");
    if (depth > kMaxDepth) throw GameError(Fault::Limit, "a type nests too deeply");
    if (type.isSequence()) {
        const std::uint64_t size = in.readCount();
        if (size > kMaxParts) throw GameError(Fault::Limit, "an array is too long");
        type.size = static_cast<std::uint32_t>(size);
        type.element = readType(in, depth + 1);
    } else if (type.kind == TypeKind::FixedDict) {
        type.allowNone = in.read<std::uint8_t>() != 0;
        type.fields = readFields(in, depth + 1);
    } else {
        return DataType::plain(type.kind);
    }
    return std::make_shared<DataType>(std::move(type));
}

PropertyDef readProperty(ByteReader& in) {
    const std::string_view name = in.readString();
    const auto flags = in.read<std::uint8_t>();
    return {.name = std::string(name),
            .type = readType(in, 0),
            .side = (flags & kOnBase) != 0 ? Side::Base : Side::Cell,
            .ownClient = (flags & kForOwner) != 0,
            .otherClients = (flags & kForOthers) != 0};
}

MethodDef readMethod(ByteReader& in, Side side) {
    MethodDef method{.name = std::string(in.readString()), .side = side};
    const auto flags = in.read<std::uint8_t>();
    if (side != Side::Client) method.exposure = (flags & kOpenToAll) != 0 ? Exposure::AllClients : Exposure::OwnClient;
    method.args = readFields(in, 0);
    if ((flags & kTwoWay) != 0) method.returnValues = readFields(in, 0);
    return method;
}

}  // namespace

void encodeDefinitions(const Definitions& definitions, ByteWriter& out) {
    out.writeCount(definitions.types().size());
    for (const EntityType& type : definitions.types()) {
        out.writeString(type.name);
        out.writeCount(type.properties.size());
        for (const PropertyDef& property : type.properties) {
            out.writeString(property.name);
            out.write<std::uint8_t>((property.side == Side::Base ? kOnBase : 0) | (property.ownClient ? kForOwner : 0) |
                                    (property.otherClients ? kForOthers : 0));
            writeType(*property.type, out);
        }
        for (const Side side : kSides) {
            out.writeCount(type.methods(side).size());
            for (const MethodDef& method : type.methods(side)) writeMethod(method, out);
        }
    }
}

Definitions decodeDefinitions(ByteReader& in) {
    Definitions definitions;
    for (std::uint64_t left = in.readCount(); left > 0; --left) {
        EntityType type;
        type.name = in.readString();
        type.hasClient = !type.name.empty();
        type.properties = readList(in, [&] { return readProperty(in); });
        for (const Side side : kSides) {
            type.methodsBySide[static_cast<std::size_t>(side)] = readList(in, [&] { return readMethod(in, side); });
        }
        definitions.add(std::move(type));
    }
    return definitions;
}

}  // namespace apollo::bw::protocol
