#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <apollo/bw/codec.h>
#include <apollo/bw/mailbox.h>

namespace apollo::bw {

/// The way back to the caller of a two-way method. It can be kept, to answer later. Only the first answer counts, and
/// none does if the caller is not waiting.
class Reply {
public:
    Reply() = default;
    Reply(Server& server, std::uint64_t ticket) : server_(&server), ticket_(ticket) {}

    /// Whether the caller asked for an answer.
    explicit operator bool() const { return ticket_ != 0; }

    /// Throws GameError unless they are the method's ReturnValues.
    void send(std::span<const Value> values) const;
    template <class... Results>
    void operator()(const Results&... results) const {
        send(std::array<Value, sizeof...(Results)>{Value(results)...});
    }
    void fail(std::string error, std::string message) const;

private:
    Server* server_ = nullptr;
    std::uint64_t ticket_ = 0;
};

/// A call as it is delivered. It lasts until the method returns.
struct Call {
    const MethodDef& method;
    ByteReader args;  ///< They were checked when they were sent.
    EntityId caller;  ///< The player whose client made the call; 0 if the server's own code did.
    Reply reply;
    bool deferred = false;  ///< The method has taken the reply, to answer by itself.
};

class ServerEntity;
using MethodHandler = std::function<void(ServerEntity&, Call&)>;

namespace detail {

template <class T>
T readArgument(Call& call, std::size_t index) {
    const DataType& type = *call.method.args[index].type;
    if constexpr (Plain<T>) {
        if (type.kind == kPlainKind<T>) [[likely]]
            return call.args.read<T>();
    }
    return decode(type, call.args).as<T>();
}

template <class Result>
void answerWith(const Reply& reply, const Result& result) {
    if constexpr (requires { std::tuple_size<Result>::value; }) {  // NOLINT(modernize-type-traits): _v is an error
        std::apply(reply, result);
    } else {
        reply(result);
    }
}

/// Calls `function` with the call's arguments, and answers with its result.
template <class... Args, std::size_t... Index, class Function>
void invoke(Call& call, std::index_sequence<Index...>, const Function& function) {
    // The braces fix the order of reading.
    std::tuple<std::decay_t<Args>...> args{readArgument<std::decay_t<Args>>(call, Index)...};
    if constexpr (std::is_void_v<decltype(std::apply(function, std::move(args)))>) {
        std::apply(function, std::move(args));
        if (call.reply && !call.deferred) call.reply();
    } else {
        answerWith(call.reply, std::apply(function, std::move(args)));
    }
}

}  // namespace detail
}  // namespace apollo::bw
