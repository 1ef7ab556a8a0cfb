#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "serve/game/accounts.h"
#include "serve/game/errands.h"
#include "serve/game/inbox.h"
#include "serve/game/log.h"
#include "serve/game/login_limits.h"

namespace orrery::game {

/// Joins players' sockets to a server's sessions, and decides who gets in. Use it on the game's thread, between ticks.
class Lobby {
public:
    /// Of logins that wait for their hash: about ten seconds' work.
    static constexpr std::size_t kMaxWaitingLogins = 128;
    /// Sockets beyond the players, for those who are logging in or will be told that the game is full.
    static constexpr std::size_t kSpareSockets = 500;

    struct Player {
        bw::ClientId client = 0;
        std::string account;
        std::string address;
    };

    Lobby(bw::Server& server, SqliteDatabase& database, const Settings& settings, http::Server& web, Log& log);

    /// Takes in what has arrived, and the verdicts on logins.
    void serve();

    /// By name in lower case, as the database compares them.
    [[nodiscard]] const std::multimap<std::string, Player>& players() const { return players_; }
    /// False if the account is not playing.
    bool drop(std::string_view account, bw::Farewell farewell, std::string_view text);
    void close() { sessions_.closeAll(bw::Farewell::Shutdown, "the server is stopping"); }

    /// As Errands::send(), with `change` given the Accounts. It takes its turn among the logins, so that none that was
    /// checked before it is admitted after `done`.
    template <class Change, class Done>
    void changeAccounts(Change change, Done done) {
        errands_.send([this, change = std::move(change)] { return change(accounts_); }, std::move(done));
    }

    [[nodiscard]] bw::SessionCounts sessionCounts() const { return sessions_.counts(); }
    [[nodiscard]] std::uint64_t loginsAdmitted() const { return admitted_; }
    [[nodiscard]] std::uint64_t loginsRefused() const { return refused_; }

private:
    class SocketLink;

    void check(const bw::Login& login);
    void conclude(const Player& claim, const Verdict& verdict);
    void refuse(bw::ClientId client, bw::Farewell farewell, std::string_view text);
    void forget(bw::ClientId client);

    const Settings& settings_;
    Log& log_;
    Accounts accounts_;
    LoginLimits limits_;
    std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
    Inbox::Batch batch_;
    std::vector<bw::Login> logins_;
    std::unordered_map<std::uint64_t, bw::ClientId> clients_;   ///< By connection.
    std::unordered_map<bw::ClientId, std::string> accountsOf_;  ///< Of each open session; empty until it is admitted.
    std::multimap<std::string, Player> players_;  ///< An account has two while one takes over from the other.
    std::uint64_t admitted_ = 0;
    std::uint64_t refused_ = 0;
    // These two use the members above until they end.
    bw::Sessions sessions_;
    Errands errands_;
};

}  // namespace orrery::game
