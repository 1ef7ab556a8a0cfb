#include <orrery/engine/event.h>

#include <stdexcept>
#include <utility>

namespace orrery {

AnyEvent::AnyEvent(Model& model, std::string name, std::function<bool(Id)> happen)
    : TimerHandler(model.simulation().timers(), std::move(name)), model_(&model), happen_(std::move(happen)) {}

TimerId AnyEvent::schedule(Tick delay, Tick period, Id owner) {
    model_->requireSequential();
    return queue()->schedule(*this, later(model_->time(), delay), period, TimerOwner{.id = owner, .object = nullptr});
}

bool AnyEvent::cancel(TimerId timer, Id owner) {
    model_->requireSequential();
    return queue()->cancel(*this, timer, owner);
}

Tick AnyEvent::checkedPeriod(Tick period) const {
    if (period == 0) throw std::invalid_argument("'" + name() + "' cannot repeat every 0 ticks");
    return period;
}

void AnyEvent::onTimer(Firing& firing) {
    if (!happen_(firing.timer.owner.id)) cancel(firing.id, firing.timer.owner.id);
}

Event::Event(Model& model, std::string name, std::function<void()> action)
    : AnyEvent(model, std::move(name), [action = std::move(action)](Id) {
          action();
          return true;
      }) {}

AgentEvent::AgentEvent(const Agents& kind, const std::string& name, std::function<void(Agent)> action)
    : AnyEvent(kind.model(), kind.table().name() + "." + name,
               [&kind, action = std::move(action)](Id id) {
                   const Agent agent = kind.find(id);
                   if (agent) action(agent);
                   return static_cast<bool>(agent);
               }),
      kind_(&kind) {}

}  // namespace orrery
