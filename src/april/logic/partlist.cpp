#include <april/logic/partlist.h>

#include <algorithm>
#include <ranges>

#include <april/logic/actorcomp.h>

namespace april {

PartList::Entry* PartList::find(const ActorComp* part) {
    const auto found = std::ranges::find(entries_, part, &Entry::part);
    return found == entries_.end() ? nullptr : &*found;
}

void PartList::reserve(const DNA& dna) {
    entries_.reserve(dna.sensors().size() + dna.reflexes().size() + dna.brains().size() + dna.actuators().size());
}

void PartList::add(Actor* actor, ActorComp* part, Role role, Energy cost, Energy energy) {
    entries_.push_back({.part = part, .id = InvalidId, .cost = cost, .energy = energy, .paidEnergy = 0, .role = role});
    part->actor_ = actor;
    part->incRef();
}

void PartList::detach(ActorComp* part) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.part == part; });
    part->actor_ = nullptr;
}

void PartList::clear() {
    while (!entries_.empty()) {
        ActorComp* part = entries_.back().part;
        entries_.pop_back();
        // A part that ends here may still ask for its actor in its destructor.
        if (part->refCount() > 1) part->actor_ = nullptr;
        part->decRef();
    }
}

ActorComp* PartList::newest(Role role) const {
    const auto newestFirst = entries_ | std::views::reverse;
    const auto found = std::ranges::find(newestFirst, role, &Entry::role);
    return found == newestFirst.end() ? nullptr : found->part;
}

ActorComp* PartList::sibling(const ActorComp* part, int step) {
    const Entry* entry = find(part);
    if (entry == nullptr) return nullptr;
    for (auto place = (entry - entries_.data()) + step; place >= 0 && place < std::ssize(entries_); place += step) {
        if (entries_[place].role == entry->role) return entries_[place].part;
    }
    return nullptr;
}

}  // namespace april
