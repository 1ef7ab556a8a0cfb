#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include <orrery/engine/timer_action.h>
#include <orrery/engine/types.h>

namespace orrery {

/// The deadline of a timer that stays pending for ever.
inline constexpr Tick kNever = std::numeric_limits<Tick>::max();

/// `time + delay`, or kNever if that is too late to count.
[[nodiscard]] constexpr Tick later(Tick time, Tick delay) { return delay > kNever - time ? kNever : time + delay; }

/// Whom a timer without a closure is for.
struct TimerOwner {
    Id id;
    void* object;  ///< The handler's shortcut to the owner, loaded ahead of firing. No part of the state.
};

/// A pending timer: half a cache line.
struct Timer {
    /// A timer with an owner is plain data, which a snapshot can hold; one with a closure is not.
    [[nodiscard]] bool hasOwner() const { return closureType == 0; }

    union {
        TimerOwner owner;
        StoredClosure closure;
    };
    Tick period;  ///< 0 for a timer that fires once.
    std::int32_t argument;
    std::uint16_t handler;      ///< A place in the queue's list of handlers.
    std::uint16_t closureType;  ///< A place in the queue's list of closure types.
};

/// A timer as it fires. It lasts for the call, whatever becomes of the queue meanwhile.
struct Firing {
    /// For a timer with a closure.
    void callClosure() { closureType->call(timer.closure, id, timer.argument); }

    Timer timer;
    TimerId id;
    const ClosureType* closureType;
};

class Timers;

/// A named user of a timer queue, which carries out its own timers and alone can cancel them. Either of the two may
/// end first; a handler that ends cancels its timers.
class TimerHandler {
public:
    /// Throws std::length_error if the queue already has 65,536 handlers.
    TimerHandler(Timers& timers, std::string name);
    TimerHandler(const TimerHandler&) = delete;
    TimerHandler& operator=(const TimerHandler&) = delete;
    virtual ~TimerHandler() { leaveQueue(); }

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Null once the queue has ended, or after leaveQueue().
    [[nodiscard]] Timers* queue() const { return queue_; }
    /// Cancels this handler's timers, for good.
    void leaveQueue();

    /// A handler whose timers have owners overrides this.
    virtual void onTimer(Firing& firing) { firing.callClosure(); }
    /// The queue is ending first. Its clock can still be read.
    virtual void onQueueEnd() {}
    /// Whether its timers all come from Timers::deal().
    [[nodiscard]] virtual bool isDealt() const { return false; }

private:
    friend class Timers;

    Timers* queue_;
    std::uint16_t place_ = 0;
    std::string name_;
};

}  // namespace orrery
