#pragma once

#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "apollo/bw/replication/replicator.h"
#include "net/rate_limit.h"

namespace apollo::bw::replication {

/// What is behind Sessions: the life of each, from its opening to its farewell, and its requests.
class Switchboard final : public Replicator, public std::enable_shared_from_this<Switchboard> {
public:
    Switchboard(Server& server, Sessions::LoginHandler onLogin, const SessionOptions& options);

    ClientId open(std::shared_ptr<Link> link, std::string address, std::uint16_t port);
    void receive(ClientId client, std::string_view message);
    void admit(ClientId client, std::string typeName, std::string account);
    void close(ClientId client, Farewell farewell, std::string_view text);
    void closeAll(Farewell farewell, std::string_view text);
    [[nodiscard]] SessionCounts currentCounts();
    using Replicator::server;

    void clientDropped(ClientId client, std::string_view reason) override { hangUp(client, Farewell::Dropped, reason); }
    void tickEnded() override;

private:
    using Clock = orrery::RateLimit::Clock;
    enum class State : std::uint8_t { New, Checking, LoggingOn, Playing };

    struct Session {
        std::shared_ptr<Link> link;
        Witness* witness = nullptr;  ///< While it is playing.
        orrery::RateLimit requests;
        orrery::RateLimit bytes;
        State state = State::New;
        LogOnAttempt origin;
    };

    [[nodiscard]] Clock::time_point now() const;
    /// Returns whether the server knows of the client, and so has to be told.
    bool hangUp(ClientId client, Farewell farewell, std::string_view text);
    void hangUpWithinTick(ClientId client, Farewell farewell, std::string_view text);
    void welcome(ClientId client);
    void send(Session& session, std::string_view message);

    void readRequests(Session& session, ByteReader& in, Clock::time_point time);
    void readMove(Witness& witness, ByteReader& in);
    void readCall(const Witness& witness, ByteReader& in);

    Sessions::LoginHandler onLogin_;
    std::string welcome_;
    orrery::IdMap<Session> sessions_;
    std::deque<std::pair<double, ClientId>> deadlines_;  ///< For logging in, in game time.
    ClientId lastClient_ = 0;
    Clock::time_point began_ = Clock::now();
    double beganInGame_;
};

}  // namespace apollo::bw::replication
