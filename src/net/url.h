#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orrery {

/// Only ASCII letters change, whatever the locale.
[[nodiscard]] inline std::string inLowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lower;
}

/// NAME, NAME:PORT or [ADDRESS]:PORT, as a URL or a Host header has it.
struct Authority {
    std::string text;        ///< In lower case, as is the next.
    std::string host;        ///< Without brackets.
    std::uint16_t port = 0;  ///< 0 if none is given.

    [[nodiscard]] static std::optional<Authority> parse(std::string_view given) {
        Authority parsed{inLowerCase(given), {}};
        std::string_view host = parsed.text;
        if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
            const char* end = host.data() + host.size();
            if (std::from_chars(&host[colon] + 1, end, parsed.port).ptr != end || parsed.port == 0) return std::nullopt;
            host = host.substr(0, colon);
        }
        const bool isBracketed = host.starts_with('[') && host.ends_with(']');
        if (isBracketed) host = host.substr(1, host.size() - 2);
        const char* allowed = isBracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz-_.";
        if (host.empty() || host.find_first_not_of(allowed) != std::string_view::npos) return std::nullopt;
        parsed.host = host;
        return parsed;
    }
};

/// One of HTTP or WebSocket, with or without TLS.
struct Url {
    std::string scheme;  ///< In lower case.
    Authority authority;
    std::string path;  ///< Without the query or the fragment. It may be empty.

    [[nodiscard]] bool isSecure() const { return scheme == "https" || scheme == "wss"; }
    [[nodiscard]] std::uint16_t usualPort() const { return isSecure() ? 443 : 80; }

    [[nodiscard]] static std::optional<Url> parse(std::string_view text) {
        text = text.substr(0, text.find_first_of("?#"));
        const std::size_t schemeEnd = text.find("://");
        const auto isOdd = [](unsigned char letter) { return letter <= ' ' || letter >= 0x7f; };
        if (schemeEnd == std::string_view::npos || std::ranges::any_of(text, isOdd)) return std::nullopt;
        const std::string_view rest = text.substr(schemeEnd + 3);
        const std::optional<Authority> authority = Authority::parse(rest.substr(0, rest.find('/')));
        if (!authority) return std::nullopt;
        Url url{inLowerCase(text.substr(0, schemeEnd)), *authority, std::string(rest.substr(authority->text.size()))};
        return url.isSecure() || url.scheme == "http" || url.scheme == "ws" ? std::optional(url) : std::nullopt;
    }
};

}  // namespace orrery
