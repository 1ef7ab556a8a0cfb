#include "april/batch/signal_tap.h"

#include <algorithm>

#include <april/logic/partfactory.h>

#include "april/life/life.h"
#include "engine/seek.h"

namespace april {

void SignalTap::watch(std::span<const Id> ids) {
    std::erase_if(watched_, [&](const Watched& watched) { return std::ranges::count(ids, watched.id) == 0; });
    for (const Id id : ids) {
        if (id != orrery::kNoId && std::ranges::count(watched_, id, &Watched::id) == 0) watched_.push_back({id});
    }
}

void SignalTap::findRow(Watched& watched) const {
    for (const auto& kind : life_->kinds) {
        if (watched.kind != nullptr && watched.kind != kind.get()) continue;
        watched.row = orrery::seekRow(*kind->table, watched.id, watched.row);
        if (watched.row == orrery::kNoRow) continue;
        watched.kind = kind.get();
        return;
    }
    watched.kind = nullptr;
}

void SignalTap::findRows() {
    for (Watched& watched : watched_) findRow(watched);
}

void SignalTap::copyFrom(const Kind& kind, const Chunk::Frame& frame) {
    for (Watched& watched : watched_) {
        const Row i = watched.row - frame.first;
        if (watched.kind != &kind || i >= frame.size) continue;
        watched.hasActed = true;
        watched.slots.resize(kind.slotCount());
        watched.gates.resize(kind.gateCount);
        for (std::size_t n = 0; n < watched.slots.size(); ++n) watched.slots[n] = frame.slots[(n * frame.stride) + i];
        for (std::size_t n = 0; n < watched.gates.size(); ++n) watched.gates[n] = frame.gates[(n * frame.stride) + i];
    }
}

std::vector<orrery::Faculty> SignalTap::facultiesOf(Watched& watched, Role role) const {
    const Kind& kind = *watched.kind;
    const Chunk one({&life_->simulation, &life_->bounds, &kind.columns, watched.row, 1, watched.slots.data(),
                     watched.gates.data(), 1});
    std::vector<orrery::Faculty> faculties;
    const auto add = [&](ID id, Slots slots, std::optional<std::uint32_t> gate) -> orrery::Faculty& {
        const Ref<PartFactory> factory(partFactory(life_->world, role, id));
        const std::span<const float> values = std::span(watched.slots).subspan(slots.first, slots.count);
        return faculties.emplace_back(orrery::Faculty{.name = factory ? factory->name(id) : life_->world.nameForId(id),
                                                      .values = {values.begin(), values.end()},
                                                      .active = !gate || watched.gates[*gate] != 0});
    };
    auto stage = kind.stages[role].begin();
    for (const ID id : kind.dna.components(role)) {
        if (stage != kind.stages[role].end() && stage->id == id) {
            stage->component->explain(one, add(id, stage->slots, stage->gate));
            ++stage;
        } else if (const Port* port = kind.port(role, id)) {
            add(id, port->slots, port->gate);
        }
    }
    return faculties;
}

std::optional<orrery::Mind> SignalTap::mindOf(Id id) const {
    const auto found = std::ranges::find(watched_, id, &Watched::id);
    if (found == watched_.end() || !found->hasActed) return std::nullopt;
    Watched now = *found;
    findRow(now);
    if (now.kind == nullptr) return std::nullopt;
    return orrery::Mind{facultiesOf(now, Role::Sensor), facultiesOf(now, Role::Brain),
                        facultiesOf(now, Role::Actuator)};
}

}  // namespace april
