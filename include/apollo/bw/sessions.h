#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <apollo/bw/protocol.h>
#include <apollo/bw/server.h>

namespace apollo::bw {

namespace replication {
class Switchboard;
}

/// The way to one client: anything that delivers whole messages, in order. Its calls come on the server's thread. They
/// must not block or throw, nor call the sessions or the server.
class Link {
public:
    virtual ~Link() = default;

    /// `message` is valid during the call.
    virtual void send(std::string_view message) = 0;
    /// What has been sent and still waits. While that is much, the client is sent only what cannot be made up later.
    [[nodiscard]] virtual std::size_t queuedBytes() const = 0;
    /// The last call: deliver what is queued, which ends in the reason, and hang up.
    virtual void close(Farewell farewell, std::string_view text) = 0;
};

/// What each client is allowed.
struct SessionOptions {
    /// To the client. Beyond it, the moves and changes of far entities wait for those of near ones.
    double bytesPerSecond = 32'000;
    /// A client with more than this waiting in its link is closed as TooSlow.
    std::size_t maxQueuedBytes = std::size_t{1} << 20;
    /// From the client, which is closed as TooFast beyond them. Two seconds' worth may come at once.
    double requestsPerSecond = 500;
    double requestBytesPerSecond = 40'960;
    double loginSeconds = 30;  ///< From open() until it has a player.
};

/// Counts since the sessions began.
struct SessionCounts {
    std::uint64_t bytesSent = 0;
    std::uint64_t bytesReceived = 0;
    std::uint64_t moves = 0;  ///< These three count records sent.
    std::uint64_t enters = 0;
    std::uint64_t leaves = 0;
    std::uint64_t rationed = 0;  ///< Ticks of one client in which something had to wait.
    std::uint64_t expelled = 0;  ///< Sessions closed as Malformed, TooFast or TooSlow.
    std::size_t open = 0;        ///< As of now, logged in or not.
};

/// What a client claims. The name is UTF-8 with no control character, and is not empty.
struct Login {
    ClientId client = 0;
    std::string name;
    std::string password;
    std::string address;
};

/// A server's clients: it reads what they send, and at the end of each tick sends each what it may see. It is the
/// server's observer, and must end before the server does. Use it on the server's thread, outside the game's callbacks.
/// Calls that name a client that has gone do nothing.
class Sessions {
public:
    /// Is to check the password, on any thread and for as long as it takes, and then have admit() or close() called.
    using LoginHandler = std::function<void(Login)>;

    Sessions(Server& server, LoginHandler onLogin, SessionOptions options = {});
    Sessions(const Sessions&) = delete;
    Sessions& operator=(const Sessions&) = delete;
    /// Closes what is open, as Shutdown.
    ~Sessions();

    /// A connection has been made. The address and port are for the login handler and onLogOnAttempt().
    ClientId open(std::shared_ptr<Link> link, std::string address = {}, std::uint16_t port = 0);
    /// One whole message. Whatever it holds, the worst that follows is the end of this session.
    void receive(ClientId client, std::string_view message);
    /// The password was right: logs the client on to the entity of this type whose Identifier is `account`.
    void admit(ClientId client, std::string typeName, std::string account);
    /// Refuses a login, drops a player, or with Farewell::Lost says that the connection has gone.
    void close(ClientId client, Farewell farewell, std::string_view text = {});
    /// Before Server::stop(), so that clients learn the true reason.
    void closeAll(Farewell farewell, std::string_view text = {});

    [[nodiscard]] SessionCounts counts() const;

private:
    std::shared_ptr<replication::Switchboard> switchboard_;
};

}  // namespace apollo::bw
