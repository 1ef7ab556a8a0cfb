#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include <orrery/engine/types.h>

namespace orrery {

/// Names one timer of one queue: never reused, and 0 names none.
using TimerId = std::uint64_t;
inline constexpr TimerId kNoTimer = 0;

/// A simulation's scheduled events. Due timers fire in order of deadline, then of creation; one made while timers
/// fire waits for the next pass.
class Timers {
public:
    /// `clock` must outlive the timers.
    explicit Timers(const Tick& clock) : clock_(&clock) {}

    /// Calls `action` once, `delay` ticks from now. An empty action gives kNoTimer.
    TimerId after(Tick delay, std::function<void()> action) { return repeat(delay, 0, std::move(action)); }
    /// Calls `action` every `period` ticks, first one period from now. Throws std::invalid_argument for a period of 0.
    TimerId every(Tick period, std::function<void()> action);
    /// Calls `action` in `delay` ticks and then, unless `period` is 0, every `period` ticks.
    TimerId repeat(Tick delay, Tick period, std::function<void()> action);
    /// False unless the timer was pending.
    bool cancel(TimerId id);

    [[nodiscard]] std::size_t size() const { return pending_.size(); }

    /// Fires all that is due, even if actions throw, and then rethrows the first exception. A nested call does nothing.
    void fire();

    [[nodiscard]] std::uint64_t digest() const;

private:
    struct Timer {
        Tick period;
        std::function<void()> action;
    };

    const Tick* clock_;
    std::map<std::pair<Tick, TimerId>, Timer> pending_;
    std::map<TimerId, Tick> deadlines_;
    TimerId nextId_ = 1;
    bool firing_ = false;
};

}  // namespace orrery
