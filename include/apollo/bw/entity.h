#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <apollo/bw/ids.h>

namespace apollo::bw {

class Core;

/// Behaviour and an id. An entity enters one runtime, once. Before that, and after it or its runtime has been
/// destroyed, its calls give 0 or false.
class Entity {
public:
    /// So that a subclass in any namespace can name them.
    using EntityId = bw::EntityId;
    using TimerId = bw::TimerId;

    explicit Entity(std::string typeName) : typeName_(std::move(typeName)) {}
    Entity(const Entity&) = delete;
    Entity& operator=(const Entity&) = delete;
    virtual ~Entity() = default;

    /// INVALID_ENTITY_ID until the entity enters a runtime; from then on it never changes.
    [[nodiscard]] EntityId id() const { return id_; }
    [[nodiscard]] const std::string& typeName() const { return typeName_; }

    /// Has onTimer() called after the initial offset and then, if the repeat offset is above 0, at that interval.
    TimerId addTimer(double initialOffsetSeconds, double repeatOffsetSeconds = 0, std::int32_t userArg = 0);
    /// False unless the timer is pending and this entity's.
    bool delTimer(TimerId timerId);

    /// Takes the entity out of its runtime and cancels its timers, then calls onLeaveWorld() and onDestroy(). Inside
    /// one of the entity's own hooks, the object lasts until that hook returns.
    bool destroy();

    /// The hooks do nothing unless overridden.
    virtual void onEnterWorld();
    virtual void onLeaveWorld();
    virtual void onDestroy();
    virtual void onTimer(TimerId timerId, std::int32_t userArg);

private:
    friend class Core;

    Core* core_ = nullptr;
    EntityId id_ = INVALID_ENTITY_ID;
    /// All pending timers are among these. Most entities have one at a time, which needs no list.
    TimerId newestTimer_ = INVALID_TIMER_ID;
    std::unique_ptr<std::vector<TimerId>> olderTimers_;
    std::string typeName_;
};

}  // namespace apollo::bw
