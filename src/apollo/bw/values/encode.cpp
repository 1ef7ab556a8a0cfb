#include <apollo/bw/codec.h>

#include <fmt/core.h>

#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

class Encoder {
public:
    explicit Encoder(ByteWriter& out) : out_(out) {}

    void typed(const DataType& type, const Value& value, std::size_t depth) {
        if (type.isNumber()) {
            withNumberType(type.kind, [&]<class T>(T) { out_.write(toNumber<T>(value)); });
            return;
        }
        if (type.isVector()) {
            floats(toVector(type, value));
            return;
        }
        switch (type.kind) {
            case TypeKind::Array:
            case TypeKind::Tuple: items(type, itemsFor(type, value), depth); break;
            case TypeKind::FixedDict: fields(type, value, depth); break;
            case TypeKind::Python:
            case TypeKind::PyDict:
            case TypeKind::PyList:
            case TypeKind::PyTuple:
                checkPythonKind(type.kind, value);
                any(value, depth);
                break;
            case TypeKind::Mailbox: address(value.isNone() ? Address() : value.address()); break;
            default: out_.writeString(bytesFor(type.kind, value)); break;
        }
    }

    void any(const Value& value, std::size_t depth) {
        using Kind = Value::Kind;
        const bool withheld = out_.peer() == Peer::Client && value.kind() >= Kind::Mailbox;
        const Kind kind = withheld ? Kind::None : value.kind();
        out_.write(kind);
        switch (kind) {
            case Kind::None: return;
            case Kind::Bool: out_.write(value.as<std::uint8_t>()); break;
            case Kind::Int: {
                const auto whole = value.as<std::int64_t>();
                out_.writeCount((static_cast<std::uint64_t>(whole) << 1) ^ (whole < 0 ? ~0ULL : 0));
                return;
            }
            case Kind::UInt: out_.write(value.as<std::uint64_t>()); break;
            case Kind::Float: out_.write(value.number()); break;
            case Kind::Text: out_.writeString(bytesFor(TypeKind::Unicode, value)); break;
            case Kind::Blob:
            case Kind::Pickle:
                checkLength(value.bytes());
                out_.writeString(value.bytes());
                break;
            case Kind::Vector2:
            case Kind::Vector3:
            case Kind::Vector4: floats(value); break;
            case Kind::List:
            case Kind::Tuple:
                budget_.spend(value.items().size());
                out_.writeCount(value.items().size());
                for (const Value& item : value.items()) any(item, Budget::below(depth));
                return;
            case Kind::Dict:
                budget_.spend(2 * value.entries().size());
                out_.writeCount(value.entries().size());
                for (const auto& [key, entry] : value.entries()) {
                    any(key, Budget::below(depth));
                    any(entry, Budget::below(depth));
                }
                return;
            case Kind::Mailbox: address(value.address()); break;
        }
    }

private:
    void floats(const Value& vector) {
        for (const float each : vector.floats()) out_.write(each);
    }

    void items(const DataType& type, const List& items, std::size_t depth) {
        budget_.spend(items.size());
        if (type.size == 0) out_.writeCount(items.size());
        std::size_t at = 0;
        within([&] { return fmt::format("item {}", at); },
               [&] {
                   for (; at < items.size(); ++at) typed(*type.element, items[at], Budget::below(depth));
               });
    }

    void fields(const DataType& type, const Value& value, std::size_t depth) {
        if (type.allowNone) out_.write<std::uint8_t>(value.isNone() ? 0 : 1);
        if (type.allowNone && value.isNone()) return;
        budget_.spend(2 * type.fields.size());
        for (std::size_t at = 0; at < type.fields.size(); ++at) {
            const Field& field = type.fields[at];
            const Value& given = fieldOf(type, value, at);
            within([&] { return field.name; }, [&] { typed(*field.type, given, Budget::below(depth)); });
        }
    }

    void address(const Address& address) {
        if (address.id == INVALID_ENTITY_ID || out_.peer() == Peer::Client) {
            out_.writeCount(0);
            return;
        }
        out_.writeCount(address.id);
        out_.write(address.type);
        out_.write(address.route);
        out_.writeCount(address.viewer);
    }

    ByteWriter& out_;
    Budget budget_;
};

}  // namespace

void encode(const DataType& type, const Value& value, ByteWriter& out) { Encoder(out).typed(type, value, 0); }

void encodeAll(std::span<const Field> fields, std::span<const Value> values, ByteWriter& out) {
    if (fields.size() != values.size()) {
        throw GameError(Fault::Type, fmt::format("expected {} value{}, not {}", fields.size(),
                                                 fields.size() == 1 ? "" : "s", values.size()));
    }
    Encoder encoder(out);
    std::size_t at = 0;
    within([&] { return fields[at].name.empty() ? fmt::format("argument {}", at + 1) : fields[at].name; },
           [&] {
               for (; at < fields.size(); ++at) encoder.typed(*fields[at].type, values[at], 0);
           });
}

void encodeAny(const Value& value, ByteWriter& out) { Encoder(out).any(value, 0); }

std::string encodedAny(const Value& value) {
    std::string bytes;
    ByteWriter out(bytes);
    encodeAny(value, out);
    return bytes;
}

}  // namespace apollo::bw
