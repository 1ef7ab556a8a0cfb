// Timers of which each rank keeps only its share.

#include <orrery/engine/timers.h>

#include <algorithm>

namespace orrery {

TimerId Timers::deal(const TimerHandler& handler, Tick deadline, Tick period, Id owner) {
    if (isOwn(lastId_ + 1)) return schedule(handler, deadline, period, TimerOwner{.id = owner, .object = nullptr});
    tags_.add(++lastId_, TimerTags::kUnknown);
    return lastId_;
}

void Timers::fireOnAllRanks() {
    struct Loan {
        Alarm alarm;
        Id owner;
        std::uint64_t handler;
    };

    if (isFiring()) return;
    const std::span<const Alarm> own = wheel_.takeDue(*clock_);
    std::vector<Alarm> due(own.begin(), own.end());
    wheel_.releaseDue();
    std::vector<Loan> loans;
    for (const Alarm& alarm : due) {
        const Timer* timer = pending_.find(alarm.id);
        if (timer != nullptr && handlers_[timer->handler]->isDealt()) {
            loans.push_back({alarm, timer->owner.id, timer->handler});
        }
    }
    for (const auto& [alarm, owner, handler] : peers_.gatherAll<Loan>(loans)) {
        if (isOwn(alarm.id)) continue;
        // With no period: only its keeper repeats it.
        Timer& timer = pending_.emplace(alarm.id);
        timer.owner = {.id = owner, .object = nullptr};
        timer.handler = static_cast<std::uint16_t>(handler);
        due.push_back(alarm);
    }
    std::ranges::sort(due);
    firePass(due, *clock_);
}

}  // namespace orrery
