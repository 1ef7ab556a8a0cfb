#include <orrery/engine/timers.h>

#include <algorithm>
#include <exception>
#include <stdexcept>

#include <orrery/engine/hash.h>

namespace orrery {
namespace {

/// Stands first in the list of closure types, for timers that have an owner instead.
constexpr ClosureType kNoClosure{nullptr, nullptr};

/// How many timers ahead a pass starts to load a timer, and then what it points to.
constexpr std::size_t kTimersAhead = 32;
constexpr std::size_t kOwnersAhead = 12;
/// With fewer timers than this, all are in the cache.
constexpr std::size_t kManyTimers = 8192;

std::uint16_t checkedPlace(std::size_t place, const char* what) {
    if (place > std::numeric_limits<std::uint16_t>::max()) {
        throw std::length_error(std::string("a simulation's timers can have at most 65,536 ") + what);
    }
    return place;
}

[[gnu::always_inline]] inline void prefetchTimers(const IdMap<Timer>& pending, std::span<const Alarm> due,
                                                  std::size_t next, bool alsoOwners) {
    if (next == 0) {
        for (const Alarm& alarm : due.first(std::min(due.size(), kTimersAhead))) pending.prefetch(alarm.id);
    }
    if (next + kTimersAhead < due.size()) pending.prefetch(due[next + kTimersAhead].id);
    if (!alsoOwners || next + kOwnersAhead >= due.size()) return;
    if (const Timer* timer = pending.find(due[next + kOwnersAhead].id)) {
        __builtin_prefetch(timer->hasOwner() ? timer->owner.object : timer->closure.heapAddress());
    }
}

}  // namespace

/// One call of fireDue(). It lies on the stack, so it can learn that an action has ended the queue.
struct Timers::Pass {
    [[gnu::noinline]] Pass(Timers& timers, Tick time) : queue(&timers), now(time) { timers.pass_ = this; }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() {
        if (queue == nullptr) return;
        queue->pass_ = nullptr;
        queue->wheel_.releaseDue();
    }

    Timers* queue;  ///< Null once it has ended.
    Tick now;
    std::span<const Alarm> due{};
    TimerId running = kNoTimer;    ///< The repeating timer whose action runs; kNoTimer again if it is cancelled.
    bool pointsElsewhere = false;  ///< Whether a timer so far had an owner, or a closure on the heap.
    std::exception_ptr failure = nullptr;

    void carryOut(TimerHandler& handler, Firing& firing) {
        try {
            handler.onTimer(firing);
        } catch (...) {
            if (!failure) failure = std::current_exception();
        }
    }
};

TimerHandler::TimerHandler(Timers& timers, std::string name) : queue_(&timers), name_(std::move(name)) {
    std::vector<TimerHandler*>& handlers = timers.handlers_;
    place_ = checkedPlace(std::ranges::find(handlers, nullptr) - handlers.begin(), "handlers");
    if (place_ == handlers.size()) handlers.emplace_back();
    handlers[place_] = this;
}

void TimerHandler::leaveQueue() {
    if (Timers* timers = std::exchange(queue_, nullptr)) {
        timers->cancelAll(this);
        timers->handlers_[place_] = nullptr;
    }
}

Timers::Timers(const Tick& clock, Peers peers)
    : clock_(&clock), closureTypes_{&kNoClosure}, model_(*this, "Simulation::timers"), peers_(peers) {}

Timers::~Timers() {
    clear();
    for (TimerHandler* handler : handlers_) {
        if (handler == nullptr) continue;
        handler->queue_ = nullptr;
        handler->onQueueEnd();
    }
    if (pass_ != nullptr) pass_->queue = nullptr;
}

TimerId Timers::every(Tick period, TimerAction<> action) {
    if (period == 0) throw std::invalid_argument("a repeating timer needs a period of at least one tick");
    return repeat(period, period, std::move(action));
}

TimerId Timers::repeat(Tick delay, Tick period, TimerAction<> action) {
    return schedule(model_, later(*clock_, delay), period, std::move(action));
}

bool Timers::cancel(TimerId id) { return cancel(model_, id); }

void Timers::tidy() {
    wheel_.tidy();
    if (tags_.size() > (16 * pending_.size()) + kManyTimers) tags_.resizeFor(pending_.size());
}

void Timers::removeAndDestroy(TimerId id, Timer& stored) {
    Timer timer = pending_.extract(id, stored);
    tidy();
    if (pass_ != nullptr && pass_->running == id) {
        pass_->running = kNoTimer;
    } else {
        // Last, for what the closure holds may use the queue as it dies.
        closureTypes_[timer.closureType]->destroy(timer.closure);
    }
}

void Timers::cancelAll(const TimerHandler* handler) {
    std::vector<TimerId> ids;
    // Dying closures may add more.
    do {
        ids.clear();
        pending_.forEach([&](TimerId id, const Timer& timer) {
            if (handler == nullptr || timer.handler == handler->place_) ids.push_back(id);
        });
        for (const TimerId id : ids) {
            if (Timer* timer = pending_.find(id)) remove(id, *timer);
        }
    } while (!ids.empty());
}

std::uint16_t Timers::placeOf(const ClosureType* type) {
    const auto address = reinterpret_cast<std::uintptr_t>(type);
    if (const std::uint16_t* known = closureTypePlaces_.find(address)) return *known;
    const std::uint16_t place = checkedPlace(closureTypes_.size(), "types of closure");
    closureTypes_.push_back(type);
    closureTypePlaces_.insert(address, std::uint16_t{place});
    return place;
}

[[gnu::always_inline]] inline void Timers::fireOne(const Alarm& alarm, Pass& pass) {
    const TimerId id = alarm.id;
    Timer* stored = pending_.find(id);
    if (stored == nullptr) return;
    // An action may cancel its timer, or cause it to move, so it runs on a copy.
    Firing firing{*stored, id, closureTypes_[stored->closureType]};
    TimerHandler& handler = *handlers_[stored->handler];
    const auto destroy = firing.closureType->destroy;
    const bool isInline = !stored->hasOwner() && destroy == nullptr;
    pass.pointsElsewhere |= !isInline;

    const Tick period = stored->period;
    if (period == 0) {
        pending_.remove(id, *stored);
    } else {
        wheel_.add({later(pass.now - ((pass.now - alarm.deadline) % period), period), id});
    }
    pass.running = period == 0 ? kNoTimer : id;
    pass.carryOut(handler, firing);

    if (std::exchange(pass.running, kNoTimer) == kNoTimer) {
        if (destroy != nullptr) destroy(firing.timer.closure);
    } else if (isInline && pass.queue != nullptr) {
        // The closure may have changed itself.
        if (Timer* timer = pending_.find(id)) timer->closure = firing.timer.closure;
    }
}

void Timers::fireDue(Tick now) {
    if (!isFiring()) firePass(wheel_.takeDue(now), now);
}

void Timers::firePass(std::span<const Alarm> due, Tick now) {
    const bool many = pending_.size() >= kManyTimers;
    Pass pass(*this, now);
    pass.due = due;
    for (std::size_t next = 0; next < due.size() && pass.queue != nullptr; ++next) {
        if (many) prefetchTimers(pending_, due, next, pass.pointsElsewhere);
        fireOne(due[next], pass);
    }
    if (pass.queue != nullptr) tidy();
    if (pass.failure) std::rethrow_exception(pass.failure);
}

std::vector<Id> Timers::ownersDue(Id first) const {
    std::vector<Id> owners{first};
    for (const Alarm& alarm : pass_->due) {
        const Timer* timer = pending_.find(alarm.id);
        if (timer == nullptr || alarm.id == pass_->running || !timer->hasOwner()) continue;
        if (timer->owner.id != kNoId) owners.push_back(timer->owner.id);
    }
    return owners;
}

void Timers::forEach(const std::function<void(const Alarm&, const Timer&, const TimerHandler&)>& visit) const {
    for (const Alarm& alarm : wheel_.alarms()) {
        if (const Timer* timer = pending_.find(alarm.id)) visit(alarm, *timer, *handlers_[timer->handler]);
    }
}

std::uint64_t Timers::digest() const {
    std::uint64_t digest = 0;
    forEach([&](const Alarm& alarm, const Timer& timer, const TimerHandler& handler) {
        if (!isOwn(alarm.id)) return;
        std::uint64_t hash = hashName(handler.name());
        for (const std::uint64_t value :
             {alarm.id, alarm.deadline, timer.period, timer.hasOwner() ? timer.owner.id : kNoId,
              std::uint64_t{static_cast<std::uint32_t>(timer.argument)}}) {
            hash = combine(hash, value);
        }
        digest += hash;
    });
    return mix(lastId_) + peers_.sum(digest);
}

}  // namespace orrery
