#include "apollo/bw/replication/switchboard.h"

#include <algorithm>
#include <chrono>

namespace apollo::bw {
namespace replication {

Switchboard::Switchboard(Server& server, Sessions::LoginHandler onLogin, const SessionOptions& options)
    : Replicator(server, options), onLogin_(std::move(onLogin)), beganInGame_(server.time()) {
    if (!(options.bytesPerSecond > 0 && options.requestsPerSecond > 0 && options.requestBytesPerSecond > 0 &&
          options.loginSeconds > 0)) {
        throw GameError(Fault::Value, "a session's rates and its time to log in must be above 0");
    }
    std::string definitions;
    ByteWriter inner(definitions);
    protocol::encodeDefinitions(server.definitions().forClients(), inner);
    ByteWriter out(welcome_);
    out.write(Record::Welcome);
    out.write(static_cast<float>(server.options().ticksPerSecond));
    out.writeString(definitions);
}

/// An overloaded server's game time lags behind its honest clients, and a test's runs ahead of the clock.
Switchboard::Clock::time_point Switchboard::now() const {
    const std::chrono::duration<double> inGame(server().time() - beganInGame_);
    return std::max(Clock::now(), began_ + std::chrono::duration_cast<Clock::duration>(inGame));
}

SessionCounts Switchboard::currentCounts() {
    counts().open = sessions_.size();
    return counts();
}

ClientId Switchboard::open(std::shared_ptr<Link> link, std::string address, std::uint16_t port) {
    const SessionOptions& limits = options();
    sessions_.insert(++lastClient_, Session{.link = std::move(link),
                                            .requests = {limits.requestsPerSecond, 2 * limits.requestsPerSecond},
                                            .bytes = {limits.requestBytesPerSecond, 2 * limits.requestBytesPerSecond},
                                            .origin = {.address = std::move(address), .port = port}});
    deadlines_.emplace_back(server().time() + limits.loginSeconds, lastClient_);
    return lastClient_;
}

void Switchboard::admit(ClientId client, std::string typeName, std::string account) {
    Session* session = sessions_.find(client);
    if (session == nullptr || session->state != State::Checking) return;
    session->state = State::LoggingOn;
    server().logOn({client, std::move(typeName), std::move(account), session->origin},
                   [weak = weak_from_this(), client](const Proxy* player, std::string_view refusal) {
                       const auto self = weak.lock();
                       if (self && player != nullptr) self->welcome(client);
                       if (self && player == nullptr) self->hangUp(client, Farewell::Rejected, refusal);
                   });
}

void Switchboard::welcome(ClientId client) {
    Session* session = sessions_.find(client);
    if (session == nullptr) return;
    session->state = State::Playing;
    session->witness = &add(client, *session->link);
    send(*session, welcome_);
}

void Switchboard::send(Session& session, std::string_view message) {
    counts().bytesSent += message.size();
    session.link->send(message);
}

bool Switchboard::hangUp(ClientId client, Farewell farewell, std::string_view text) {
    Session* stored = sessions_.find(client);
    if (stored == nullptr) return false;
    Session session = sessions_.extract(client, *stored);
    std::string last;
    if (session.witness != nullptr) remove(*session.witness, last);
    ByteWriter out(last);
    out.write(Record::Goodbye);
    out.write(farewell);
    out.writeString(text);
    if (farewell != Farewell::Lost) send(session, last);
    session.link->close(farewell, text);
    if (farewell == Farewell::Malformed || farewell == Farewell::TooFast || farewell == Farewell::TooSlow) {
        ++counts().expelled;
    }
    return session.state >= State::LoggingOn;
}

void Switchboard::close(ClientId client, Farewell farewell, std::string_view text) {
    if (hangUp(client, farewell, text)) server().logOff(client, nameOf(farewell));
}

void Switchboard::closeAll(Farewell farewell, std::string_view text) {
    std::vector<ClientId> clients;
    clients.reserve(sessions_.size());
    sessions_.forEach([&](ClientId client, const Session&) { clients.push_back(client); });
    std::ranges::sort(clients);
    for (const ClientId client : clients) close(client, farewell, text);
}

/// An observer may not change the server.
void Switchboard::hangUpWithinTick(ClientId client, Farewell farewell, std::string_view text) {
    if (!hangUp(client, farewell, text)) return;
    server().post([&game = server(), client, farewell] { game.logOff(client, nameOf(farewell)); });
}

void Switchboard::tickEnded() {
    Replicator::tickEnded();
    for (const ClientId client : overflowing()) {
        hangUpWithinTick(client, Farewell::TooSlow, "the client does not read as fast as the game sends");
    }
    for (; !deadlines_.empty() && deadlines_.front().first <= server().time(); deadlines_.pop_front()) {
        const ClientId client = deadlines_.front().second;
        if (const Session* session = sessions_.find(client); session != nullptr && session->state != State::Playing) {
            hangUpWithinTick(client, Farewell::TimedOut, "the login took too long");
        }
    }
}

}  // namespace replication

Sessions::Sessions(Server& server, LoginHandler onLogin, SessionOptions options)
    : switchboard_(std::make_shared<replication::Switchboard>(server, std::move(onLogin), options)) {
    server.setObserver(switchboard_.get());
}

Sessions::~Sessions() {
    closeAll(Farewell::Shutdown);
    switchboard_->server().setObserver(nullptr);
}

ClientId Sessions::open(std::shared_ptr<Link> link, std::string address, std::uint16_t port) {
    return switchboard_->open(std::move(link), std::move(address), port);
}

void Sessions::receive(ClientId client, std::string_view message) { switchboard_->receive(client, message); }

void Sessions::admit(ClientId client, std::string typeName, std::string account) {
    switchboard_->admit(client, std::move(typeName), std::move(account));
}

void Sessions::close(ClientId client, Farewell farewell, std::string_view text) {
    switchboard_->close(client, farewell, text);
}

void Sessions::closeAll(Farewell farewell, std::string_view text) { switchboard_->closeAll(farewell, text); }

SessionCounts Sessions::counts() const { return switchboard_->currentCounts(); }

}  // namespace apollo::bw
