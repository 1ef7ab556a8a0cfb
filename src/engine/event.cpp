#include <orrery/engine/event.h>

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>
#include <utility>

#include "engine/model_ranks.h"

namespace orrery {

void Delay::roundUp(double ticks) {
    if (std::isnan(ticks) || ticks < 0) refuse(ticks);
    const double whole = std::ceil(ticks);
    ticks_ = whole < 0x1p64 ? static_cast<Tick>(whole) : kNever;
    rounded_ = whole != ticks;
}

void Delay::refuse(double ticks) {
    throw std::invalid_argument(fmt::format("an event's delay is 0 or more ticks, not {}", ticks));
}

AnyEvent::AnyEvent(Model& model, std::string name, std::function<bool(Id)> happen)
    : TimerHandler(model.simulation().timers(), std::move(name)), model_(&model), happen_(std::move(happen)) {}

TimerId AnyEvent::schedule(Delay delay, Tick period, Id owner) {
    model_->requireSequential();
    model_->requireTogether("scheduling an event");
    const Tick deadline = later(model_->time(), delay.ticks());
    if (isDealt()) return queue()->deal(*this, deadline, period, owner);
    return queue()->schedule(*this, deadline, period, TimerOwner{.id = owner, .object = nullptr});
}

bool AnyEvent::cancel(TimerId timer, Id owner) {
    model_->requireSequential();
    model_->requireTogether("cancelling an event");
    return queue()->cancel(*this, timer, owner);
}

Tick AnyEvent::checkedPeriod(Delay period) const {
    if (period.ticks() == 0) throw std::invalid_argument("'" + name() + "' cannot repeat every 0 ticks");
    if (period.rounded()) throw std::invalid_argument("'" + name() + "' can repeat only every whole number of ticks");
    return period.ticks();
}

void AnyEvent::onTimer(Firing& firing) {
    if (!happen_(firing.timer.owner.id)) cancel(firing.id, firing.timer.owner.id);
}

Event::Event(Model& model, std::string name, std::function<void()> action)
    : AnyEvent(model, std::move(name), [action = std::move(action)](Id) {
          action();
          return true;
      }) {}

WasPending::operator bool() const {
    model_->requireTogether("asking what cancel() has returned");
    return model_->peers().any(here_);
}

AgentEvent::AgentEvent(const Agents& kind, const std::string& name, std::function<void(Agent)> action)
    : AnyEvent(kind.model(), kind.table().name() + "." + name,
               [&kind, action = std::move(action)](Id id) {
                   if (ModelRanks* spread = kind.model().spread()) spread->expectEventOf(id);
                   const Agent agent = kind.find(id);
                   if (agent) action(agent);
                   return static_cast<bool>(agent);
               }),
      kind_(&kind) {}

}  // namespace orrery
