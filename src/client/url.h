#pragma once

#include <string>
#include <string_view>

namespace orrery::client {

/// Where a game's WebSocket is.
struct GameUrl {
    /// From the URL of the game's page, or of the socket itself. Throws std::invalid_argument.
    explicit GameUrl(std::string_view url);

    bool isSecure = false;
    std::string authority;  ///< As the Host header has it.
    std::string host;       ///< Without the brackets of an IPv6 address.
    std::string port;
    std::string path;
};

}  // namespace orrery::client
