// How a client comes by its entity.

#include "apollo/bw/server/players.h"

#include <fmt/core.h>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {
namespace {

constexpr double kSecondsToWaitForDestroy = 5;

/// No property can have its name.
RecordKey keyOfAccount(const std::string& account) { return {"(account)", account, true}; }

Proxy& asPlayer(Base& base) {
    auto* player = dynamic_cast<Proxy*>(&base);
    if (player != nullptr) return *player;
    throw GameError(Fault::Type, fmt::format("the base of {} must be a Proxy, to be logged on to", base.typeName()));
}

}  // namespace

void Players::logOn(LogOn request, LogOnHandler done) {
    const Ticket ticket{request.client, ++lastSerial_};
    if (!done) done = [](Proxy*, std::string_view) {};
    if (ticket.client == 0 || seats_.contains(ticket.client) || applicants_.contains(ticket.client)) {
        realm_.mail.postTask(Side::Base,
                             [done = std::move(done)] { done(nullptr, "the client is logged on already"); });
        return;
    }
    applicants_.emplace(ticket.client, Applicant{std::move(request), std::move(done), ticket.serial});
    realm_.mail.postTask(Side::Base, [this, ticket] { attempt(ticket); });
}

Players::Applicant* Players::find(Ticket ticket) {
    const auto found = applicants_.find(ticket.client);
    return found == applicants_.end() || found->second.serial != ticket.serial ? nullptr : &found->second;
}

void Players::attempt(Ticket ticket) {
    const Applicant* applicant = find(ticket);
    if (applicant == nullptr) return;
    if (!realm_.run(Side::Base, [&, request = applicant->request] { findOrMakePlayer(ticket, request); })) {
        refuse(ticket, "the server could not load the account's entity");
    }
}

void Players::findOrMakePlayer(Ticket ticket, const LogOn& request) {
    if (const auto alive = entitiesByAccount_.find({request.typeName, request.account});
        alive != entitiesByAccount_.end()) {
        askPlayer(ticket, asPlayer(*realm_.lives.base(alive->second)), request.attempt);
        return;
    }
    const EntityType& type = realm_.definitions.type(request.typeName);
    const std::vector<DatabaseId> saved = realm_.persistence.find(type, keyOfAccount(request.account));
    if (saved.empty()) {
        makePlayer(ticket, request);
        return;
    }
    const Persistence::Fetched fetched = realm_.persistence.fetch(&type, saved.front());
    if (fetched.base == nullptr) {
        refuse(ticket, "the game refused the log-on");
        return;
    }
    if (fetched.wasActive) {
        askPlayer(ticket, asPlayer(*fetched.base), request.attempt);
        return;
    }
    admit(ticket, asPlayer(*fetched.base));
}

void Players::makePlayer(Ticket ticket, const LogOn& request) {
    const EntityType& type = realm_.definitions.type(request.typeName);
    Dict properties;
    if (const PropertyDef* name = type.identifier(); name != nullptr && !name->type->isNumber()) {
        properties.emplace_back(name->name, request.account);
    }
    Base& base = realm_.lives.createBase(type, Makings(type, properties));
    if (base.isDestroyed()) {
        refuse(ticket, "the game refused the log-on");
        return;
    }
    if (dynamic_cast<Proxy*>(&base) == nullptr) base.destroy();
    Proxy& player = asPlayer(base);
    if (realm_.options.database == nullptr || !type.persistent) {
        admit(ticket, player);
        return;
    }

    const auto onWritten = [this, ticket](bool written, Base* made) {
        if (written && made != nullptr) {
            admit(ticket, asPlayer(*made));
            return;
        }
        if (made != nullptr) made->destroy();
        refuse(ticket, "the account's entity could not be saved; its name may be taken");
    };
    realm_.persistence.write(base, onWritten, {}, keyOfAccount(request.account));
}

void Players::askPlayer(Ticket ticket, Proxy& player, const LogOnAttempt& attempt) {
    const LogOnVerdict verdict = player.onLogOnAttempt(attempt);
    Applicant* const applicant = find(ticket);
    if (applicant == nullptr) return;
    if (verdict == LogOnVerdict::Reject) {
        refuse(ticket, "the account is in use");
        return;
    }
    if (verdict == LogOnVerdict::Accept && !player.isDestroyed()) {
        admit(ticket, player);
        return;
    }
    applicant->awaited = player.id();
    if (applicant->deadline == 0) applicant->deadline = realm_.time() + kSecondsToWaitForDestroy;
}

void Players::tick() {
    std::vector<Ticket> waiting;
    for (const auto& [client, applicant] : applicants_) {
        if (applicant.awaited != INVALID_ENTITY_ID) waiting.push_back({client, applicant.serial});
    }
    for (const Ticket ticket : waiting) {
        Applicant* const applicant = find(ticket);
        if (applicant == nullptr) continue;
        if (realm_.time() > applicant->deadline) {
            refuse(ticket, "the account is still in use");
        } else if (realm_.lives.base(applicant->awaited) == nullptr) {
            applicant->awaited = INVALID_ENTITY_ID;
            attempt(ticket);
        }
    }
}

void Players::refuse(Ticket ticket, std::string_view reason) {
    if (find(ticket) == nullptr) return;
    const LogOnHandler done = std::move(applicants_.extract(ticket.client).mapped().done);
    realm_.run(Side::Base, [&] { done(nullptr, reason); });
}

void Players::admit(Ticket ticket, Proxy& player) {
    if (find(ticket) == nullptr) {
        // The client left while its entity was being made, and nothing else would ever end that.
        if (!player.hasClient() && !accountsByEntity_.contains(player.id())) player.destroy();
        return;
    }
    const Applicant applicant = std::move(applicants_.extract(ticket.client).mapped());
    const AccountKey account{applicant.request.typeName, applicant.request.account};
    constexpr std::string_view kDisplaced = "the account has logged on elsewhere";
    if (player.hasClient()) unseat(player.client_, kDisplaced);
    if (const auto earlier = clientsByAccount_.find(account); earlier != clientsByAccount_.end()) {
        logOff(earlier->second, kDisplaced);
    }
    entitiesByAccount_[account] = player.id();
    accountsByEntity_[player.id()] = account;
    clientsByAccount_[account] = ticket.client;
    seats_.insert(ticket.client, {&player, player.id(), account});
    player.client_ = ticket.client;
    player.account_ = account.second;
    realm_.run(Side::Base, [&] { applicant.done(&player, {}); });
    if (player.client_ == ticket.client) announce(ticket.client, player);
}

}  // namespace apollo::bw
