#include "apollo/bw/server/players.h"

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {
namespace {

/// A client's moves may come in a bunch, after being held up for this long.
constexpr double kSecondsOfMovesSaved = 1;

bool areWellFormed(const MethodDef& method, std::string_view args) {
    try {
        ByteReader in(args, Peer::Client);
        for (const Field& arg : method.args) static_cast<void>(decode(*arg.type, in));
        return in.atEnd();
    } catch (const GameError&) {
        return false;
    }
}

}  // namespace

Proxy* Players::playerOf(ClientId client) const {
    const Seat* seat = seats_.find(client);
    return seat == nullptr ? nullptr : seat->player;
}

void Players::announce(ClientId client, Proxy& player) {
    realm_.observer->clientGiven(client, player);
    updateWitness(player);
    realm_.mail.postFor<Proxy>(player.id(), [client](Proxy& enabled) {
        if (enabled.client_ == client) enabled.onEntitiesEnabled();
    });
}

void Players::unseat(ClientId client, std::string_view reason) {
    const Seat seat = seats_.erase(client);
    clientsByAccount_.erase(seat.account);
    seat.player->client_ = 0;
    updateWitness(*seat.player);
    realm_.observer->clientDropped(client, reason);
}

void Players::logOff(ClientId client, std::string_view reason) {
    applicants_.erase(client);
    const Proxy* player = playerOf(client);
    if (player == nullptr) return;
    unseat(client, reason);
    realm_.mail.postFor<Proxy>(player->id(), [](Proxy& left) {
        if (!left.hasClient()) left.onClientDeath();
    });
}

void Players::logOffAll(std::string_view reason) {
    while (!applicants_.empty()) refuse({applicants_.begin()->first, applicants_.begin()->second.serial}, reason);
    for (const auto& [account, client] : std::map(clientsByAccount_)) logOff(client, reason);
}

void Players::handOver(Proxy& from, Proxy* to) {
    const ClientId client = from.client_;
    if (client == 0) throw GameError(Fault::State, fmt::format("{} {} has no client", from.typeName(), from.id()));
    if (to == nullptr) {
        logOff(client, "the game dropped the client");
        return;
    }
    if (realm_.lives.base(to->id()) != to || to->hasClient() || !to->type().hasClient) {
        throw GameError(Fault::State, fmt::format("{} {} cannot take a client: it has one, has no client part, or is "
                                                  "destroyed",
                                                  to->typeName(), to->id()));
    }
    from.client_ = 0;
    updateWitness(from);
    Seat& seat = *seats_.find(client);
    seat.player = to;
    seat.id = to->id();
    to->client_ = client;
    to->account_ = from.account_;
    announce(client, *to);
}

void Players::retire(Proxy& player) {
    if (player.hasClient()) unseat(player.client_, "the player was destroyed");
    if (const auto account = accountsByEntity_.extract(player.id())) entitiesByAccount_.erase(account.mapped());
}

void Players::updateWitness(const Proxy& player) {
    CellEntity* const cell = realm_.lives.cell(player.id());
    if (cell == nullptr || cell->witness_ == player.client_) return;
    cell->witness_ = player.client_;
    realm_.observer->viewChanged(*cell);
    realm_.mail.postFor<CellEntity>(cell->id(), [sees = player.hasClient()](CellEntity& part) {
        sees ? part.onGetWitness() : part.onLoseWitness();
    });
}

void Players::setWitnessed(EntityId id, bool isWitnessed) {
    CellEntity* const cell = realm_.lives.cell(id);
    if (cell == nullptr || std::exchange(cell->witnessed_, isWitnessed) == isWitnessed) return;
    realm_.mail.postFor<CellEntity>(id, [isWitnessed](CellEntity& part) { part.onWitnessed(isWitnessed); });
}

Admission Players::call(ClientId client, EntityId target, Side side, std::size_t clientIndex, std::string_view args,
                        AnswerHandler onAnswer) {
    const Proxy* const player = playerOf(client);
    if (player == nullptr) return Admission::Gone;
    if (target == INVALID_ENTITY_ID) target = player->id();
    const bool isOwn = target == player->id();
    if (side != Side::Cell && (side != Side::Base || !isOwn)) return Admission::Forbidden;
    const ServerEntity* entity = player;
    if (side == Side::Cell) {
        // A client can have seen no entity of another space, and is not told whether there is one.
        const CellEntity* const own = realm_.lives.cell(player->id());
        const CellEntity* const cell = realm_.lives.cell(target);
        if (own == nullptr || cell == nullptr || own->spaceId() != cell->spaceId()) return Admission::Gone;
        entity = cell;
    }
    const MethodDef* const method = entity->type().findClientsMethod(side, clientIndex);
    if (method == nullptr || (method->exposure == Exposure::OwnClient && !isOwn)) return Admission::Forbidden;
    if ((onAnswer && !method->returnValues) || !areWellFormed(*method, args)) return Admission::Malformed;
    if (!realm_.mail.hasRoomForClient(args.size())) return Admission::Busy;
    realm_.mail.send(entity->mailbox().address(), *method, args, std::move(onAnswer), player->id());
    return Admission::Accepted;
}

Admission Players::move(ClientId client, EntityId target, Vector3 position, Vector3 direction) {
    const Seat* const seat = seats_.find(client);
    if (seat == nullptr) return Admission::Gone;
    CellEntity* const cell = realm_.lives.cell(target == INVALID_ENTITY_ID ? seat->id : target);
    if (cell == nullptr) return Admission::Gone;
    if (cell->controller_.id() != seat->id) return Admission::Forbidden;
    if (!isPosition(position) || !direction.isFinite()) return Admission::Malformed;
    if (cell->topSpeed_ > 0) {
        const double now = realm_.time();
        const double until =
            std::max(cell->travelledUntil_, now - kSecondsOfMovesSaved) +
            (realm_.spaces.way(cell->spaceId(), cell->position(), position).length() / cell->topSpeed_);
        // The move is for the tick to come.
        if (until > now + (1.001 / realm_.options.ticksPerSecond)) {
            realm_.observer->placed(*cell, false);
            return Admission::TooFast;
        }
        cell->travelledUntil_ = until;
    }
    realm_.spaces.move(*cell, position, direction);
    return Admission::Accepted;
}

}  // namespace apollo::bw
