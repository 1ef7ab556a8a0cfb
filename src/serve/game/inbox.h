#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/sessions.h>

#include "serve/http/server.h"

namespace orrery::game {

/// Where the network's thread leaves what players' sockets have done, for the game's thread to pick up.
class Inbox : public std::enable_shared_from_this<Inbox> {
public:
    struct Event {
        enum class Kind : std::uint8_t { Opened, Message, Closed };

        Kind kind;
        std::uint64_t connection;
        std::size_t size = 0;                    ///< Of the address or the message, which is next in the batch's bytes.
        std::shared_ptr<http::Socket> socket{};  ///< When it has opened.
    };

    /// In order. It is used again, so that a message costs no allocation.
    struct Batch {
        std::vector<Event> events;
        std::string bytes;
    };

    /// Adds the players' route. The sockets' limits lie beyond the sessions' own, which tell a client what it did.
    void listen(http::Server& web, std::size_t connections, const apollo::bw::SessionOptions& sessions);

    /// Replaces the contents of `batch` with all that has happened since the last call.
    void take(Batch& batch);

private:
    class Listener;

    void add(Event event, std::string_view bytes = {});

    std::mutex mutex_;
    Batch waiting_;
    std::uint64_t connections_ = 0;
};

}  // namespace orrery::game
