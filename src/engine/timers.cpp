#include <orrery/engine/timers.h>

#include <exception>
#include <limits>
#include <stdexcept>
#include <vector>

#include <orrery/engine/hash.h>

namespace orrery {
namespace {

Tick later(Tick time, Tick delay) { return time + std::min(delay, std::numeric_limits<Tick>::max() - time); }

}  // namespace

TimerId Timers::every(Tick period, std::function<void()> action) {
    if (period == 0) throw std::invalid_argument("a repeating timer needs a period of at least one tick");
    return repeat(period, period, std::move(action));
}

TimerId Timers::repeat(Tick delay, Tick period, std::function<void()> action) {
    if (!action) return kNoTimer;
    deadlines_[nextId_] = later(*clock_, delay);
    pending_[{later(*clock_, delay), nextId_}] = {period, std::move(action)};
    return nextId_++;
}

bool Timers::cancel(TimerId id) {
    const auto deadline = deadlines_.extract(id);
    return deadline && pending_.extract({deadline.mapped(), id});
}

void Timers::fire() {
    if (std::exchange(firing_, true)) return;
    const Tick now = *clock_;
    std::vector<std::pair<Tick, TimerId>> due;
    for (auto next = pending_.begin(); next != pending_.end() && next->first.first <= now; ++next) {
        due.push_back(next->first);
    }
    std::exception_ptr failure;
    for (const auto& [deadline, id] : due) {
        const auto node = pending_.extract({deadline, id});
        if (!node) continue;
        if (const Tick period = node.mapped().period; period != 0) {
            deadlines_[id] = later(now - ((now - deadline) % period), period);
            pending_[{deadlines_[id], id}] = node.mapped();
        } else {
            deadlines_.erase(id);
        }
        try {
            node.mapped().action();
        } catch (...) {
            if (!failure) failure = std::current_exception();
        }
    }
    firing_ = false;
    if (failure) std::rethrow_exception(failure);
}

std::uint64_t Timers::digest() const {
    std::uint64_t digest = 0;
    for (const auto& [key, timer] : pending_) digest += combine(combine(key.first, key.second), timer.period);
    return digest;
}

}  // namespace orrery
