#pragma once

#include <functional>
#include <span>

#include <april/logic/world.h>

namespace april {

/// Starts, stops and advances a world. Derive from it to change what a tick is.
class Director : public Component {
public:
    explicit Director(World* world) : world_(world) {}
    ~Director() override = default;

    [[nodiscard]] World* world() const { return world_.get(); }

    /// False refuses to start. The world keeps track of whether it is running.
    virtual bool start() { return true; }
    virtual void stop() {}

    /// The stages below, in their order. An override replaces the whole tick, the clock included.
    virtual void advance();

protected:
    /// Moves the clock and nothing else.
    void stepTime();
    void fireTimers();
    void growFields();
    void stepEventSources();

    /// Each actor ages by one, then dies if it is past its span or cannot pay its cost, and else pays.
    void payUpkeep();

    /// Each actor's sensors, reflexes, brains and actuators.
    void runComponents();

    /// The same, but `deal` is given the actors that have object components, oldest first, and calls runActor() for
    /// each.
    void runComponents(const std::function<void(std::span<Actor* const>)>& deal);

    /// One actor's turn, from inside `deal`. Several threads may call it at once if each component keeps to itself and
    /// its own actor, and calls nothing on the world that changes it.
    void runActor(Actor* actor);

    /// Settles what batch components claimed: grazing, then hunting, then births.
    void commit();

    void expireEvents();

private:
    WorldLink world_;
};

}  // namespace april
