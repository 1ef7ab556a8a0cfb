#pragma once

#include <memory_resource>
#include <vector>

#include "apollo/bw/replication/scene.h"

namespace apollo::bw::replication {

/// The entities that one client has, in the order in which it keeps them: one that enters goes last, and the last
/// takes the place of one that leaves.
struct View {
    explicit View(std::pmr::memory_resource* memory) : slots(memory), bands(memory), missed(memory) {}

    [[nodiscard]] std::uint32_t missedBy(std::uint32_t place) const { return missed.empty() ? 0 : missed[place]; }

    void admit(Slot slot, Band band) {
        scene->watch(slot);
        slots.push_back(slot);
        bands.push_back(band);
        if (!missed.empty()) missed.push_back(0);
    }

    void drop(std::uint32_t place) {
        const auto fill = [place](auto& column) {
            column[place] = column.back();
            column.pop_back();
        };
        scene->unwatch(slots[place]);
        behind -= missedBy(place) > 0 ? 1 : 0;
        fill(slots);
        fill(bands);
        if (!missed.empty()) fill(missed);
    }

    void clear() {
        while (!slots.empty()) drop(static_cast<std::uint32_t>(slots.size() - 1));
    }

    Scene* scene = nullptr;
    std::pmr::vector<Slot> slots;
    std::pmr::vector<Band> bands;  ///< In which each was last sent. Most ticks never read them.
    /// For each, the latest rounds that the client was not told of. It may be empty while none is behind.
    std::pmr::vector<std::uint32_t> missed;
    std::uint32_t behind = 0;  ///< Members that are not up to date.
    std::uint32_t queued = 0;  ///< Rounds in a row in which a newcomer has had to wait.
};

}  // namespace apollo::bw::replication
