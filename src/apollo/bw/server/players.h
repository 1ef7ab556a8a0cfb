#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include <apollo/bw/server.h>
#include <orrery/engine/id_map.h>

namespace apollo::bw {

/// Which client has which entity, and what a client may do with it.
class Players {
public:
    explicit Players(Realm& realm) : realm_(realm) {}

    [[nodiscard]] std::size_t count() const { return seats_.size(); }
    [[nodiscard]] Proxy* playerOf(ClientId client) const;

    void logOn(LogOn request, LogOnHandler done);
    void logOff(ClientId client, std::string_view reason);
    void logOffAll(std::string_view reason);
    /// Goes on with the log-ons that wait for an entity to be destroyed.
    void tick();

    void handOver(Proxy& from, Proxy* to);
    /// For a proxy that is being destroyed.
    void retire(Proxy& player);
    /// Has its cell part, if it has one, see for its client, if it has one.
    void updateWitness(const Proxy& player);
    void setWitnessed(EntityId id, bool isWitnessed);

    Admission call(ClientId client, EntityId target, Side side, std::size_t clientIndex, std::string_view args,
                   AnswerHandler onAnswer);
    Admission move(ClientId client, EntityId target, Vector3 position, Vector3 direction);

private:
    /// A type's name and an account's.
    using AccountKey = std::pair<std::string, std::string>;

    /// A client that has a player.
    struct Seat {
        Proxy* player = nullptr;
        EntityId id = INVALID_ENTITY_ID;  ///< The player's, so that a move need not read it.
        AccountKey account = {};
    };

    /// A client that has none yet.
    struct Applicant {
        LogOn request;
        LogOnHandler done;
        std::uint64_t serial;  ///< Tells it from a later log-on of the same client.
        EntityId awaited = INVALID_ENTITY_ID;
        double deadline = 0;
    };

    /// Names one log-on, across the game's callbacks, any of which may end it.
    struct Ticket {
        ClientId client;
        std::uint64_t serial;
    };

    [[nodiscard]] Applicant* find(Ticket ticket);
    void attempt(Ticket ticket);
    void findOrMakePlayer(Ticket ticket, const LogOn& request);
    void makePlayer(Ticket ticket, const LogOn& request);
    void askPlayer(Ticket ticket, Proxy& player, const LogOnAttempt& attempt);
    void admit(Ticket ticket, Proxy& player);
    void refuse(Ticket ticket, std::string_view reason);
    void announce(ClientId client, Proxy& player);
    void unseat(ClientId client, std::string_view reason);

    Realm& realm_;
    orrery::IdMap<Seat> seats_;
    std::map<ClientId, Applicant> applicants_;
    std::uint64_t lastSerial_ = 0;
    std::map<AccountKey, ClientId> clientsByAccount_;
    /// The living entities that accounts have logged on to, both ways.
    std::map<AccountKey, EntityId> entitiesByAccount_;
    std::unordered_map<EntityId, AccountKey> accountsByEntity_;
};

}  // namespace apollo::bw
