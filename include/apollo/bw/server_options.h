#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <apollo/bw/database.h>

namespace orrery {
class Simulation;
}

namespace apollo::bw {

struct ServerOptions {
    double ticksPerSecond = 10;
    /// Without one, writes and loads fail, and each log-on makes a new entity unless the account's is still alive.
    std::shared_ptr<Database> database = {};
    /// The ecosystem, if the game has one. The host advances it, between the server's ticks.
    std::shared_ptr<orrery::Simulation> world = {};
    /// Copies the world's state for a save, and returns what writes that copy, to be called once the entities are
    /// stored.
    std::function<std::function<void()>()> takeWorld = {};
    double saveSeconds = 100;  ///< Of game time between saves; 0 for none.
    /// Whether other threads write the database and the world, so that a slow disk makes no tick late. A write may then
    /// be acknowledged some ticks later, and the database is read while it is being written.
    bool writesInBackground = false;

    float aoiRadius = 80;  ///< Metres, for a new cell part.
    float maxAoiRadius = 500;
    std::size_t maxMailBytes = std::size_t{64} << 20;  ///< In the queue. Clients may fill half of it.
    double answerSeconds = 30;                         ///< After which a two-way call fails.
};

/// Counts since the server was made.
struct ServerCounts {
    std::uint64_t mailDelivered = 0;
    std::uint64_t mailDropped = 0;  ///< Its entity had gone.
    std::uint64_t mailRefused = 0;  ///< The queue was full.
    std::uint64_t clientCallsRefused = 0;
    std::uint64_t clientMovesRefused = 0;
    std::uint64_t writes = 0;
    std::uint64_t writesFailed = 0;
    std::uint64_t saves = 0;
    std::uint64_t exceptions = 0;  ///< Thrown by the game's code, or by the database.
    std::size_t bases = 0;         ///< These three are as of now.
    std::size_t cells = 0;
    std::size_t clients = 0;
};

/// What became of a client's call or move.
enum class Admission : std::uint8_t {
    Accepted,
    Gone,       ///< The client has no player, or the entity no such part. It can happen to an honest client.
    Forbidden,  ///< The method is not exposed to this client, or it does not control the entity.
    Malformed,
    TooFast,  ///< A move beyond the top speed.
    Busy,     ///< The queue is full.
};

}  // namespace apollo::bw
