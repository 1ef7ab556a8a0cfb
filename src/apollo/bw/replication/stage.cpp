#include "apollo/bw/replication/stage.h"

#include <apollo/bw/population.h>

namespace apollo::bw::replication {

Stage::Stage(Server& server)
    : server_(&server), profiles_(server.definitions().types().begin(), server.definitions().types().end()) {}

void Stage::retire(EntityId id) {
    if (const Seat seat = seats_.erase(id); seat.scene != nullptr) seat.scene->retire(seat.slot);
}

Scene& Stage::attend(SpaceId space, double radius) {
    auto found = bookings_.find(space);
    if (found == bookings_.end()) found = bookings_.try_emplace(space, *server_, space).first;
    Booking& booking = found->second;
    ++booking.audience;
    booking.radii += radius;
    return booking.scene;
}

void Stage::survey(Round round) {
    if (bookings_.empty()) return;
    for (const Population& population : server_->populations()) {
        if (population.table != nullptr && population.type->hasClient) survey(population, round);
    }
    for (auto& [space, booking] : bookings_) {
        Scene& scene = booking.scene;
        for (Slot slot = 0; slot < scene.slots(); ++slot) {
            const Subject& subject = scene[slot];
            if (subject.id != INVALID_ENTITY_ID && !subject.isGone && subject.seenAt != round) retire(subject.id);
        }
        if (booking.audience > 0) scene.interest().index(booking.radii / static_cast<double>(booking.audience));
    }
}

void Stage::survey(const Population& population, Round round) {
    const Profile& profile = profiles_[population.type->id];
    const std::span<const EntityId> ids = population.ids();
    SpaceId space = 0;
    Scene* scene = nullptr;
    for (orrery::Row row = 0; row < ids.size(); ++row) {
        if (ids[row] == INVALID_ENTITY_ID) continue;
        if (population.space(row) != space) {
            space = population.space(row);
            const auto found = bookings_.find(space);
            scene = found != bookings_.end() && found->second.audience > 0 ? &found->second.scene : nullptr;
        }
        if (scene == nullptr) continue;
        const Seat* seat = seats_.find(ids[row]);
        if (seat != nullptr && seat->scene == scene && seat->subject().profile == &profile) [[likely]] {
            scene->move(seat->slot, population.position(row), population.direction(row), round);
        } else {
            retire(ids[row]);
            const Slot slot = scene->add(ids[row], profile, population.position(row), population.direction(row), round);
            seats_.insert(ids[row], {scene, slot});
        }
    }
}

void Stage::endRound() {
    for (auto& [space, booking] : bookings_) {
        for (const EntityId id : booking.scene.noticed()) {
            const Seat* seat = seats_.find(id);
            server_->setWitnessed(id, seat != nullptr && seat->subject().watchers > 0);
        }
        booking.scene.noticed().clear();
        booking.scene.endRound();
    }
    // With no audience it was not surveyed, so all its subjects have been retired.
    std::erase_if(bookings_, [](const auto& entry) { return entry.second.audience == 0; });
    for (auto& [space, booking] : bookings_) {
        booking.audience = 0;
        booking.radii = 0;
    }
}

}  // namespace apollo::bw::replication
