// The end of a tick: each client's message.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "apollo/bw/replication/replicator.h"
#include "engine/prefetch.h"

namespace apollo::bw::replication {

void Replicator::tickEnded() {
    constexpr Round kRoundsBetweenSorts = 32;
    if (round_ % kRoundsBetweenSorts == 0 || 8 * unsorted_ > turns_.size()) sortWitnesses();

    overflowing_.clear();
    for (std::size_t n = 0; n < arrivals_.size(); ++n) {
        if (n + 8 < arrivals_.size()) orrery::prefetch(&arrivals_[n + 8], 1);
        attend(arrivals_[n]);
    }
    stage_.survey(round_);
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
        if (turn + 4 < turns_.size()) {
            orrery::prefetch(&turns_[turn + 4], 1);
            const Witness& next = turns_[turn + 2];
            orrery::prefetch(next.view.slots.data(), std::min<std::size_t>(next.view.slots.size(), 128));
            if (!next.view.bands.empty()) orrery::prefetch(&next.view.bands.back());
            orrery::prefetch(next.link);
            stage_.prefetch(next.player);
        }
        send(turns_[turn]);
    }
    stage_.endRound();
    journal_.clear();
    ++round_;
}

void Replicator::sortWitnesses() {
    constexpr float kStripMetres = 128;
    if (std::exchange(unsorted_, 0) > 0) arrivals_.sortBy([](const Witness& witness) { return witness.player; });
    turns_.sortBy([](const Witness& witness) {
        const Whereabouts& at = witness.believed;
        return std::tuple(at.space, std::floor(at.position.z / kStripMetres), at.position.x);
    });
}

void Replicator::attend(Witness& witness) {
    if (witness.cell == nullptr) return;
    if (witness.mustBePlaced || witness.whereabouts() != witness.believed) {
        witness.own.push_back(
            journal_.add({.record = Record::Place}, [&](ByteWriter& out) { writePlace(witness, out); }));
    }
    witness.sight.centre = {witness.believed.position.x, witness.believed.position.z};
    Scene& scene = stage_.attend(witness.believed.space, witness.sight.radius);
    if (witness.view.scene == &scene) return;
    // A client that is placed in another space drops its view, as this does.
    witness.view.clear();
    witness.view.scene = &scene;
}

void Replicator::send(Witness& witness) {
    View& view = witness.view;
    orrery::Interest::Review review;
    if (view.scene != nullptr) {
        const Stage::Seat* self = stage_.find(witness.player);
        review =
            view.scene->interest().review(witness.sight, view.slots, self != nullptr ? self->slot : orrery::kNoRow);
    }
    // A debt is repaid within a second, and nothing is saved up.
    const double share = options_.bytesPerSecond / server_->options().ticksPerSecond;
    witness.credit = std::clamp(witness.credit, -options_.bytesPerSecond, 0.0) + share;
    const std::size_t queued = witness.link->queuedBytes();
    if (queued > options_.maxQueuedBytes) overflowing_.push_back(witness.client);
    const bool isStalled = static_cast<double>(queued) >
                           std::min(options_.bytesPerSecond, static_cast<double>(options_.maxQueuedBytes) / 4);

    message_.clear();
    composer_.compose({view, review, witness.own, witness.player, isStalled ? 0 : witness.credit, round_}, message_);
    witness.own.clear();
    if (isStalled && message_.empty()) return;
    beginRecord(message_, Record::Tick, round_);
    witness.credit -= static_cast<double>(message_.size());
    counts_.bytesSent += message_.size();
    witness.link->send(message_);
}

}  // namespace apollo::bw::replication
