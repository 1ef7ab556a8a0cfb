#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "client/arena.h"
#include "serve/http/server.h"

namespace arena {

/// The arena on a WebSocket of the loopback interface, at a hundred ticks a second.
class Host {
public:
    explicit Host(orrery::ServerAddress address = {}) {
        address.port = 0;
        web_ = std::make_unique<orrery::http::Server>(address);
        web_->addSocket("/play", {.messageBytes = bw::protocol::kMaxRequestBytes, .messagesPerSecond = 1000},
                        [this](const auto&, const auto& socket) { return std::make_unique<Guest>(*this, socket); });
        web_->start();
        ticker_ = std::jthread([this](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
                with([](Arena& arena) { arena.tick(); });
            }
        });
    }

    [[nodiscard]] std::string url() const { return web_->url(); }
    void unplug() { web_.reset(); }

    template <class Work>
    void with(const Work& work) {
        const std::scoped_lock lock(mutex_);
        work(arena_);
    }

private:
    struct SocketLink : bw::Link {
        explicit SocketLink(std::shared_ptr<orrery::http::Socket> given) : socket(std::move(given)) {}

        void send(std::string_view message) override { socket->send(std::string(message)); }
        [[nodiscard]] std::size_t queuedBytes() const override { return socket->queuedBytes(); }
        void close(Farewell /*farewell*/, std::string_view text) override {
            socket->close(orrery::http::CloseCode::Normal, text);
        }

        std::shared_ptr<orrery::http::Socket> socket;
    };

    class Guest : public orrery::http::SocketListener {
    public:
        Guest(Host& host, const std::shared_ptr<orrery::http::Socket>& socket) : host_(host) {
            host_.with([&](Arena& arena) { number_ = arena.sessions.open(std::make_shared<SocketLink>(socket)); });
        }
        ~Guest() override {
            host_.with([&](Arena& arena) { arena.sessions.close(number_, Farewell::Lost); });
        }

        void received(std::string_view message, orrery::http::Content /*content*/) override {
            host_.with([&](Arena& arena) { arena.sessions.receive(number_, message); });
        }

    private:
        Host& host_;
        bw::ClientId number_ = 0;
    };

    std::mutex mutex_;
    Arena arena_;
    std::unique_ptr<orrery::http::Server> web_;
    std::jthread ticker_;
};

}  // namespace arena
