#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <apollo/bw/convert.h>
#include <apollo/bw/definitions.h>

namespace apollo::bw {

/// How a two-way call ended.
struct Answer {
    List values = {};
    /// Empty for success. Else "BWNoSuchEntityError", "BWNoSuchCellEntityError", "BWTimeoutError", "BWInternalError"
    /// if the method threw, or what it gave to Reply::fail().
    std::string error = {};
    std::string message = {};

    explicit operator bool() const { return error.empty(); }
};
using AnswerHandler = std::function<void(const Answer&)>;

/// A method's name, looked up and checked against the C++ types once, by Server::method(). It serves every type and
/// side that has the name, and lasts as long as its server.
template <class... Args>
class Method {
public:
    Method() = default;

private:
    friend class Server;
    friend class Mailbox;

    std::string_view name_;
    /// By 2 × type + side; null unless the arguments are exactly Args.
    const MethodDef* const* exact_ = nullptr;
    const Server* server_ = nullptr;
};

/// The way to call an entity's methods. A call is checked, encoded and queued, and runs in a later pass, in the order
/// of sending; one to an entity that has gone by then is dropped and counted. A call that does not fit its definition,
/// or finds the queue full, throws GameError. A mailbox must not be used after its server has ended.
class Mailbox {
public:
    /// Reaches nobody, and calls throw.
    Mailbox() = default;
    explicit Mailbox(const Address& address) : address_(address) {}

    explicit operator bool() const { return address_.id != INVALID_ENTITY_ID; }
    bool operator==(const Mailbox&) const = default;

    [[nodiscard]] const Address& address() const { return address_; }
    [[nodiscard]] EntityId id() const { return address_.id; }
    [[nodiscard]] const EntityType& type() const;
    [[nodiscard]] Side side() const { return static_cast<Side>(std::min(address_.route, Route::Client)); }

    /// The same entity's other mailboxes.
    [[nodiscard]] Mailbox base() const { return by(Route::Base); }
    [[nodiscard]] Mailbox cell() const { return by(Route::Cell); }
    [[nodiscard]] Mailbox client() const { return by(Route::Client); }
    [[nodiscard]] Mailbox by(Route route) const {
        return Mailbox({.id = address_.id, .type = address_.type, .route = route, .server = address_.server});
    }

    template <class... Args>
    void call(std::string_view method, const Args&... args) const {
        send(type().method(side(), method), std::array<Value, sizeof...(Args)>{Value(args)...});
    }

    /// The quickest way: numbers and vectors of exactly the defined types are copied straight into the queue.
    template <class... Args>
    void call(const Method<Args...>& method, const std::type_identity_t<Args>&... args) const {
        if constexpr ((Plain<Args> && ...)) {
            if (address_.route <= Route::Cell && address_.server == method.server_ && method.exact_ != nullptr) {
                if (const MethodDef* exact = method.exact_[(2 * address_.type) + static_cast<int>(address_.route)]) {
                    [[maybe_unused]] char* room = post(*exact, (sizeof(Args) + ... + 0));
                    ((std::memcpy(room, &args, sizeof args), room += sizeof args), ...);
                    return;
                }
            }
        }
        call(method.name_, args...);
    }

    /// Calls a method that has ReturnValues. `onAnswer` is called exactly once, in a later pass.
    template <class... Args>
    void ask(std::string_view method, AnswerHandler onAnswer, const Args&... args) const {
        send(type().method(side(), method), std::array<Value, sizeof...(Args)>{Value(args)...}, std::move(onAnswer));
    }

    /// For a method of this mailbox's type and side.
    void send(const MethodDef& method, std::span<const Value> args, AnswerHandler onAnswer = {}) const;
    /// The same for arguments that the caller has checked and encoded, for Peer::Client if it is a client method.
    void sendEncoded(const MethodDef& method, std::string_view args, AnswerHandler onAnswer = {}) const;

private:
    /// Queues a letter, and returns the room for its arguments.
    [[nodiscard]] char* post(const MethodDef& method, std::size_t size) const;

    Address address_;
};

template <>
struct Convert<Mailbox> {
    static Value toValue(const Mailbox& mailbox) { return mailbox.address(); }
    static Mailbox fromValue(const Value& value) { return value.isNone() ? Mailbox() : Mailbox(value.address()); }
};

}  // namespace apollo::bw
