#pragma once

#include <functional>
#include <string>

#include <orrery/engine/agents.h>
#include <orrery/engine/timer.h>

namespace orrery {

/// Something that can be scheduled: a drought, an agent's recovery. It happens at the start of a tick, before step(),
/// in order of deadline and then of scheduling. What it does is declared once, as a member of the model, so each
/// pending one is plain data.
class AnyEvent : private TimerHandler {
public:
    ~AnyEvent() override = default;

protected:
    AnyEvent(Model& model, std::string name, std::function<bool(Id)> happen);

    TimerId schedule(Tick delay, Tick period, Id owner);
    bool cancel(TimerId timer, Id owner);
    /// Throws std::invalid_argument for 0.
    [[nodiscard]] Tick checkedPeriod(Tick period) const;

private:
    void onTimer(Firing& firing) override;

    Model* model_;
    std::function<bool(Id)> happen_;  ///< False if the owner is gone.
};

/// An event of the whole model.
class Event : public AnyEvent {
public:
    Event(Model& model, std::string name, std::function<void()> action);

    /// A delay of 0 is the next tick too.
    TimerId after(Tick delay) { return schedule(delay, 0, kNoId); }
    /// First one period from now.
    TimerId every(Tick period) { return schedule(period, checkedPeriod(period), kNoId); }
    /// False unless the timer was pending.
    bool cancel(TimerId timer) { return AnyEvent::cancel(timer, kNoId); }
};

/// An event that befalls one agent of a kind, if it is still alive by then.
class AgentEvent : public AnyEvent {
public:
    AgentEvent(const Agents& kind, const std::string& name, std::function<void(Agent)> action);

    TimerId after(Tick delay, ConstAgent agent) { return schedule(delay, 0, kind_->id(agent)); }
    TimerId every(Tick period, ConstAgent agent) { return schedule(period, checkedPeriod(period), kind_->id(agent)); }
    /// False unless the timer was pending for this agent.
    bool cancel(TimerId timer, ConstAgent agent) { return AnyEvent::cancel(timer, kind_->id(agent)); }

private:
    const Agents* kind_;
};

}  // namespace orrery
