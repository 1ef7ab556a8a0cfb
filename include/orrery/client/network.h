#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include <orrery/client/client.h>

namespace orrery::client {

/// WebSocket connections, thousands if need be, that all run on the thread that calls run().
class Network {
public:
    /// Is told the size of each message, after the client has read it.
    using Meter = std::function<void(std::size_t bytes)>;

    /// Servers' certificates must be signed by one in `trusted`, a PEM file, or by default by one that the system
    /// trusts. Throws std::invalid_argument if it cannot be read.
    explicit Network(const std::filesystem::path& trusted = {});
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    /// Cuts what is still open, and calls no hooks.
    ~Network();

    /// Begins to connect to a game's URL, such as https://example.org/meadow/ or ws://localhost:8642. A failure ends
    /// the session as Farewell::Lost. Throws std::invalid_argument for what is no such URL, and for one without TLS
    /// that leads off this machine, where the password could be read on its way.
    void connect(std::string_view url, std::shared_ptr<Client> client, Meter meter = {});

    /// Sends, receives and calls hooks for so long, or until nothing is open. With 0, it does only what needs no wait:
    /// call it so once a frame. What a hook throws comes out here, and run() can then be called again.
    /// Returns whether it caught up: whether at some moment there was nothing to do.
    bool run(double seconds);

    /// Connections that have not ended.
    [[nodiscard]] std::size_t open() const;

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace orrery::client
