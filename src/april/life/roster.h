#pragma once

#include <cstdint>
#include <vector>

#include <orrery/engine/id_map.h>

#include "april/life/kind.h"

namespace april {

class Actor;
class Life;

/// A world's actors in the order of their ids, with the Actor objects of those that have one. It is built when first
/// asked: a world of batch components alone never pays for it.
class Roster {
public:
    explicit Roster(Life& life) : life_(&life) {}

    [[nodiscard]] bool inUse() const { return inUse_; }

    /// Takes a reference.
    void addBare(Actor& actor);
    [[nodiscard]] bool isBare(const Actor& actor) const;
    [[nodiscard]] const std::vector<Actor*>& bare() const { return bare_; }
    /// The roster's reference passes to the caller.
    void removeBare(Actor& actor);

    /// Ids must come in order.
    void noteBirth(Kind& kind, Id id) {
        if (inUse_) append(kind, id);
    }
    /// Makes a bare actor the object of a living id.
    void embody(Actor& actor, Id id);
    void noteDeath(Kind& kind, Row row) {
        if (inUse_) retire(kind, row);
    }

    /// Makes the object if there is none yet; null unless `id` is alive.
    [[nodiscard]] Actor* actor(Id id);
    [[nodiscard]] Actor* first();
    [[nodiscard]] Actor* at(std::uint64_t index);
    [[nodiscard]] Actor* after(const Actor& from);
    [[nodiscard]] Actor* before(const Actor& from);

    /// Calls `visit(id, kind, object or null)` for the living from `least` on, oldest first.
    template <class Visit>
    void forEachFrom(Id least, const Visit& visit) {
        Id first = orrery::kNoId;
        for (Id id = newest_; id != orrery::kNoId && id >= least; id = entries_.find(id)->older) first = id;
        for (Id id = first; id != orrery::kNoId; id = entries_.find(id)->newer) {
            const Entry& entry = *entries_.find(id);
            visit(id, *entry.kind, entry.object);
        }
    }

    /// Kills every actor that has an object.
    void close();
    /// Starts again from the tables, when next asked. No living actor may have an object.
    void reread();

    /// Copies the genes of a living actor's batch components into its DNA.
    static void completeDna(const Actor& actor);

private:
    struct Entry {
        Kind* kind = nullptr;
        Actor* object = nullptr;  ///< With a reference.
        Id older = orrery::kNoId;
        Id newer = orrery::kNoId;

        bool operator==(const Entry& other) const { return kind == other.kind; }
    };

    void build();
    void append(Kind& kind, Id id);
    void retire(Kind& kind, Row row);
    [[nodiscard]] Actor* livingOrFirstBare(Id id);

    Life* life_;
    bool inUse_ = false;
    orrery::IdMap<Entry> entries_;
    Id oldest_ = orrery::kNoId;
    Id newest_ = orrery::kNoId;
    std::vector<Actor*> bare_;

    /// Where at() last stopped; a death forgets it.
    Id cursor_ = orrery::kNoId;
    std::uint64_t cursorIndex_ = 0;
};

}  // namespace april
