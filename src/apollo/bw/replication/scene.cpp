#include "apollo/bw/replication/scene.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>

namespace apollo::bw::replication {
namespace {

using Centimetres = std::array<std::int32_t, 3>;

/// Along the axis on which they differ most.
std::int64_t gapBetween(const Centimetres& a, const Centimetres& b) {
    const auto along = [&](std::size_t axis) { return std::abs(std::int64_t{a[axis]} - b[axis]); };
    return std::max({along(0), along(1), along(2)});
}

std::uint8_t fieldsThatDiffer(const protocol::Pose& a, const protocol::Pose& b) {
    const auto differs = [&](std::size_t axis) { return a.centimetres[axis] != b.centimetres[axis]; };
    unsigned fields = (differs(0) || differs(2) ? protocol::kGround : 0) | (differs(1) ? protocol::kHeight : 0);
    for (std::size_t axis = 0; axis < 3; ++axis)
        fields |= a.angles[axis] != b.angles[axis] ? protocol::kRoll << axis : 0;
    return static_cast<std::uint8_t>(fields);
}

protocol::Width widthFor(std::int64_t gap) {
    if (gap <= std::numeric_limits<std::int8_t>::max()) return protocol::Width::One;
    return gap <= std::numeric_limits<std::int16_t>::max() ? protocol::Width::Two : protocol::Width::Four;
}

}  // namespace

Scene::Scene(Server& server, SpaceId space)
    : server_(&server),
      space_(space),
      interest_(server.torusOf(space) != nullptr ? *server.torusOf(space)
                                                 : orrery::Bounds{.edges = orrery::Edges::Wall}) {}

Slot Scene::add(EntityId id, const Profile& profile, Vector3 position, Vector3 direction, Round round) {
    const Slot slot = interest_.add(position.x, position.z, profile.type->appealRadius);
    subjects_.resize(interest_.slots());
    steps_.resize(interest_.slots());
    entrances_.resize(interest_.slots());
    entrances_[slot].size = 0;
    Subject& subject = subjects_[slot];
    subject.id = id;
    subject.profile = &profile;
    subject.pose = protocol::Pose::of(position, direction);
    subject.anchor = subject.pose.centimetres;
    subject.seenAt = round;
    steps_[slot] = {.flags = profile.hasBands ? Step::kBanded : std::uint8_t{0}};
    return slot;
}

void Scene::move(Slot slot, Vector3 position, Vector3 direction, Round round) {
    Subject& subject = subjects_[slot];
    Step& step = steps_[slot];
    interest_.move(slot, position.x, position.z);
    const protocol::Pose old = std::exchange(subject.pose, protocol::Pose::of(position, direction));
    subject.seenAt = round;
    subject.moved = fieldsThatDiffer(old, subject.pose) & subject.profile->fields;
    step.size = 0;
    if (subject.moved == 0) return;

    subject.movedAt = round;
    subject.width = widthFor(gapBetween(old.centimetres, subject.pose.centimetres));
    if (widthFor(2 * gapBetween(subject.anchor, subject.pose.centimetres)) == protocol::Width::Four) {
        subject.anchor = subject.pose.centimetres;
        subject.anchoredAt = round;
    }
    if (subject.width == protocol::Width::Four) {
        step.flags |= Step::kEventful;
        eventful_.push_back(slot);
        return;
    }
    char bytes[2 + protocol::Pose::kMaxBytes] = {moveTag(subject.moved, subject.width)};
    step.size = static_cast<std::uint8_t>(subject.pose.write(bytes + 2, subject.moved, subject.width) - bytes);
    std::memcpy(step.bytes, bytes, sizeof step.bytes);
}

void Scene::retire(Slot slot) {
    subjects_[slot].isGone = true;
    interest_.remove(slot);
    eventful_.push_back(slot);
}

void Scene::noteChange(Slot slot, const PropertyDef& property, Round round) {
    Subject& subject = subjects_[slot];
    if (subject.shown.empty()) return;
    Subject::Shown& shown = subject.shown[subject.profile->shownPlaces[property.index]];
    shown.isCurrent = false;
    subject.changedAt = shown.changedAt = round;
    entrances_[slot].size = 0;
}

void Scene::tell(Slot slot, Journal& journal, Journal::Number number) {
    Subject& subject = subjects_[slot];
    if (subject.lastEvent == Journal::kNone) eventful_.push_back(slot);
    steps_[slot].flags |= Step::kEventful;
    Journal::Entry& entry = journal[number];
    entry.earlier = std::exchange(subject.lastEvent, number);
    subject.eventBytes += entry.size + 2;
    subject.hasCalls = subject.hasCalls || entry.record == Record::Call;
}

void Scene::endRound() {
    for (const Slot slot : eventful_) {
        Subject& subject = subjects_[slot];
        steps_[slot].flags &= ~Step::kEventful;
        subject.lastEvent = Journal::kNone;
        subject.eventBytes = 0;
        subject.hasCalls = false;
        if (subject.isGone) subject = {};
    }
    eventful_.clear();
    interest_.recycle();
}

const std::string& Scene::shown(Subject& subject, std::size_t place) {
    if (subject.shown.empty()) subject.shown.resize(subject.profile->shown.size());
    Subject::Shown& shown = subject.shown[place];
    if (!shown.isCurrent) {
        const PropertyDef& property = *subject.profile->shown[place].property;
        shown.bytes.clear();
        ByteWriter out(shown.bytes, Peer::Client);
        encode(*property.type, EntityView(*server_, property.owner, subject.id).get(property), out);
        shown.isCurrent = true;
    }
    return shown.bytes;
}

void Scene::watch(Slot slot) {
    Subject& subject = subjects_[slot];
    if (subject.watchers++ == 0 && !subject.profile->type->isActor) noticed_.push_back(subject.id);
}

void Scene::unwatch(Slot slot) {
    Subject& subject = subjects_[slot];
    if (--subject.watchers == 0 && !subject.profile->type->isActor) noticed_.push_back(subject.id);
}

}  // namespace apollo::bw::replication
