#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace orrery {

/// Where a server listens, and by what name it is reached.
struct ServerAddress {
    static constexpr std::uint16_t kUsualPort = 8642;

    std::string listen = "127.0.0.1";     ///< An IP address. Any but loopback needs `cert` and `key`.
    std::optional<std::uint16_t> port{};  ///< 0 is any free one. By default the usual one if it is free, else any.
    std::filesystem::path cert{};         ///< A certificate chain, in PEM.
    std::filesystem::path key{};          ///< Its private key, in PEM.
    std::string publicUrl{};              ///< What browsers see of a proxy in front, as in https://example.org/meadow/.
};

}  // namespace orrery
