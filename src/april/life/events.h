#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include <april/april.h>

namespace april {

class EventLine;
class EventSource;
class Life;

/// A world's event sources and lines, with a reference to each.
class Events {
public:
    explicit Events(Life& life) : life_(&life) {}

    [[nodiscard]] Ref<EventSource> create(ID id);
    void add(EventSource& source);
    void add(EventLine& line, ID id);
    /// For an object whose constructor threw: takes it off its list and leaves its count alone.
    void forget(const EventSource& source);
    void forget(const EventLine& gone, ID id);
    void clear();

    [[nodiscard]] EventSource* sourceAt(std::size_t place) const {
        return place < sources_.size() ? sources_[place] : nullptr;
    }
    [[nodiscard]] EventSource* neighbour(const EventSource& source, int step) const;
    [[nodiscard]] EventLine* line(ID id) const;

    void beginTick() { acting_ = sources_.size(); }
    void stepSources();
    void expire();

private:
    friend class Archivist;

    Life* life_;
    std::vector<EventSource*> sources_;
    std::size_t acting_ = 0;
    std::map<ID, EventLine*> lines_;
};

}  // namespace april
