#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <apollo/bw/error.h>
#include <apollo/bw/ids.h>
#include <apollo/bw/vector.h>

namespace apollo::bw {

class Server;

/// Whom a mailbox reaches.
enum class Route : std::uint8_t { Base, Cell, Client, AllClients, OtherClients };

/// A mailbox as plain data.
struct Address {
    EntityId id = INVALID_ENTITY_ID;
    TypeId type = 0;
    Route route = Route::Base;
    EntityId viewer =
        INVALID_ENTITY_ID;     ///< For Route::Client: the player whose client it is, unless the entity's own.
    Server* server = nullptr;  ///< Never encoded: a reader fills in its own.

    bool operator==(const Address&) const = default;
};

class Value;
using List = std::vector<Value>;
/// Keeps its order. A FIXED_DICT's entries stand in the order of its fields.
using Dict = std::vector<std::pair<Value, Value>>;

/// Specialise it to use a type of your own as a property or an argument, with `static Value toValue(const T&)` and
/// `static T fromValue(const Value&)`. convert.h has the standard types.
template <class T>
struct Convert;

/// What a property holds and a call carries. Reading it as another kind throws GameError.
class Value {
public:
    enum class Kind : std::uint8_t {
        None,
        Bool,
        Int,
        UInt,  ///< Only for numbers that an Int cannot hold.
        Float,
        Text,  ///< UTF-8.
        Blob,
        Vector2,
        Vector3,
        Vector4,
        List,
        Tuple,
        Dict,
        Mailbox,
        Pickle,  ///< Bytes that only a script understands. No client ever sends or receives one.
    };

    Value() = default;
    template <std::same_as<bool> T>
    Value(T flag) : kind_(Kind::Bool), data_(std::int64_t{flag}) {}
    template <std::integral T>
        requires(!std::same_as<T, bool>)
    Value(T number)
        : kind_(number > 0 && static_cast<std::int64_t>(number) < 0 ? Kind::UInt : Kind::Int),
          data_(static_cast<std::int64_t>(number)) {}
    template <std::floating_point T>
    Value(T number) : kind_(Kind::Float), data_(static_cast<double>(number)) {}
    Value(std::string text) : kind_(Kind::Text), data_(std::move(text)) {}
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    Value(Vector2 vector) : kind_(Kind::Vector2), data_(Floats{{vector.x, vector.y}}) {}
    Value(Vector3 vector) : kind_(Kind::Vector3), data_(Floats{{vector.x, vector.y, vector.z}}) {}
    Value(Vector4 vector) : kind_(Kind::Vector4), data_(Floats{{vector.x, vector.y, vector.z, vector.w}}) {}
    Value(List items);
    Value(Dict entries);
    /// None for id 0.
    Value(const Address& address);
    template <class T>
        requires requires(const T& own) { Convert<T>::toValue(own); }
    Value(const T& own) : Value(Convert<T>::toValue(own)) {}

    [[nodiscard]] static Value blob(std::string bytes);
    [[nodiscard]] static Value pickle(std::string bytes);
    [[nodiscard]] static Value tuple(List items);
    /// Of two, three or four floats.
    [[nodiscard]] static Value vector(std::span<const float> floats);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool isNone() const { return kind_ == Kind::None; }
    [[nodiscard]] bool isWhole() const { return kind_ >= Kind::Bool && kind_ <= Kind::UInt; }
    [[nodiscard]] bool isNumber() const { return kind_ >= Kind::Bool && kind_ <= Kind::Float; }
    [[nodiscard]] bool isVector() const { return kind_ >= Kind::Vector2 && kind_ <= Kind::Vector4; }
    [[nodiscard]] bool isSequence() const { return kind_ == Kind::List || kind_ == Kind::Tuple; }

    /// As a number that can hold it, or as any type that has a Convert.
    template <class T>
    [[nodiscard]] T as() const {
        if constexpr (std::same_as<T, bool>) {
            return number() != 0;
        } else if constexpr (std::integral<T>) {
            if (!isWhole()) refuse("a whole number");
            const std::int64_t bits = *std::get_if<std::int64_t>(&data_);
            if (kind_ == Kind::UInt ? !std::in_range<T>(static_cast<std::uint64_t>(bits)) : !std::in_range<T>(bits)) {
                refuseRange(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
            }
            return static_cast<T>(bits);
        } else if constexpr (std::floating_point<T>) {
            return static_cast<T>(number());
        } else if constexpr (std::same_as<T, Value>) {
            return *this;
        } else {
            return Convert<T>::fromValue(*this);
        }
    }

    [[nodiscard]] double number() const;
    /// Of a Text, a Blob or a Pickle.
    [[nodiscard]] const std::string& bytes() const { return held<std::string>("a string"); }
    [[nodiscard]] std::span<const float> floats() const;
    /// Of a List or a Tuple.
    [[nodiscard]] const List& items() const { return held<List>("a list"); }
    [[nodiscard]] List& items() { return const_cast<List&>(held<List>("a list")); }
    [[nodiscard]] const Dict& entries() const { return held<Dict>("a dict"); }
    [[nodiscard]] Dict& entries() { return const_cast<Dict&>(held<Dict>("a dict")); }
    [[nodiscard]] const Address& address() const;

    /// A Dict's value for a text key; null if it has none.
    [[nodiscard]] const Value* find(std::string_view key) const;
    [[nodiscard]] const Value& operator[](std::string_view key) const;
    /// Adds or replaces.
    void set(std::string_view key, Value value);

    /// As Python would write it, cut short if long: for messages.
    [[nodiscard]] std::string show() const;

    bool operator==(const Value& other) const;

    /// Throws GameError: "expected WANTED, not THIS".
    [[noreturn]] void refuse(std::string_view wanted) const;

private:
    struct Floats {
        float values[4];

        bool operator==(const Floats&) const = default;
    };

    template <class T>
    [[nodiscard]] const T& held(const char* wanted) const {
        const T* found = std::get_if<T>(&data_);
        if (found == nullptr) [[unlikely]]
            refuse(wanted);
        return *found;
    }

    [[noreturn]] void refuseRange(std::int64_t least, std::uint64_t most) const;

    Kind kind_ = Kind::None;
    std::variant<std::int64_t, double, Floats, Address, std::string, List, Dict> data_;
};

[[nodiscard]] bool isUtf8(std::string_view bytes);

}  // namespace apollo::bw
