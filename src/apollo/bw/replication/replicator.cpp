// What the server does, as entries of the journal. replicator_round.cpp sends them.

#include "apollo/bw/replication/replicator.h"

#include <algorithm>

namespace apollo::bw::replication {
namespace {

void writeOwnProperties(const ServerEntity& entity, ByteWriter& out) {
    const auto isSent = [&](const PropertyDef& property) {
        return property.side == entity.side() && property.ownClient && property.clientIndex != kHidden;
    };
    out.writeCount(static_cast<std::uint64_t>(std::ranges::count_if(entity.type().properties, isSent)));
    for (const PropertyDef& property : entity.type().properties) {
        if (!isSent(property)) continue;
        out.writeCount(property.clientIndex);
        encode(*property.type, entity.get(property), out);
    }
}

}  // namespace

Replicator::Replicator(Server& server, const SessionOptions& options)
    : server_(&server), options_(options), stage_(server), composer_(journal_, counts_) {}

Witness& Replicator::add(ClientId client, Link& link) {
    Witness& witness = witnesses_.try_emplace(client, client, link, &memory_).first->second;
    arrivals_.add(witness);
    turns_.add(witness);
    ++unsorted_;
    return witness;
}

void Replicator::remove(Witness& witness, std::string& last) {
    for (const Journal::Number number : witness.own) journal_.write(last, number, kThePlayer);
    disown(witness);
    arrivals_.remove(witness);
    turns_.remove(witness);
    ++unsorted_;
    witnesses_.erase(witnesses_.find(witness.client));
}

Witness* Replicator::ownerOf(EntityId player) const {
    const Owner* owner = owners_.find(player);
    return owner != nullptr ? owner->witness : nullptr;
}

const Stage::Seat* Replicator::watchedSeat(EntityId id) const {
    const Stage::Seat* seat = stage_.find(id);
    return seat != nullptr && seat->subject().watchers > 0 ? seat : nullptr;
}

const EntityType* Replicator::typeKnownTo(const Witness& witness, EntityId id) const {
    if (id == witness.player) return witness.places->type;
    const Stage::Seat* seat = stage_.find(id);
    if (seat == nullptr || seat->scene != witness.view.scene) return nullptr;
    return std::ranges::count(witness.view.slots, seat->slot) > 0 ? seat->subject().profile->type : nullptr;
}

void Replicator::move(Witness& witness, EntityId id, std::uint8_t placings, Vector3 position, Vector3 direction) {
    if (id != witness.player) {
        server_->clientMove(witness.client, id, position, direction);
    } else if (witness.cell != nullptr && placings == witness.placings && !witness.mustBePlaced &&
               witness.whereabouts() == witness.believed) {
        // If the move is refused, the end of the tick finds the client mistaken, and puts it right.
        witness.believed.position = position;
        witness.believed.direction = direction;
        witness.mustBePlaced = server_->clientMove(witness.client, id, position, direction) != Admission::Accepted;
    }
}

void Replicator::answer(ClientId client, std::uint64_t ticket, std::span<const Field> fields, const Answer& answer) {
    const auto found = witnesses_.find(client);
    if (found == witnesses_.end()) return;
    found->second.own.push_back(journal_.add({.record = Record::Answer}, [&](ByteWriter& out) {
        out.writeCount(ticket);
        out.writeString(answer.error);
        if (answer) {
            encodeAll(fields, answer.values, out);
            return;
        }
        // The text of an exception is for the server's log.
        out.writeString(answer.error == "BWInternalError" ? "" : answer.message);
    }));
}

void Replicator::disown(Witness& witness) {
    if (ownerOf(witness.player) == &witness) owners_.erase(witness.player);
    witness.cell = nullptr;
    witness.view.clear();
    witness.view.scene = nullptr;
}

void Replicator::clientGiven(ClientId client, Proxy& player) {
    const auto found = witnesses_.find(client);
    if (found == witnesses_.end()) return;
    Witness& witness = found->second;
    disown(witness);
    witness.player = player.id();
    witness.places = &server_->populations()[player.type().id];
    owners_.erase(player.id());
    owners_.insert(player.id(), {&witness});
    witness.own.push_back(journal_.add({.record = Record::Player}, [&](ByteWriter& out) {
        out.writeCount(player.id());
        out.writeCount(player.type().id);
        writeOwnProperties(player, out);
    }));
}

void Replicator::viewChanged(CellEntity& cell) {
    Witness* witness = ownerOf(cell.id());
    if (witness == nullptr) return;
    if (cell.witness() != witness->client) {
        loseCell(*witness);
        return;
    }
    witness->sight = {.centre = {}, .radius = cell.aoiRadius(), .hysteresis = cell.aoiHysteresis()};
    if (std::exchange(witness->cell, &cell) == &cell) return;
    witness->own.push_back(journal_.add({.record = Record::Cell}, [&](ByteWriter& out) {
        writePlace(*witness, out);
        writeOwnProperties(cell, out);
    }));
}

void Replicator::loseCell(Witness& witness) {
    if (std::exchange(witness.cell, nullptr) == nullptr) return;
    witness.view.clear();
    witness.view.scene = nullptr;
    witness.own.push_back(journal_.add({.record = Record::NoCell}, [](ByteWriter&) {}));
}

void Replicator::writePlace(Witness& witness, ByteWriter& out) const {
    witness.believed = witness.whereabouts();
    witness.mustBePlaced = false;
    const orrery::Bounds* torus = server_->torusOf(witness.believed.space);
    out.write(++witness.placings);
    out.writeCount(witness.believed.space);
    out.writeCount(torus != nullptr ? torus->width : 0);
    out.writeCount(torus != nullptr ? torus->height : 0);
    out.write(witness.believed.position);
    out.write(witness.believed.direction);
}

void Replicator::cellRemoved(CellEntity& cell) {
    stage_.retire(cell.id());
    if (Witness* witness = ownerOf(cell.id())) loseCell(*witness);
}

void Replicator::placed(CellEntity& cell, bool teleported) {
    if (!teleported) return;
    const Stage::Seat* seat = stage_.find(cell.id());
    if (seat != nullptr && seat->scene->space() != cell.spaceId()) stage_.retire(cell.id());
    // Even to the same spot: moves that are on their way were made before it.
    if (Witness* witness = ownerOf(cell.id())) witness->mustBePlaced = true;
}

void Replicator::changed(ServerEntity& entity, const PropertyDef& property, const Edit& edit) {
    Witness* owner = property.ownClient ? ownerOf(entity.id()) : nullptr;
    if (owner != nullptr && property.side == Side::Cell && owner->cell != &entity) owner = nullptr;
    const Stage::Seat* seat = property.otherClients ? stage_.find(entity.id()) : nullptr;
    if (seat != nullptr) seat->scene->noteChange(seat->slot, property, round_);
    if (seat != nullptr && seat->subject().watchers == 0) seat = nullptr;
    if (owner == nullptr && seat == nullptr) return;

    const Journal::Entry entry{.record = Record::Change, .level = property.detailLevel.value_or(kAnyLevel)};
    const Journal::Number number = journal_.add(entry, [&](ByteWriter& out) {
        if (property.sendLatestOnly) {
            beginWholeChange(out, property);
            encode(*property.type, entity.get(property), out);
        } else {
            out.writeCount(property.clientIndex);
            encodeEdit(*property.type, edit, out);
        }
    });
    if (property.sendLatestOnly) journal_.supersede(number, &property, {.id = entity.id()});
    if (owner != nullptr) owner->own.push_back(number);
    if (seat != nullptr) seat->scene->tell(seat->slot, journal_, number);
}

void Replicator::called(const Address& to, const MethodDef& method, std::string_view args) {
    const bool isForOneViewer = to.route == Route::Client && to.viewer != INVALID_ENTITY_ID && to.viewer != to.id;
    Witness* owner = to.route != Route::OtherClients && !isForOneViewer ? ownerOf(to.id) : nullptr;
    const Stage::Seat* seat = to.route != Route::Client || isForOneViewer ? watchedSeat(to.id) : nullptr;
    if (owner == nullptr && seat == nullptr) return;

    const Journal::Entry entry{.record = Record::Call,
                               .reach = method.detailDistance,
                               .viewer = isForOneViewer ? to.viewer : INVALID_ENTITY_ID};
    const Journal::Number number = journal_.add(entry, [&](ByteWriter& out) {
        out.writeCount(method.clientIndex);
        out.writeBytes(args);
    });
    if (method.sendLatestOnly) journal_.supersede(number, &method, to);
    if (owner != nullptr) owner->own.push_back(number);
    if (seat != nullptr) seat->scene->tell(seat->slot, journal_, number);
}

}  // namespace apollo::bw::replication
