#include "serve/game/lobby.h"

#include <vector>

#include "net/url.h"

namespace orrery::game {

class Lobby::SocketLink final : public bw::Link {
public:
    SocketLink(Lobby& lobby, std::shared_ptr<http::Socket> socket) : lobby_(lobby), socket_(std::move(socket)) {}

    void send(std::string_view message) override { socket_->send(std::string(message)); }
    [[nodiscard]] std::size_t queuedBytes() const override { return socket_->queuedBytes(); }
    void close(bw::Farewell /*farewell*/, std::string_view text) override {
        socket_->close(http::CloseCode::Normal, text);
        lobby_.forget(client);
    }

    bw::ClientId client = 0;

private:
    Lobby& lobby_;
    std::shared_ptr<http::Socket> socket_;
};

Lobby::Lobby(bw::Server& server, SqliteDatabase& database, const Settings& settings, http::Server& web, Log& log)
    : settings_(settings),
      log_(log),
      accounts_(database, settings.accounts),
      limits_(settings.accounts),
      sessions_(server, [this](bw::Login login) { logins_.push_back(std::move(login)); }, settings.sessions) {
    inbox_->listen(web, settings.players + kSpareSockets, settings.sessions);
}

void Lobby::serve() {
    inbox_->take(batch_);
    std::string_view rest = batch_.bytes;
    for (Inbox::Event& event : batch_.events) {
        const std::string_view bytes = rest.substr(0, event.size);
        rest.remove_prefix(event.size);
        if (event.kind == Inbox::Event::Kind::Message) {
            sessions_.receive(clients_.at(event.connection), bytes);
        } else if (event.kind == Inbox::Event::Kind::Opened) {
            const auto link = std::make_shared<SocketLink>(*this, std::move(event.socket));
            link->client = clients_[event.connection] = sessions_.open(link, std::string(bytes));
            accountsOf_.try_emplace(link->client);
        } else {
            sessions_.close(clients_.extract(event.connection).mapped(), bw::Farewell::Lost);
        }
    }
    for (const bw::Login& login : std::exchange(logins_, {})) check(login);
    errands_.report();
}

void Lobby::check(const bw::Login& login) {
    if (errands_.unreported() >= kMaxWaitingLogins || !limits_.allow(login.name, login.address)) {
        refuse(login.client, bw::Farewell::TooManyLogins, "there are too many logins; try again in a minute");
        return;
    }
    const auto done = [this, claim = Player{login.client, login.name, login.address}](const auto& verdict) {
        try {
            conclude(claim, verdict.get());
        } catch (const std::exception& error) {
            log_.complain(fmt::format("a login could not be checked: {}", error.what()));
            refuse(claim.client, bw::Farewell::Rejected, "the server could not check the login");
        }
    };
    changeAccounts([login](Accounts& accounts) { return accounts.check(login.name, login.password); }, done);
}

void Lobby::conclude(const Player& claim, const Verdict& verdict) {
    if (verdict.refusal) {
        refuse(claim.client, *verdict.refusal, verdict.text);
        return;
    }
    limits_.noteSuccess(claim.account, claim.address);
    const auto session = accountsOf_.find(claim.client);
    if (session == accountsOf_.end()) return;
    const std::string folded = inLowerCase(verdict.text);
    if (players_.size() >= settings_.players && !players_.contains(folded)) {
        refuse(claim.client, bw::Farewell::Full, "the game is full");
        return;
    }
    session->second = folded;
    players_.emplace(folded, Player{claim.client, verdict.text, claim.address});
    ++admitted_;
    sessions_.admit(claim.client, settings_.game.accountType, verdict.text);
}

void Lobby::refuse(bw::ClientId client, bw::Farewell farewell, std::string_view text) {
    ++refused_;
    sessions_.close(client, farewell, text);
}

void Lobby::forget(bw::ClientId client) {
    const auto session = accountsOf_.extract(client);
    for (auto [player, end] = players_.equal_range(session.mapped()); player != end; ++player) {
        if (player->second.client != client) continue;
        players_.erase(player);
        return;
    }
}

bool Lobby::drop(std::string_view account, bw::Farewell farewell, std::string_view text) {
    std::vector<bw::ClientId> clients;
    for (auto [player, end] = players_.equal_range(inLowerCase(account)); player != end; ++player) {
        clients.push_back(player->second.client);
    }
    for (const bw::ClientId client : clients) sessions_.close(client, farewell, text);
    return !clients.empty();
}

}  // namespace orrery::game
