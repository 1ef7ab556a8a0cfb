#include <apollo/bw/value.h>

#include <fmt/core.h>

#include <bit>

namespace apollo::bw {
namespace {

constexpr std::size_t kLongestShown = 60;

void showInto(const Value& value, std::string& out);

template <class Items, class ShowItem>
void showEach(const Items& items, std::string_view brackets, std::string& out, const ShowItem& showItem) {
    out += brackets[0];
    for (const auto& item : items) {
        if (out.size() > kLongestShown) return;
        if (&item != &items.front()) out += ", ";
        showItem(item);
    }
    out += brackets[1];
}

/// In ASCII, so that what a player typed cannot pose as a line of a log.
void showBytes(std::string_view bytes, std::string& out) {
    out += '\'';
    for (const char byte : bytes.substr(0, kLongestShown)) {
        out += byte >= ' ' && byte <= '~' ? std::string(1, byte) : fmt::format("\\x{:02x}", std::uint8_t(byte));
    }
    out += '\'';
}

void showInto(const Value& value, std::string& out) {
    using enum Value::Kind;
    switch (value.kind()) {
        case None: out += "None"; return;
        case Bool: out += value.as<bool>() ? "True" : "False"; return;
        case Int: out += std::to_string(value.as<std::int64_t>()); return;
        case UInt: out += std::to_string(value.as<std::uint64_t>()); return;
        case Float: out += fmt::format("{:#}", value.number()); return;
        case Blob: out += 'b'; [[fallthrough]];
        case Text: showBytes(value.bytes(), out); return;
        case Vector2:
        case Vector3:
        case Vector4: showEach(value.floats(), "()", out, [&](float each) { out += fmt::format("{}", each); }); return;
        case List:
        case Tuple:
            showEach(value.items(), value.kind() == List ? "[]" : "()", out,
                     [&](const Value& item) { showInto(item, out); });
            return;
        case Dict:
            showEach(value.entries(), "{}", out, [&](const auto& entry) {
                showInto(entry.first, out);
                out += ": ";
                showInto(entry.second, out);
            });
            return;
        case Mailbox: out += fmt::format("a mailbox of entity {}", value.address().id); return;
        case Pickle: out += "a pickled object"; return;
    }
}

}  // namespace

Value::Value(List items) : kind_(Kind::List), data_(std::move(items)) {}

Value::Value(Dict entries) : kind_(Kind::Dict), data_(std::move(entries)) {}

Value::Value(const Address& address) {
    if (address.id == INVALID_ENTITY_ID) return;
    kind_ = Kind::Mailbox;
    data_ = address;
}

Value Value::blob(std::string bytes) {
    Value value(std::move(bytes));
    value.kind_ = Kind::Blob;
    return value;
}

Value Value::pickle(std::string bytes) {
    Value value(std::move(bytes));
    value.kind_ = Kind::Pickle;
    return value;
}

Value Value::tuple(List items) {
    Value value(std::move(items));
    value.kind_ = Kind::Tuple;
    return value;
}

Value Value::vector(std::span<const float> floats) {
    switch (floats.size()) {
        case 2: return Vector2{floats[0], floats[1]};
        case 3: return Vector3{floats[0], floats[1], floats[2]};
        case 4: return Vector4{floats[0], floats[1], floats[2], floats[3]};
        default: throw GameError(Fault::Value, fmt::format("a vector has 2 to 4 numbers, not {}", floats.size()));
    }
}

double Value::number() const {
    if (kind_ == Kind::Float) return std::get<double>(data_);
    if (!isWhole()) refuse("a number");
    const std::int64_t bits = std::get<std::int64_t>(data_);
    return kind_ == Kind::UInt ? static_cast<double>(static_cast<std::uint64_t>(bits)) : static_cast<double>(bits);
}

std::span<const float> Value::floats() const {
    if (!isVector()) refuse("a vector");
    return {std::get<Floats>(data_).values,
            2 + static_cast<std::size_t>(kind_) - static_cast<std::size_t>(Kind::Vector2)};
}

const Address& Value::address() const {
    if (kind_ != Kind::Mailbox) refuse("a mailbox");
    return std::get<Address>(data_);
}

const Value* Value::find(std::string_view key) const {
    for (const auto& [name, value] : entries()) {
        if (name.kind_ == Kind::Text && name.bytes() == key) return &value;
    }
    return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
    const Value* found = find(key);
    if (found == nullptr) throw GameError(Fault::Name, fmt::format("{} has no '{}'", show(), key));
    return *found;
}

void Value::set(std::string_view key, Value value) {
    if (const Value* found = find(key)) {
        const_cast<Value&>(*found) = std::move(value);
    } else {
        entries().emplace_back(key, std::move(value));
    }
}

std::string Value::show() const {
    std::string out;
    showInto(*this, out);
    return out.size() > kLongestShown ? out.substr(0, kLongestShown) + "..." : out;
}

bool Value::operator==(const Value& other) const { return kind_ == other.kind_ && data_ == other.data_; }

void Value::refuse(std::string_view wanted) const {
    throw GameError(Fault::Type, fmt::format("expected {}, not {}", wanted, show()));
}

void Value::refuseRange(std::int64_t least, std::uint64_t most) const {
    throw GameError(Fault::Value, fmt::format("expected a number from {} to {}, not {}", least, most, show()));
}

bool isUtf8(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size();) {
        const auto lead = static_cast<std::uint8_t>(bytes[at++]);
        if (lead < 0x80) continue;
        const int more = std::countl_one(lead) - 1;
        if (more < 1 || more > 3 || bytes.size() - at < static_cast<std::size_t>(more)) return false;
        std::uint32_t point = lead & (0x3fU >> more);
        for (const char next : bytes.substr(at, more)) {
            if ((next & 0xc0) != 0x80) return false;
            point = (point << 6) | (next & 0x3f);
        }
        at += more;
        constexpr std::uint32_t kLeast[] = {0, 0x80, 0x800, 0x10000};
        if (point < kLeast[more] || point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) return false;
    }
    return true;
}

}  // namespace apollo::bw
