#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <apollo/bw/entity.h>
#include <apollo/bw/ids.h>
#include <orrery/engine/timer_action.h>

namespace orrery {
class Simulation;
}

namespace apollo::bw {

/// Entities and timers. Use a runtime from one thread at a time; different runtimes share nothing.
///
/// Times are in seconds. A negative offset counts as 0, an infinite one never ends, and NaN is refused with id 0.
class Runtime {
public:
    using EntityFactory = std::function<std::shared_ptr<Entity>()>;
    /// Any function of (TimerId, std::int32_t), or of nothing, converts to these.
    using TimerAction = orrery::TimerAction<TimerId, std::int32_t>;
    using CallbackAction = orrery::TimerAction<>;
    using ExceptionHandler = std::function<void(std::exception_ptr)>;
    /// The time since any fixed moment.
    using Clock = std::function<std::chrono::nanoseconds()>;

    /// Runs on the steady clock.
    Runtime();
    /// Runs on the caller's clock, such as a test's.
    explicit Runtime(Clock clock);
    /// Runs on a simulation's ticks and shares its ids. Timers fire in its advance(), and offsets round up to whole
    /// ticks, at least one. If the simulation ends first, time stands still and no timer or entity can be added.
    /// Throws std::invalid_argument unless the rate is positive and finite.
    explicit Runtime(orrery::Simulation& simulation, double ticksPerSecond = 10);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    /// Cancels the timers and lets go of the entities, without calling their hooks.
    ~Runtime();

    /// What `BigWorld::` means: the runtime whose callback or hook is running on this thread, or else the process's
    /// own, which starts at its first use and never ends.
    [[nodiscard]] static Runtime& current();

    /// Since the runtime's start; never goes back.
    [[nodiscard]] double time() const;
    [[nodiscard]] std::uint64_t timeMs() const;
    /// Fires the timers that are due, by deadline and then creation. Does nothing inside a timer's callback, or in a
    /// runtime that is attached to a simulation.
    void update();
    /// The time() at which the next timer is due, which may have passed; nothing if none will ever be.
    [[nodiscard]] std::optional<double> nextDeadline() const;

    /// Replaces an earlier factory of that name. An empty name or factory is ignored.
    void registerEntityFactory(std::string typeName, EntityFactory factory);
    /// Null if the type is unknown, or its factory throws or gives nothing that addEntity() takes.
    std::shared_ptr<Entity> createEntity(std::string_view typeName);
    /// Gives the entity its id and calls onEnterWorld(). Refuses null, and an entity that already has an id.
    EntityId addEntity(std::shared_ptr<Entity> entity);
    [[nodiscard]] std::shared_ptr<Entity> findEntity(EntityId id) const;
    /// In order of creation.
    [[nodiscard]] std::vector<std::shared_ptr<Entity>> listEntities() const;
    /// See Entity::destroy().
    bool destroyEntity(EntityId id);

    /// See Entity::addTimer(). Refuses an entity that is not in this runtime.
    TimerId addEntityTimer(Entity& entity, double initialOffsetSeconds, double repeatOffsetSeconds = 0,
                           std::int32_t userArg = 0);
    TimerId addEntityTimer(const std::shared_ptr<Entity>& entity, double initialOffsetSeconds,
                           double repeatOffsetSeconds = 0, std::int32_t userArg = 0) {
        return entity ? addEntityTimer(*entity, initialOffsetSeconds, repeatOffsetSeconds, userArg) : INVALID_TIMER_ID;
    }
    bool delEntityTimer(Entity& entity, TimerId timerId);
    bool delEntityTimer(const std::shared_ptr<Entity>& entity, TimerId timerId) {
        return entity && delEntityTimer(*entity, timerId);
    }

    /// Calls `fn` after the initial offset and then, if the repeat offset is above 0, at that interval. An empty
    /// function gives id 0.
    TimerId addTimer(double initialOffsetSeconds, double repeatOffsetSeconds, TimerAction&& fn,
                     std::int32_t userArg = 0);
    /// False unless the timer is pending and came from addTimer().
    bool delTimer(TimerId timerId);

    /// Calls `fn` once. An empty function gives id 0.
    CallbackId callback(double delaySeconds, CallbackAction&& fn);
    /// False unless the callback is pending and came from callback().
    bool cancelCallback(CallbackId callbackId);

    /// How many exceptions callbacks, hooks and factories have thrown. None ever leaves the runtime.
    [[nodiscard]] std::uint64_t exceptionCount() const;
    /// Has each such exception shown to `handler`. What the handler itself throws is dropped.
    void setExceptionHandler(ExceptionHandler handler);

private:
    friend class Core;

    Core* core_;  ///< Owned, but it lasts until the end of a callback that destroys the runtime.
};

}  // namespace apollo::bw
