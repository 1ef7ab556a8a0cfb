#include <apollo/bw/codec.h>

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

[[noreturn]] void refuseBytes(std::string_view problem) { throw GameError(Fault::Value, std::string(problem)); }

template <class Number>
Number readNumber(ByteReader& in) {
    const auto number = in.read<Number>();
    if constexpr (std::floating_point<Number>) {
        if (in.peer() == Peer::Client && !std::isfinite(number)) refuseBytes("a client's numbers must be finite");
    }
    return number;
}

bool readFlag(ByteReader& in) {
    const auto flag = in.read<std::uint8_t>();
    if (flag > 1) refuseBytes("a flag is neither 0 nor 1");
    return flag == 1;
}

Value readVector(std::size_t count, ByteReader& in) {
    std::array<float, 4> room{};
    const std::span<float> floats = std::span(room).first(count);
    for (float& each : floats) each = readNumber<float>(in);
    return Value::vector(floats);
}

Value readString(TypeKind kind, ByteReader& in) {
    const std::string_view bytes = in.readString();
    checkLength(bytes);
    Value value = stringOf(kind, std::string(bytes));
    if (kind == TypeKind::Unicode || kind == TypeKind::UdoRef) static_cast<void>(bytesFor(kind, value));
    return value;
}

Value readAddress(ByteReader& in) {
    const EntityId id = in.readCount();
    if (id == INVALID_ENTITY_ID) return {};
    if (in.peer() == Peer::Client) refuseBytes("a client cannot send a mailbox");
    const Address address{id, in.read<TypeId>(), in.read<Route>(), in.readCount(), in.server()};
    if (address.route > Route::OtherClients) refuseBytes("a mailbox has an unknown route");
    return address;
}

/// Makes no room ahead of the items: nested counts that lie could each claim all the bytes that are left.
template <class ReadItem>
List readItems(std::uint64_t count, ByteReader& in, const ReadItem& readItem) {
    if (count > in.rest().size()) refuseBytes("there are more items than bytes");
    in.spend(count);
    List items;
    while (items.size() < count) items.push_back(readItem());
    return items;
}

Value readAny(ByteReader& in, std::size_t depth) {
    using Kind = Value::Kind;
    const auto readInner = [&] { return readAny(in, Budget::below(depth)); };
    switch (in.read<Kind>()) {
        case Kind::None: return {};
        case Kind::Bool: return readFlag(in);
        case Kind::Int: {
            const std::uint64_t folded = in.readCount();
            return static_cast<std::int64_t>((folded >> 1) ^ (0 - (folded & 1)));
        }
        case Kind::UInt: return in.read<std::uint64_t>();
        case Kind::Float: return readNumber<double>(in);
        case Kind::Text: return readString(TypeKind::Unicode, in);
        case Kind::Blob: return readString(TypeKind::Blob, in);
        case Kind::Vector2: return readVector(2, in);
        case Kind::Vector3: return readVector(3, in);
        case Kind::Vector4: return readVector(4, in);
        case Kind::List: return readItems(in.readCount(), in, readInner);
        case Kind::Tuple: return Value::tuple(readItems(in.readCount(), in, readInner));
        case Kind::Dict: {
            Dict entries;
            for (std::uint64_t left = in.readCount(); left > 0; --left) {
                in.spend(2);
                Value key = readInner();
                entries.emplace_back(std::move(key), readInner());
            }
            return entries;
        }
        case Kind::Mailbox: return readAddress(in);
        case Kind::Pickle:
            if (in.peer() == Peer::Client) refuseBytes("a client cannot send a pickle");
            return Value::pickle(readString(TypeKind::Blob, in).bytes());
    }
    refuseBytes("a value is of an unknown kind");
}

Value readTyped(const DataType& type, ByteReader& in, std::size_t depth) {
    if (type.isNumber()) return withNumberType(type.kind, [&]<class T>(T) { return Value(readNumber<T>(in)); });
    if (type.isVector()) return readVector(type.floatCount(), in);
    switch (type.kind) {
        case TypeKind::Array:
        case TypeKind::Tuple: {
            List items = readItems(type.size == 0 ? in.readCount() : type.size, in,
                                   [&] { return readTyped(*type.element, in, Budget::below(depth)); });
            return type.kind == TypeKind::Array ? Value(std::move(items)) : Value::tuple(std::move(items));
        }
        case TypeKind::FixedDict: {
            if (type.allowNone && !readFlag(in)) return {};
            in.spend(2 * type.fields.size());
            Dict entries;
            for (const Field& field : type.fields) {
                entries.emplace_back(field.name, readTyped(*field.type, in, Budget::below(depth)));
            }
            return entries;
        }
        case TypeKind::Python:
        case TypeKind::PyDict:
        case TypeKind::PyList:
        case TypeKind::PyTuple: {
            Value value = readAny(in, depth);
            checkPythonKind(type.kind, value);
            return value;
        }
        case TypeKind::Mailbox: return readAddress(in);
        default: return readString(type.kind, in);
    }
}

}  // namespace

std::uint64_t ByteReader::readCount() {
    std::uint64_t count = 0;
    for (int shift = 0;; shift += 7) {
        const auto byte = read<std::uint8_t>();
        if (shift == 63 && byte > 1) refuseBytes("a count is too large");
        count |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) return count;
    }
}

void ByteReader::spend(std::uint64_t parts) {
    if (parts > partsLeft_) throw GameError(Fault::Limit, fmt::format("a value may have at most {} parts", kMaxParts));
    partsLeft_ -= parts;
}

void ByteReader::refuseEnd() { refuseBytes("the bytes end too soon"); }

Value decode(const DataType& type, ByteReader& in) { return readTyped(type, in, 0); }

List decodeAll(std::span<const Field> fields, ByteReader& in) {
    List values;
    values.reserve(fields.size());
    for (const Field& field : fields) values.push_back(decode(*field.type, in));
    return values;
}

Value decodeAny(ByteReader& in) { return readAny(in, 0); }

}  // namespace apollo::bw
