#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <orrery/serve/address.h>

#include "serve/http/message.h"

namespace orrery::http {

/// Why a WebSocket was closed. An application's own codes are 4000 to 4999.
enum class CloseCode : std::uint16_t { Normal = 1000, GoingAway = 1001, Malformed = 1007, Refused = 1008 };

enum class Content : std::uint8_t { Binary, Text };

/// What one route allows. A connection that goes past a limit is closed, and no other notices.
struct SocketLimits {
    std::size_t connections = 10'000;
    std::size_t messageBytes = 4096;                 ///< Of one message that arrives.
    double messagesPerSecond = 100;                  ///< That arrive; two seconds' worth may come at once.
    std::size_t queuedBytes = std::size_t{1} << 20;  ///< That wait to be sent, beyond which no message may join them.
    std::chrono::milliseconds idle{30'000};  ///< Of silence. A ping goes out at half time, which a live peer answers.
};

/// One end of a WebSocket. Every call is safe on any thread, never blocks, and is harmless after the server has gone.
class Socket {
public:
    virtual ~Socket() = default;

    /// Queues a message; they arrive in order. False if the socket has closed, or closes now because its queue is full.
    virtual bool send(std::string message, Content content = Content::Binary) = 0;
    /// Not yet handed to the operating system. Whoever can skip a message looks here first.
    [[nodiscard]] virtual std::size_t queuedBytes() const = 0;
    /// Sends what is queued, and then closes. No more is received. The peer sees up to 123 bytes of `reason`.
    virtual void close(CloseCode code, std::string_view reason) = 0;
};

/// Hears one WebSocket, on the server's thread, which it must not hold up. It is destroyed when the socket has closed.
class SocketListener {
public:
    virtual ~SocketListener() = default;

    /// `message` is valid during the call. An exception closes the socket as Malformed, with its text as the reason.
    virtual void received(std::string_view message, Content content) = 0;
};

/// An exception gives the status 500.
using PageHandler = std::function<Response(const Request&)>;
/// Is given a socket that has just opened. To turn it away, close it and return null.
using SocketHandler = std::function<std::unique_ptr<SocketListener>(const Request&, const std::shared_ptr<Socket>&)>;

/// HTTP and WebSocket, with or without TLS, on one thread of its own, which also runs every handler.
/// A request with a foreign Host or Origin reaches no handler.
class Server {
public:
    static constexpr std::size_t kMaxConnections = 20'000;
    static constexpr std::size_t kMaxConnectionsOfPeer = 256;  ///< From one address, unless that is loopback.
    static constexpr std::size_t kMaxHeaderBytes = 16 * 1024;
    static constexpr std::chrono::seconds kPatience{10};  ///< For a handshake, a request, or a part of a response.

    /// Takes the port. Throws InputError for an address that is unsafe or cannot be had.
    explicit Server(const ServerAddress& address);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Closes the sockets as GoingAway, and gives them a moment to send what is queued. No handler runs after it.
    ~Server();

    /// Answers GET and HEAD. A `path` that ends in a slash also takes all below it; the longest match wins.
    void addPage(std::string path, PageHandler handler);
    void addSocket(std::string path, SocketLimits limits, SocketHandler handler);
    /// Once, after the last route has been added.
    void start();

    [[nodiscard]] std::uint16_t port() const;
    /// Of the root as a browser reaches it, with a slash at the end.
    [[nodiscard]] std::string url() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace orrery::http
