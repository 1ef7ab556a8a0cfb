#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "serve/http/server.h"
#include "serve/viewer/orders.h"

namespace orrery::viewer {

/// Where the server's thread leaves what watchers have said, for the simulation's thread to pick up.
class Gallery : public std::enable_shared_from_this<Gallery> {
public:
    static constexpr std::size_t kMaxWaitingOrders = 256;

    struct Seat {
        std::shared_ptr<http::Socket> socket;
        View view{};
        std::uint64_t views = 0;  ///< How many it has asked for.
        std::uint64_t acks = 0;
    };

    struct News {
        std::map<std::uint64_t, Seat> seats;  ///< All who are there, by number.
        std::vector<Order> orders;
    };

    /// The seat is taken for as long as the listener lives.
    [[nodiscard]] std::unique_ptr<http::SocketListener> seat(std::shared_ptr<http::Socket> socket);

    [[nodiscard]] bool hasNews() const { return hasNews_; }
    [[nodiscard]] News takeNews();
    void waitForNews(std::chrono::steady_clock::time_point until);

private:
    class Listener;

    template <class Change>
    void report(const Change& change);

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::atomic<bool> hasNews_ = false;
    News news_;
    std::uint64_t seated_ = 0;
};

}  // namespace orrery::viewer
