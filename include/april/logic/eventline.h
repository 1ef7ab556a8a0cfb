#pragma once

#include <cstdint>

#include <april/logic/eventdata.h>

namespace april {

/// Recent events, newest first. Its constructor gives the world a second reference, unless the ID has a line already.
class EventLine : public Component {
public:
    /// `maxEntries` is at least 1.
    EventLine(World* world, ID id, int maxEntries = 100);

    [[nodiscard]] World* world() const { return world_.get(); }
    [[nodiscard]] ID identificator() const override { return id_; }

    /// Takes a reference of its own; a full line drops its oldest. Refused while the world is stopped, and for an event
    /// that is on a line.
    bool postActivity(EventData* event);

    [[nodiscard]] EventData* firstEventData() const { return newest_; }
    [[nodiscard]] EventData* lastEventData() const { return oldest_; }
    [[nodiscard]] int dataCount() const { return count_; }
    [[nodiscard]] int maxEntries() const { return maxEntries_; }

    /// Drops every event whose discard time has come. The end of a tick calls it.
    void discardOldEntries();

protected:
    ~EventLine() override;

private:
    friend class Archivist;

    void link(EventData* event);
    [[nodiscard]] Ref<Counted> unlink(EventData* event);

    WorldLink world_;
    ID id_;
    EventData* newest_ = nullptr;
    EventData* oldest_ = nullptr;
    std::uint64_t firstDiscard_ = 0;  ///< No event goes before this time.
    int count_ = 0;
    int maxEntries_;
};

}  // namespace april
