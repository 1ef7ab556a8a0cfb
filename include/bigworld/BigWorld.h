#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <apollo/bw/entity.h>
#include <apollo/bw/ids.h>
#include <apollo/bw/runtime.h>

/// A thin door to apollo::bw::Runtime::current(), where each call is described. Use it from one thread.
namespace BigWorld {

using apollo::bw::CallbackId;
using apollo::bw::Entity;
using apollo::bw::EntityId;
using apollo::bw::INVALID_ENTITY_ID;
using apollo::bw::INVALID_TIMER_ID;
using apollo::bw::Runtime;
using apollo::bw::TimerId;
using EntityFactory = Runtime::EntityFactory;

inline double time() { return Runtime::current().time(); }
inline std::uint64_t timeMs() { return Runtime::current().timeMs(); }
inline void update() { Runtime::current().update(); }
inline std::optional<double> nextDeadline() { return Runtime::current().nextDeadline(); }

inline void registerEntityFactory(std::string typeName, EntityFactory factory) {
    Runtime::current().registerEntityFactory(std::move(typeName), std::move(factory));
}
inline std::shared_ptr<Entity> createEntity(std::string_view typeName) {
    return Runtime::current().createEntity(typeName);
}
inline std::shared_ptr<Entity> entity(EntityId id) { return Runtime::current().findEntity(id); }
inline std::vector<std::shared_ptr<Entity>> entities() { return Runtime::current().listEntities(); }
inline bool destroyEntity(EntityId id) { return Runtime::current().destroyEntity(id); }

inline TimerId addTimer(double initialOffsetSeconds, double repeatOffsetSeconds, Runtime::TimerAction&& fn,
                        std::int32_t userArg = 0) {
    return Runtime::current().addTimer(initialOffsetSeconds, repeatOffsetSeconds, std::move(fn), userArg);
}
inline bool delTimer(TimerId timerId) { return Runtime::current().delTimer(timerId); }

inline CallbackId callback(double delaySeconds, Runtime::CallbackAction&& fn) {
    return Runtime::current().callback(delaySeconds, std::move(fn));
}
inline bool cancelCallback(CallbackId callbackId) { return Runtime::current().cancelCallback(callbackId); }

inline std::uint64_t exceptionCount() { return Runtime::current().exceptionCount(); }
inline void setExceptionHandler(Runtime::ExceptionHandler handler) {
    Runtime::current().setExceptionHandler(std::move(handler));
}

}  // namespace BigWorld
