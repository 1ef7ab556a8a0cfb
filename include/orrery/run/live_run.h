#pragma once

#include <string>
#include <vector>

#include <orrery/run/run.h>
#include <orrery/run/timeline.h>

namespace orrery {

class History;

/// A run in progress, as RunOptions::steer sees it between two ticks. The reference is good during that call.
class LiveRun {
public:
    [[nodiscard]] virtual const Timeline& timeline() const = 0;
    /// Its `ending` is Unfinished until the last call, in which the run can only be looked at.
    [[nodiscard]] virtual const RunResult& result() const = 0;
    [[nodiscard]] virtual const History& history() const = 0;

    /// Takes effect before the next tick, and is recorded at once. Throws InputError, and is then as it was.
    virtual void change(std::vector<std::string> settings) = 0;
    /// Moves the planned end.
    virtual void setTicks(Tick ticks) = 0;
    /// Saves a snapshot that later ones do not replace. Throws InputError if the state cannot be saved.
    virtual void keepSnapshot() = 0;
    /// A table has one observer. If that is the run's lineage, it passes births on to this one, which may be null.
    virtual void relayBirths(TableObserver* observer) = 0;

protected:
    ~LiveRun() = default;
};

}  // namespace orrery
