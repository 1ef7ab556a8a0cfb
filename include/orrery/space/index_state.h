#pragma once

#include <orrery/engine/lazy.h>
#include <orrery/engine/table.h>

namespace orrery {

/// When a kind's spatial index is built. The order of an index depends on its past, so each tick's first question
/// gets a fresh one: then neither an observer's questions nor a save and resume can change the history. Building is
/// skipped when it would give what is already there.
class IndexState {
public:
    [[nodiscard]] bool current() const { return current_.built(); }

    /// Before a question, unless current(); safe on workers.
    template <class Build>
    void ensure(const Table& table, const Build& build) {
        current_.ensure([this, &table, build] {
            if (!asBuilt_) build();
            inUse_ = true;
            asBuilt_ = table.count() == table.rows();
        });
    }

    /// Whether it must hear of changes.
    [[nodiscard]] bool listens() const { return asBuilt_ || inUse_; }

    /// An agent comes, goes or moves. Returns whether the index is in use, and so must follow.
    [[nodiscard]] bool noteChange() {
        asBuilt_ = false;
        return inUse_;
    }

    void newTick() {
        inUse_ = false;
        current_.discard();
    }

    void discard() {
        asBuilt_ = false;
        newTick();
    }

private:
    Lazy current_;
    bool inUse_ = false;  ///< The same, for the calling thread, which needs no atomic.
    bool asBuilt_ = false;
};

}  // namespace orrery
