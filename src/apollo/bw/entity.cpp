#include <apollo/bw/entity.h>

#include "apollo/bw/core.h"

namespace apollo::bw {

TimerId Entity::addTimer(double initialOffsetSeconds, double repeatOffsetSeconds, std::int32_t userArg) {
    if (core_ == nullptr) return INVALID_TIMER_ID;
    return core_->addEntityTimer(*this, initialOffsetSeconds, repeatOffsetSeconds, userArg);
}

bool Entity::delTimer(TimerId timerId) { return core_ != nullptr && core_->delEntityTimer(*this, timerId); }

bool Entity::destroy() { return core_ != nullptr && core_->destroy(id_); }

void Entity::onEnterWorld() {}
void Entity::onLeaveWorld() {}
void Entity::onDestroy() {}
void Entity::onTimer(TimerId /*timerId*/, std::int32_t /*userArg*/) {}

}  // namespace apollo::bw
