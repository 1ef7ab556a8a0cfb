#pragma once

#include <span>
#include <vector>

#include <april/logic/dna.h>

namespace april {

class Actor;
class ActorComp;

/// An actor's object components, oldest first, with a reference to each. Only the library uses it.
class PartList {
public:
    struct Entry {
        ActorComp* part;
        ID id;  ///< What it was made for, if a factory made it.
        Energy cost;
        Energy energy;
        Energy paidEnergy;  ///< What the ledger has bound in it at present.
        Role role;
        bool cameWithActor = false;  ///< Its actor's factory made it too, and so will again on loading.
    };

    PartList() = default;
    PartList(const PartList&) = delete;
    PartList& operator=(const PartList&) = delete;
    ~PartList() { clear(); }

    [[nodiscard]] std::span<Entry> entries() { return entries_; }
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
    [[nodiscard]] Entry* find(const ActorComp* part);

    /// Makes room for all that `dna` names.
    void reserve(const DNA& dna);
    void add(Actor* actor, ActorComp* part, Role role, Energy cost, Energy energy);
    /// The list's reference passes to the caller.
    void detach(ActorComp* part);
    void clear();
    void markAllAsCameWithActor() {
        for (Entry& entry : entries_) entry.cameWithActor = true;
    }

    [[nodiscard]] ActorComp* newest(Role role) const;
    [[nodiscard]] ActorComp* sibling(const ActorComp* part, int step);

private:
    std::vector<Entry> entries_;
};

}  // namespace april
