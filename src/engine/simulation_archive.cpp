#include <orrery/engine/simulation.h>

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/archive.h>

namespace orrery {

void Simulation::save(Archive& archive) const {
    archive.put("time", time_);
    archive.put("next_id", nextId_);
    archive.put("seed", seed_);
    archive.put("stream", stream_.state());
    archive.put("energy_total", ledger_.total());
    archive.put("energy_free", ledger_.free());
    archive.put("finish_reason", finishReason_);
    if (timers_) timers_->save(archive.addGroup("timers"));
    Archive& parts = archive.addGroup("parts");
    for (const auto& part : parts_) part->save(parts.addGroup(part->name()));
}

void Simulation::load(const Archive& archive) {
    if (timers_ && timers_->isFiring()) archive.refuse("cannot load while timers fire");
    const auto total = archive.get<Energy>("energy_total");
    const auto free = archive.get<Energy>("energy_free");
    if (free > total) archive.refuse("more energy is free than there is");
    ledger_ = Ledger(total);
    ledger_.bookDrawn(total - free);
    archive.get("time", time_);
    archive.get("next_id", nextId_);
    archive.get("seed", seed_);
    if (nextId_ == kNoId) archive.refuse("the next id is 0");

    const Archive& parts = archive.group("parts");
    // By index, since a part may add others as it loads.
    for (std::size_t next = 0; next < parts_.size();) {
        Part& part = *parts_[next++];
        if (!parts.hasGroup(part.name())) {
            archive.refuse(fmt::format("the model has '{}', which the saved one did not", part.name()));
        }
        part.load(parts.group(part.name()));
    }
    for (const std::string& name : parts.groupNames()) {
        if (findPart(name) == nullptr) archive.refuse(fmt::format("'{}' was saved, but the model lacks it", name));
    }
    for (const Table* table : all<Table>()) {
        if (std::ranges::any_of(table->ids(), [&](Id id) { return id >= nextId_; })) {
            archive.refuse(fmt::format("'{}' holds an id that was never given out", table->name()));
        }
    }
    for (std::size_t next = 0; next < parts_.size();) parts_[next++]->afterLoad();

    // Last, as the objects that parts have just made again may have drawn numbers and set timers.
    stream_ = Random(archive.get<std::uint64_t>("stream"));
    archive.get("finish_reason", finishReason_);
    if (archive.hasGroup("timers")) {
        timers().load(archive.group("timers"));
    } else if (timers_) {
        Archive none;
        Timers(time_).save(none);
        timers_->load(none);
    }
    try {
        audit();
    } catch (const std::logic_error& error) {
        archive.refuse(error.what());
    }
}

}  // namespace orrery
