#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <orrery/serve/game.h>

namespace orrery::game {

/// One operator's connection.
struct Desk {
    std::uint64_t number = 0;
    std::filesystem::path folder{};  ///< Where the operator works, and relative paths start.
    apollo::bw::Side side = apollo::bw::Side::Base;
};

/// The server's end of GameConsole: a Unix socket that only the owner can open. It never blocks, and has no thread.
class ConsoleSocket {
public:
    static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

    /// To be called once, now or later. The desk is heard no more until then, and lasts as long.
    using Reply = std::function<void(const ConsoleReply&)>;
    using LineHandler = std::function<void(Desk&, const std::string& line, const Reply&)>;
    using LeaveHandler = std::function<void(const Desk&)>;

    /// Takes the place of any socket that an earlier process left, so hold the folder's lock.
    ConsoleSocket(const std::filesystem::path& file, LineHandler onLine, LeaveHandler onLeave);
    ConsoleSocket(const ConsoleSocket&) = delete;
    ConsoleSocket& operator=(const ConsoleSocket&) = delete;
    /// No Reply may outlive it.
    ~ConsoleSocket();

    /// Calls the handlers for some of what has arrived.
    void poll();

private:
    class Listener;
    std::unique_ptr<Listener> listener_;
};

}  // namespace orrery::game
