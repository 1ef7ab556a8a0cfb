#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace orrery::http {

/// A secret of 128 bits, in hexadecimal.
[[nodiscard]] inline std::string newToken() {
    std::array<unsigned char, 16> bytes{};
    if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("there are no random bytes for a token");
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Takes as long wherever they differ.
[[nodiscard]] inline bool isToken(std::string_view given, std::string_view token) {
    return given.size() == token.size() && CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0;
}

}  // namespace orrery::http
