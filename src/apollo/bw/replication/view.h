#pragma once

#include <memory_resource>
#include <vector>

#include "apollo/bw/replication/scene.h"

namespace apollo::bw::replication {

/// The entities that one client has, in the order in which it keeps them: one that enters goes last, and the last
/// takes the place of one that leaves.
struct View {
    static constexpr Round kUpToDate = ~Round{0};

    /// What the client knows of one member. Most ticks never read it.
    struct Knowledge {
        Band band;
        Round asOf = kUpToDate;  ///< The last round that it was told of, if it has missed any since.
    };

    explicit View(std::pmr::memory_resource* memory) : slots(memory), knowledge(memory) {}

    void admit(Slot slot, Band band) {
        scene->watch(slot);
        slots.push_back(slot);
        knowledge.push_back({band});
    }

    void drop(std::uint32_t place) {
        scene->unwatch(slots[place]);
        if (behind > 0 && knowledge[place].asOf != kUpToDate) --behind;
        slots[place] = slots.back();
        knowledge[place] = knowledge.back();
        slots.pop_back();
        knowledge.pop_back();
    }

    void clear() {
        while (!slots.empty()) drop(static_cast<std::uint32_t>(slots.size() - 1));
    }

    Scene* scene = nullptr;
    std::pmr::vector<Slot> slots;
    std::pmr::vector<Knowledge> knowledge;
    std::uint32_t behind = 0;  ///< Members that are not up to date.
    std::uint32_t queued = 0;  ///< Rounds in a row in which a newcomer has had to wait.
};

}  // namespace apollo::bw::replication
