#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <apollo/bw/codec.h>
#include <apollo/bw/definitions.h>

namespace apollo::bw {

/// Why a session ended. Clients learn these numbers, so a new one goes last.
enum class Farewell : std::uint8_t {
    Lost,           ///< The connection failed, or closed without a word.
    Left,           ///< The client's own choice.
    Malformed,      ///< One end could not read the other.
    Version,        ///< They speak different versions of the protocol.
    BadLogin,       ///< The name or the password.
    Banned,         ///< The account or the address.
    TooManyLogins,  ///< Try again later.
    Full,           ///< The server takes no more players.
    Rejected,       ///< The game refused the log-on.
    TimedOut,       ///< The client did not log in.
    TooFast,        ///< The client sent more than its rate.
    TooSlow,        ///< The client did not read what it was sent.
    Dropped,        ///< By the game, by an operator, or for another log-on to the account.
    Shutdown,
};

/// Such as "bad login".
[[nodiscard]] std::string_view nameOf(Farewell farewell);

/// What both ends of a game's connection share. docs/game-protocol.md describes the bytes.
namespace protocol {

inline constexpr std::uint8_t kVersion = 1;
/// Of the WebSocket, below a game's URL.
inline constexpr std::string_view kPath = "play";

inline constexpr std::size_t kMaxNameBytes = 64;
inline constexpr std::size_t kMaxPasswordBytes = 1024;
inline constexpr std::size_t kMaxRequestBytes = 64 * 1024;  ///< Of one message from a client.

/// The first byte of what a client sends.
enum class Request : std::uint8_t { Login = 1, Move, Call };

/// The first byte of what a server sends, unless that has kMove set.
enum class Record : std::uint8_t {
    Welcome = 1,
    Goodbye,
    Tick,
    Player,
    Cell,
    NoCell,
    Place,
    Enter,
    Leave,
    Change,
    Call,
    Answer
};

/// The first byte of a move: kMove, a Width shifted by kWidthShift, and the fields that follow.
inline constexpr std::uint8_t kMove = 0x80;
inline constexpr unsigned kWidthShift = 5;
inline constexpr std::uint8_t kGround = 1;  ///< x and z.
inline constexpr std::uint8_t kHeight = 2;
inline constexpr std::uint8_t kRoll = 4;
inline constexpr std::uint8_t kPitch = 8;
inline constexpr std::uint8_t kYaw = 16;
inline constexpr std::uint8_t kAllFields = 31;

/// How many low bytes of each coordinate a move has. The reader takes the nearest number that ends in them.
enum class Width : std::uint8_t { One, Two, Four };

/// Where another entity is, and how it is turned, as exactly as clients know it.
struct Pose {
    std::array<std::int32_t, 3> centimetres{};  ///< x, y and z.
    std::array<std::uint8_t, 3> angles{};       ///< Roll, pitch and yaw, in 256ths of a turn.

    /// The nearest. Coordinates stop at 21,000 km.
    [[nodiscard]] static Pose of(Vector3 position, Vector3 direction);
    [[nodiscard]] Vector3 position() const;
    /// From -π up to π.
    [[nodiscard]] Vector3 direction() const;

    static constexpr std::size_t kMaxBytes = 15;
    /// Returns the end of what it wrote. `out` has room for kMaxBytes, all of which it may touch.
    char* write(char* out, std::uint8_t fields, Width width) const;
    void read(ByteReader& in, std::uint8_t fields, Width width);

    bool operator==(const Pose&) const = default;
};

/// For what Definitions::forClients() gives.
void encodeDefinitions(const Definitions& definitions, ByteWriter& out);
/// Throws GameError.
[[nodiscard]] Definitions decodeDefinitions(ByteReader& in);

}  // namespace protocol
}  // namespace apollo::bw
