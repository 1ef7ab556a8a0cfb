#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <orrery/engine/id_map.h>
#include <orrery/engine/peers.h>
#include <orrery/engine/timer.h>
#include <orrery/engine/timer_tags.h>
#include <orrery/engine/timer_wheel.h>

namespace orrery {

class Archive;

/// A simulation's scheduled events. Due timers fire in order of deadline, then of creation; one made while timers
/// fire waits for the next pass. A repeating timer keeps its phase, and fires once for any number of missed periods.
class Timers {
public:
    /// `clock` must outlive the timers. Of several ranks, each makes the same calls.
    explicit Timers(const Tick& clock, Peers peers = {});
    Timers(const Timers&) = delete;
    Timers& operator=(const Timers&) = delete;
    ~Timers();

    /// Calls `action` once, `delay` ticks from now. An empty action gives kNoTimer.
    TimerId after(Tick delay, TimerAction<> action) { return repeat(delay, 0, std::move(action)); }
    /// Calls `action` every `period` ticks, first one period from now. Throws std::invalid_argument for a period of 0.
    TimerId every(Tick period, TimerAction<> action);
    /// Calls `action` in `delay` ticks and then, unless `period` is 0, every `period` ticks.
    TimerId repeat(Tick delay, Tick period, TimerAction<> action);
    /// False unless the timer is pending and was made by one of the calls above.
    bool cancel(TimerId id);

    /// Adds a timer with a closure for a handler of this queue. An empty action gives kNoTimer.
    template <class... Args>
    TimerId schedule(const TimerHandler& handler, Tick deadline, Tick period, TimerAction<Args...>&& action,
                     std::int32_t argument = 0) {
        if (!action) return kNoTimer;
        if (action.type_ != closureTypes_[latestType_]) latestType_ = placeOf(action.type_);
        const bool isPlain = action.type_->destroy == nullptr;
        Timer& timer = add(handler, deadline, period, argument, isPlain ? tagOf(handler) : TimerTags::kUnknown);
        timer.closure = action.closure_;
        timer.closureType = latestType_;
        action.type_ = nullptr;
        return lastId_;
    }
    /// Adds a timer that is plain data.
    TimerId schedule(const TimerHandler& handler, Tick deadline, Tick period, TimerOwner owner,
                     std::int32_t argument = 0) {
        add(handler, deadline, period, argument, TimerTags::kUnknown).owner = owner;
        return lastId_;
    }
    /// The same, but only one of several ranks keeps it, and knows that it is pending until it is due.
    TimerId deal(const TimerHandler& handler, Tick deadline, Tick period, Id owner);
    /// False unless the timer is pending, and is this handler's, and has this owner or none.
    bool cancel(const TimerHandler& handler, TimerId id, Id owner = kNoId) {
        Timer* timer = pending_.find(id);
        if (timer == nullptr) return false;
        if (const std::uint8_t tag = tags_.of(id); tag != TimerTags::kUnknown) {
            if (tag != tagOf(handler)) return false;
            removePlain(id, *timer);
        } else {
            if (timer->handler != handler.place_ || (timer->hasOwner() && timer->owner.id != owner)) return false;
            remove(id, *timer);
        }
        return true;
    }
    /// For an id that the caller got for a timer with an owner. Quicker than cancel(), as it checks only that the
    /// timer is pending.
    bool cancelOwned(TimerId id) {
        Timer* timer = pending_.find(id);
        if (timer != nullptr) removePlain(id, *timer);
        return timer != nullptr;
    }

    /// Cancels every timer.
    void clear() { cancelAll(nullptr); }

    [[nodiscard]] bool isPending(TimerId id) const { return pending_.contains(id); }
    [[nodiscard]] std::size_t size() const { return pending_.size(); }
    [[nodiscard]] bool isFiring() const { return pass_ != nullptr; }
    /// The memory held, apart from closures on the heap. It follows the pending timers.
    [[nodiscard]] std::size_t bytes() const { return pending_.bytes() + wheel_.bytes() + tags_.size(); }
    /// kNever if there is none. While timers fire, those that are already due do not count.
    [[nodiscard]] Tick nextDeadline() { return wheel_.nextDeadline(); }

    /// Fires all that is due, even if actions throw, and then rethrows the first exception. A nested call does nothing.
    void fire() { fire(*clock_); }
    /// The same by another clock that never goes back, for a queue whose timers all come from schedule().
    void fire(Tick now) {
        if (!wheel_.isQuietAt(now)) fireDue(now);
    }

    /// Like fire(), after each rank has lent the others its dealt timers that are due.
    void fireOnAllRanks();

    /// For the action of a timer whose owner is `first`: that, and the owners of the timers still to fire, in order.
    [[nodiscard]] std::vector<Id> ownersDue(Id first) const;

    /// Shows the timers that wait, in no particular order. `visit` must not change the queue.
    void forEach(const std::function<void(const Alarm&, const Timer&, const TimerHandler&)>& visit) const;
    /// 0 for a queue that was never used.
    [[nodiscard]] std::uint64_t digest() const;

    /// Throws ArchiveError, with its handler's name, for a timer that is not plain data.
    void save(Archive& archive) const;
    /// Replaces all timers. Handlers are found by name.
    void load(const Archive& archive);

private:
    friend class TimerHandler;
    struct Pass;

    /// A timer that has a tag is that handler's, has no owner, and leaves nothing to destroy.
    static std::uint8_t tagOf(const TimerHandler& handler) {
        return handler.place_ < 255 ? handler.place_ + 1 : TimerTags::kUnknown;
    }

    Timer& add(const TimerHandler& handler, Tick deadline, Tick period, std::int32_t argument, std::uint8_t tag) {
        if (pending_.size() >= tags_.size()) tags_.resizeFor(pending_.size());
        const TimerId id = ++lastId_;
        tags_.add(id, tag);
        wheel_.add({deadline, id});
        Timer& timer = pending_.emplace(id);
        timer.period = period;
        timer.argument = argument;
        timer.handler = handler.place_;
        return timer;
    }

    void remove(TimerId id, Timer& stored) {
        if (closureTypes_[stored.closureType]->destroy == nullptr) {
            removePlain(id, stored);
        } else {
            removeAndDestroy(id, stored);
        }
    }

    void removePlain(TimerId id, Timer& stored) {
        pending_.remove(id, stored);
        if (wheel_.isUntidy()) tidy();
    }

    /// Whether it is this rank's to keep, if it is dealt; and in any case to digest and save. Ids go in runs, which
    /// fill the pages of an IdMap.
    [[nodiscard]] bool isOwn(TimerId id) const {
        return !peers_.several() || std::cmp_equal(id / 256 % peers_.count(), peers_.rank());
    }

    void tidy();
    void removeAndDestroy(TimerId id, Timer& stored);
    void cancelAll(const TimerHandler* handler);
    std::uint16_t placeOf(const ClosureType* type);
    void fireDue(Tick now);
    void firePass(std::span<const Alarm> due, Tick now);
    void fireOne(const Alarm& alarm, Pass& pass);

    const Tick* clock_;
    TimerId lastId_ = kNoTimer;
    Pass* pass_ = nullptr;
    std::vector<TimerHandler*> handlers_;  ///< Null where one has left.
    std::vector<const ClosureType*> closureTypes_;
    IdHash<std::uint16_t> closureTypePlaces_;  ///< By address.
    std::uint16_t latestType_ = 0;
    IdMap<Timer> pending_;
    TimerTags tags_;
    TimerWheel wheel_{pending_};
    TimerHandler model_;
    Peers peers_;
};

}  // namespace orrery
