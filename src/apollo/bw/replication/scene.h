#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <apollo/bw/server.h>
#include <orrery/engine/block_pool.h>
#include <orrery/space/interest.h>

#include "apollo/bw/replication/journal.h"
#include "apollo/bw/replication/profile.h"

namespace apollo::bw::replication {

using Slot = orrery::Interest::Slot;
/// Counts the ends of ticks. What happens during a tick bears the number of its end.
using Round = std::uint64_t;

/// All that most watchers need of a subject in most ticks: its move, ready to be copied.
struct alignas(16) Step {
    static constexpr std::uint8_t kEventful = 1;  ///< There is more to tell than `bytes`.
    static constexpr std::uint8_t kBanded = 2;    ///< What a watcher gets depends on the distance.

    char bytes[14] = {};    ///< With a gap of one byte for the place in the view.
    std::uint8_t size = 0;  ///< 0 if it stood still.
    std::uint8_t flags = 0;
};

/// All that most newcomers need of a subject's properties: the end of its enter record, ready to be copied.
struct alignas(64) Entrance {
    char bytes[63] = {};
    std::uint8_t size = 0;  ///< 0 if it is out of date, is too long or depends on the distance.
};

/// A cell part or an actor that clients could see.
struct Subject {
    /// A property as other clients get it.
    struct Shown {
        std::string bytes;
        Round changedAt = 0;
        bool isCurrent = false;
    };

    EntityId id = INVALID_ENTITY_ID;  ///< Invalid for a free slot.
    const Profile* profile = nullptr;
    protocol::Pose pose;
    std::uint8_t moved = 0;  ///< The fields that changed in this round, and the width that they need.
    protocol::Width width = protocol::Width::One;
    bool isGone = false;
    bool hasCalls = false;  ///< Among this round's events.
    std::uint32_t watchers = 0;
    Journal::Number lastEvent = Journal::kNone;
    std::uint32_t eventBytes = 0;
    Round seenAt = 0;
    Round movedAt = 0;
    Round changedAt = 0;  ///< The latest of `shown`.
    /// It has stayed near `anchor` since `anchoredAt`, so two bytes a coordinate lead on from any of those rounds.
    Round anchoredAt = 0;
    std::array<std::int32_t, 3> anchor{};
    std::vector<Shown> shown;  ///< Empty until somebody sees it.
};

/// A space in which some client is: its subjects, each in a slot of its area of interest.
class Scene {
public:
    Scene(Server& server, SpaceId space);

    [[nodiscard]] SpaceId space() const { return space_; }
    [[nodiscard]] orrery::Interest& interest() { return interest_; }
    [[nodiscard]] Subject& operator[](Slot slot) { return subjects_[slot]; }
    [[nodiscard]] Slot slots() const { return static_cast<Slot>(subjects_.size()); }
    [[nodiscard]] const Step* steps() const { return steps_.data(); }
    [[nodiscard]] Entrance& entrance(Slot slot) { return entrances_[slot]; }

    Slot add(EntityId id, const Profile& profile, Vector3 position, Vector3 direction, Round round);
    /// Once a round, for each subject that is still there.
    void move(Slot slot, Vector3 position, Vector3 direction, Round round);
    /// Its watchers still get this round's events, and then lose it.
    void retire(Slot slot);
    /// For a property that other clients get.
    void noteChange(Slot slot, const PropertyDef& property, Round round);
    /// Hands an entry of the journal to the subject's watchers.
    void tell(Slot slot, Journal& journal, Journal::Number number);
    /// After every view has been reviewed.
    void endRound();

    /// The encoded value of the profile's shown property `place`.
    [[nodiscard]] const std::string& shown(Subject& subject, std::size_t place);

    void watch(Slot slot);
    void unwatch(Slot slot);
    /// The cell parts that have got their first watcher or lost their last, for the owner to clear.
    [[nodiscard]] std::vector<EntityId>& noticed() { return noticed_; }

private:
    Server* server_;
    SpaceId space_;
    orrery::Interest interest_;
    std::vector<Subject, orrery::SystemAllocator<Subject>> subjects_;
    std::vector<Step> steps_;
    std::vector<Entrance> entrances_;
    std::vector<Slot> eventful_;
    std::vector<EntityId> noticed_;
};

}  // namespace apollo::bw::replication
