#include "client/url.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <stdexcept>

#include <apollo/bw/protocol.h>
#include <fmt/core.h>

namespace orrery::client {
namespace {

std::string lowered(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

bool isThisMachine(const std::string& host) {
    in_addr address{};
    const bool isLoopback = inet_pton(AF_INET, host.c_str(), &address) == 1 && host.starts_with("127.");
    return isLoopback || host == "localhost" || host == "::1";
}

bool isPort(std::string_view text) {
    std::uint16_t port = 0;
    return std::from_chars(text.begin(), text.end(), port).ptr == text.end() && port != 0;
}

}  // namespace

GameUrl::GameUrl(std::string_view url) {
    const std::size_t schemeEnd = std::min(url.find("://"), url.size());
    const std::string scheme = lowered(url.substr(0, schemeEnd));
    std::string_view rest = url.substr(std::min(schemeEnd + 3, url.size()));
    rest = rest.substr(0, rest.find_first_of("?#"));
    isSecure = scheme == "wss" || scheme == "https";
    authority = lowered(rest.substr(0, rest.find('/')));
    path = rest.substr(authority.size());

    const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
    host = authority.substr(0, colon);
    port = isSecure ? "443" : "80";
    if (colon != std::string::npos) port = authority.substr(colon + 1);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    const auto isOdd = [](unsigned char letter) { return letter <= ' ' || letter >= 0x7f; };
    if ((!isSecure && scheme != "ws" && scheme != "http") || host.empty() || host.find('@') != std::string::npos ||
        !isPort(port) || std::ranges::any_of(rest, isOdd)) {
        throw std::invalid_argument(fmt::format(
            "'{}' is not a game's URL, which is like http://localhost:8642/ or https://example.org/meadow/", url));
    }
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
