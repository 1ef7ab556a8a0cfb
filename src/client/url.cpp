#include "client/url.h"

#include <arpa/inet.h>

#include <stdexcept>

#include <apollo/bw/protocol.h>
#include <fmt/core.h>

#include "net/url.h"

namespace orrery::client {
namespace {

bool isThisMachine(const std::string& host) {
    in_addr address{};
    const bool isLoopback = inet_pton(AF_INET, host.c_str(), &address) == 1 && host.starts_with("127.");
    return isLoopback || host == "localhost" || host == "::1";
}

}  // namespace

GameUrl::GameUrl(std::string_view url) {
    const std::optional<Url> parsed = Url::parse(url);
    if (!parsed) {
        throw std::invalid_argument(fmt::format(
            "'{}' is not a game's URL, which is like http://localhost:8642/ or https://example.org/meadow/", url));
    }
    isSecure = parsed->isSecure();
    authority = parsed->authority.text;
    host = parsed->authority.host;
    port = std::to_string(parsed->authority.port != 0 ? parsed->authority.port : parsed->usualPort());
    path = parsed->path;
    if (!isSecure && !isThisMachine(host)) {
        throw std::invalid_argument(
            fmt::format("'{}' would send the password unencrypted to another machine; use https:// or wss://", url));
    }

    const std::string socket = '/' + std::string(apollo::bw::protocol::kPath);
    if (path.ends_with(socket)) return;
    if (path.ends_with('/')) path.pop_back();
    path += socket;
}

}  // namespace orrery::client
