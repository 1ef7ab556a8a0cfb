#include "apollo/bw/core.h"

#include <exception>

namespace apollo::bw {

Core::Core(Runtime& runtime, std::unique_ptr<orrery::Simulation> own, Runtime::Clock clock)
    : runtime_(&runtime), own_(std::move(own)), simulation_(own_.get()), timebase_(std::move(clock)) {}

Core::Core(Runtime& runtime, orrery::Simulation& borrowed, double ticksPerSecond)
    : runtime_(&runtime), simulation_(&borrowed), timebase_(borrowed, ticksPerSecond) {}

void Core::empty() {
    const Scope scope(*this);
    for (TimerKind* kind : {&entityTimers_, &globalTimers_, &callbacks_}) kind->leaveQueue();
    std::vector<std::shared_ptr<Entity>> entities = runtime_->listEntities();
    for (const auto& entity : entities) {
        entity->core_ = nullptr;
        cancelTimersOf(entity);
    }
    entities_ = {};
    entities.clear();
}

void Core::close() {
    const Scope scope(*this);
    empty();
    runtime_ = nullptr;
    --keepers_;
}

void Core::update() {
    if (own_ == nullptr || queue() == nullptr) return;
    const Scope scope(*this);
    queue()->fire(timebase_.now());
}

void Core::TimerKind::onTimer(orrery::Firing& firing) {
    Core& core = *core_;
    const Scope scope(core);
    if (firing.timer.hasOwner()) {
        core.fireEntityTimer(firing);
    } else {
        core.guard([&] { firing.callClosure(); });
    }
}

void Core::fireEntityTimer(const orrery::Firing& firing) {
    auto* entity = static_cast<Entity*>(firing.timer.owner.object);
    firing_ = entity;
    guard([&] { entity->onTimer(firing.id, firing.timer.argument); });
    firing_ = nullptr;
    if (leftWhileFiring_) leftWhileFiring_.reset();
}

void Core::registerFactory(std::string typeName, Runtime::EntityFactory factory) {
    if (typeName.empty() || !factory) return;
    factories_[std::move(typeName)] = std::make_shared<Runtime::EntityFactory>(std::move(factory));
}

std::shared_ptr<Entity> Core::create(std::string_view typeName) {
    const auto found = factories_.find(typeName);
    if (found == factories_.end()) return nullptr;
    const Scope scope(*this);
    std::shared_ptr<Entity> entity;
    guard([&, factory = found->second] { entity = (*factory)(); });
    if (add(entity) == INVALID_ENTITY_ID) entity.reset();
    return entity;
}

EntityId Core::add(const std::shared_ptr<Entity>& entity) {
    if (entity == nullptr || entity->id_ != INVALID_ENTITY_ID || queue() == nullptr) return INVALID_ENTITY_ID;
    const EntityId id = idSource_->takeIds();
    entities_.insert(id, entity);
    entity->id_ = id;
    entity->core_ = this;
    const Scope scope(*this);
    guard([&] { entity->onEnterWorld(); });
    return id;
}

void Core::enrol(const std::shared_ptr<Entity>& entity, EntityId id, const std::string& typeName) {
    entity->typeName_ = typeName;
    entities_.insert(id, entity);
    entity->id_ = id;
    entity->core_ = this;
}

bool Core::destroyFound(EntityId id, std::shared_ptr<Entity>& stored) {
    const Scope scope(*this);
    std::shared_ptr<Entity> entity = entities_.extract(id, stored);
    entity->core_ = nullptr;
    if (entity->newestTimer_ != INVALID_TIMER_ID) cancelTimersOf(entity);
    guard([&] { entity->onLeaveWorld(); });
    guard([&] { entity->onDestroy(); });
    if (afterDestroy_) [[unlikely]]
        guard([&] { afterDestroy_(*entity); });
    return true;
}

void Core::cancelTimersOf(const std::shared_ptr<Entity>& entity) {
    if (entity.get() == firing_) leftWhileFiring_ = entity;
    if (queue() == nullptr) return;
    queue()->cancelOwned(entity->newestTimer_);
    if (const auto older = std::move(entity->olderTimers_)) {
        for (const TimerId timer : *older) queue()->cancelOwned(timer);
    }
}

TimerId Core::addEntityTimer(Entity& entity, double initial, double repeat, std::int32_t argument) {
    if (entity.core_ != this) return INVALID_TIMER_ID;
    const TimerId id = entityTimers_.add(initial, repeat, orrery::TimerOwner{entity.id_, &entity}, argument);
    if (id == INVALID_TIMER_ID) return id;
    if (queue()->isPending(entity.newestTimer_)) remember(entity, entity.newestTimer_);
    entity.newestTimer_ = id;
    return id;
}

void Core::remember(Entity& entity, TimerId id) const {
    if (entity.olderTimers_ == nullptr) entity.olderTimers_ = std::make_unique<std::vector<TimerId>>();
    std::vector<TimerId>& ids = *entity.olderTimers_;
    // Firing and cancelling leave the list alone. It is weeded when full, and then has room for as many again.
    if (ids.size() == ids.capacity()) {
        std::erase_if(ids, [&](TimerId each) { return !queue()->isPending(each); });
        if (ids.capacity() > (8 * ids.size()) + 8) ids.shrink_to_fit();
        ids.reserve((2 * ids.size()) + 3);
    }
    ids.push_back(id);
}

bool Core::delEntityTimer(const Entity& entity, TimerId id) {
    if (entity.core_ != this || queue() == nullptr) return false;
    return id == entity.newestTimer_ ? queue()->cancelOwned(id) : entityTimers_.cancel(id, entity.id_);
}

void Core::setExceptionHandler(Runtime::ExceptionHandler handler) {
    exceptionHandler_ = handler ? std::make_shared<Runtime::ExceptionHandler>(std::move(handler)) : nullptr;
}

void Core::reportException() {
    ++exceptionCount_;
    try {
        if (const auto handler = exceptionHandler_) (*handler)(std::current_exception());
    } catch (...) {  // NOLINT(bugprone-empty-catch): there is nobody left to tell.
    }
}

}  // namespace apollo::bw
