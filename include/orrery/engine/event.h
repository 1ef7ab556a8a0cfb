#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <type_traits>

#include <orrery/engine/agents.h>
#include <orrery/engine/timer.h>

namespace orrery {

/// A wait in ticks, from a number of any type. A fraction is rounded up, so that nothing happens early.
class Delay {
public:
    /// Throws std::invalid_argument for a negative number or a NaN.
    template <class T>
        requires std::is_arithmetic_v<T>
    Delay(T ticks) {
        if constexpr (std::floating_point<T>) {
            roundUp(ticks);
        } else {
            if constexpr (std::is_signed_v<T>) {
                if (ticks < 0) refuse(static_cast<double>(ticks));
            }
            ticks_ = static_cast<std::make_unsigned_t<decltype(+ticks)>>(ticks);
        }
    }

    [[nodiscard]] Tick ticks() const { return ticks_; }
    [[nodiscard]] bool rounded() const { return rounded_; }

private:
    void roundUp(double ticks);
    [[noreturn]] static void refuse(double ticks);

    Tick ticks_ = 0;
    bool rounded_ = false;
};

/// Something that can be scheduled: a drought, an agent's recovery. It happens at the start of a tick, before step(),
/// in order of deadline and then of scheduling. What it does is declared once, as a member of the model, so each
/// pending one is plain data.
class AnyEvent : private TimerHandler {
public:
    ~AnyEvent() override = default;

protected:
    AnyEvent(Model& model, std::string name, std::function<bool(Id)> happen);

    TimerId schedule(Delay delay, Tick period, Id owner);
    bool cancel(TimerId timer, Id owner);
    /// Throws std::invalid_argument for 0 or a fraction.
    [[nodiscard]] Tick checkedPeriod(Delay period) const;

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
    TimerId after(Delay delay) { return schedule(delay, 0, kNoId); }
    /// First one period from now.
    TimerId every(Delay period) { return schedule(period, checkedPeriod(period), kNoId); }
    /// False unless the timer was pending.
    bool cancel(TimerId timer) { return AnyEvent::cancel(timer, kNoId); }
};

/// Whether an agent's timer was pending when it was cancelled. Of several ranks only one knows, so they talk when it is
/// read as a bool, and not otherwise.
class WasPending {
public:
    WasPending(const Model& model, bool here) : model_(&model), here_(here) {}
    operator bool() const;

private:
    const Model* model_;
    bool here_;
};

/// An event that befalls one agent of a kind, if it is still alive by then.
class AgentEvent : public AnyEvent {
public:
    AgentEvent(const Agents& kind, const std::string& name, std::function<void(Agent)> action);

    TimerId after(Delay delay, ConstAgent agent) { return schedule(delay, 0, kind_->id(agent)); }
    TimerId every(Delay period, ConstAgent agent) { return schedule(period, checkedPeriod(period), kind_->id(agent)); }
    /// False unless the timer was pending for this agent.
    WasPending cancel(TimerId timer, ConstAgent agent) {
        return {kind_->model(), AnyEvent::cancel(timer, kind_->id(agent))};
    }

private:
    [[nodiscard]] bool isDealt() const override { return true; }

    const Agents* kind_;
};

}  // namespace orrery
