#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <apollo/bw/runtime.h>
#include <orrery/engine/id_map.h>
#include <orrery/engine/simulation.h>

#include "apollo/bw/timebase.h"

namespace apollo::bw {

/// The state behind a Runtime. It is apart from the Runtime so that it can outlast one that a callback destroys.
class Core {
public:
    /// One of the three kinds of timer, none of which can cancel another.
    class TimerKind final : public orrery::TimerHandler {
    public:
        TimerKind(Core& core, std::string name)
            : TimerHandler(core.simulation_->timers(), std::move(name)), core_(&core) {}

        /// `action` is a TimerAction or a TimerOwner.
        template <class Action>
        TimerId add(double initial, double repeat, Action&& action, std::int32_t argument) {
            if (queue() == nullptr || std::isnan(initial) || std::isnan(repeat)) return INVALID_TIMER_ID;
            Timebase& timebase = core_->timebase_;
            // First, for a reading of the clock waits for all that comes before it.
            const orrery::Tick now = timebase.now();
            return queue()->schedule(*this, orrery::later(now, timebase.delayOf(initial)), timebase.periodOf(repeat),
                                     std::forward<Action>(action), argument);
        }

        bool cancel(TimerId id, EntityId owner = INVALID_ENTITY_ID) {
            return queue() != nullptr && queue()->cancel(*this, id, owner);
        }

        void onTimer(orrery::Firing& firing) override;
        void onQueueEnd() override { core_->timebase_.now(); }  // The time at which it stands still.

    private:
        Core* core_;
    };

    Core(Runtime& runtime, std::unique_ptr<orrery::Simulation> own, Runtime::Clock clock);
    Core(Runtime& runtime, orrery::Simulation& borrowed, double ticksPerSecond);

    /// Drops the timers and entities, and takes no more.
    void empty();
    /// For the Runtime's destructor: does that now, and drops the core itself once no user's code is running.
    void close();

    /// The runtime whose user's code is running on this thread, if any.
    [[nodiscard]] static Runtime* calling() { return innermost == nullptr ? nullptr : innermost->runtime_; }

    /// These are for a Server, whose bases are one runtime and whose cell parts are another.
    [[nodiscard]] static Core& of(const Runtime& runtime) { return *runtime.core_; }
    /// Has ids come from a simulation other than the clock's. It must outlive its use.
    void takeIdsFrom(orrery::Simulation& simulation) { idSource_ = &simulation; }
    /// Adds an entity under an id that it shares with its other part, and calls no hook.
    void enrol(const std::shared_ptr<Entity>& entity, EntityId id, const std::string& typeName);
    /// Has `notice` called after each entity's onDestroy().
    void afterDestroy(std::function<void(Entity&)> notice) { afterDestroy_ = std::move(notice); }
    /// Whether a user's code is running.
    [[nodiscard]] bool isBusy() const { return keepers_ > 1; }
    /// Runs a user's code as this runtime's. False if it threw, which has then been reported.
    template <class Code>
    bool run(const Code& code) {
        const Scope scope(*this);
        bool finished = false;
        guard([&] {
            code();
            finished = true;
        });
        return finished;
    }

    [[nodiscard]] const Timebase& timebase() const { return timebase_; }
    /// Null once the simulation has ended or the core is closed.
    [[nodiscard]] orrery::Timers* queue() const { return entityTimers_.queue(); }
    orrery::Tick now() { return queue() == nullptr ? timebase_.latest() : timebase_.now(); }
    void update();

    void registerFactory(std::string typeName, Runtime::EntityFactory factory);
    std::shared_ptr<Entity> create(std::string_view typeName);
    EntityId add(const std::shared_ptr<Entity>& entity);
    [[nodiscard]] const orrery::IdMap<std::shared_ptr<Entity>>& entities() const { return entities_; }

    /// Starts to load the entity in as few instructions as it can, so that the processor gets this far while the
    /// call before is still waiting for its own.
    bool destroy(EntityId id) {
        std::shared_ptr<Entity>* stored = entities_.find(id);
        if (stored == nullptr) return false;
        // Each cache line of an entity, and of the counts that std::make_shared puts before it.
        for (const int offset : {-24, 32, 80}) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside the object.
            __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::intptr_t>(stored->get()) + offset));
        }
        return destroyFound(id, *stored);
    }

    TimerId addEntityTimer(Entity& entity, double initial, double repeat, std::int32_t argument);
    bool delEntityTimer(const Entity& entity, TimerId id);

    TimerKind& globalTimers() { return globalTimers_; }
    TimerKind& callbacks() { return callbacks_; }

    [[nodiscard]] std::uint64_t exceptionCount() const { return exceptionCount_; }
    void setExceptionHandler(Runtime::ExceptionHandler handler);

private:
    /// Surrounds all that may run a user's code: the facade means this runtime, and the core stays in being.
    class Scope {
    public:
        explicit Scope(Core& core) : core_(&core), outer_(std::exchange(innermost, &core)) { ++core.keepers_; }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            innermost = outer_;
            if (--core_->keepers_ == 0) core_->end();
        }

    private:
        Core* core_;
        Core* outer_;
    };

    /// Runs a user's code, inside a Scope.
    template <class Code>
    void guard(const Code& code) {
        try {
            code();
        } catch (...) {
            reportException();
        }
    }

    bool destroyFound(EntityId id, std::shared_ptr<Entity>& stored);
    void fireEntityTimer(const orrery::Firing& firing);
    [[gnu::cold, gnu::noinline]] void end() { delete this; }
    [[gnu::cold]] void reportException();
    void remember(Entity& entity, TimerId id) const;
    [[gnu::noinline]] void cancelTimersOf(const std::shared_ptr<Entity>& entity);

    [[gnu::tls_model("initial-exec")]] static constinit inline thread_local Core* innermost = nullptr;

    Runtime* runtime_;  ///< Null once closed.
    std::unique_ptr<orrery::Simulation> own_;
    orrery::Simulation* simulation_;  ///< Alive while there is a queue().
    orrery::Simulation* idSource_ = simulation_;
    Timebase timebase_;
    int keepers_ = 1;  ///< The runtime, and each Scope.
    TimerKind entityTimers_{*this, "BigWorld::Entity::addTimer"};
    TimerKind globalTimers_{*this, "BigWorld::addTimer"};
    TimerKind callbacks_{*this, "BigWorld::callback"};

    orrery::IdMap<std::shared_ptr<Entity>> entities_;
    /// The entity whose onTimer() is running, and what keeps it alive if it leaves meanwhile. That spares each firing
    /// a look-up and a counted reference.
    const Entity* firing_ = nullptr;
    std::shared_ptr<Entity> leftWhileFiring_;

    /// Factories and the handler are shared, so that one can replace itself as it runs.
    std::map<std::string, std::shared_ptr<Runtime::EntityFactory>, std::less<>> factories_;
    std::shared_ptr<Runtime::ExceptionHandler> exceptionHandler_;
    std::uint64_t exceptionCount_ = 0;
    std::function<void(Entity&)> afterDestroy_;
};

}  // namespace apollo::bw
