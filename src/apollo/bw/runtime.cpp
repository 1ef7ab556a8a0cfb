#include <apollo/bw/runtime.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "apollo/bw/core.h"

namespace apollo::bw {
namespace {

double checkedRate(double ticksPerSecond) {
    if (!(ticksPerSecond > 0) || std::isinf(ticksPerSecond)) {
        throw std::invalid_argument("a runtime's ticks a second must be positive and finite, not " +
                                    std::to_string(ticksPerSecond));
    }
    return ticksPerSecond;
}

/// Never destroyed, so that the destructors of a program's own statics may still use the facade.
Runtime& processRuntime() {
    static Runtime* runtime = []() __attribute__((cold, noinline)) { return new Runtime; }();
    return *runtime;
}

}  // namespace

Runtime::Runtime() : Runtime(Clock()) {}

Runtime::Runtime(Clock clock) : core_(new Core(*this, std::make_unique<orrery::Simulation>(), std::move(clock))) {}

Runtime::Runtime(orrery::Simulation& simulation, double ticksPerSecond)
    : core_(new Core(*this, simulation, checkedRate(ticksPerSecond))) {}

Runtime::~Runtime() { core_->close(); }

Runtime& Runtime::current() {
    if (Runtime* calling = Core::calling()) return *calling;
    return processRuntime();
}

double Runtime::time() const { return core_->timebase().secondsAt(core_->now()); }

std::uint64_t Runtime::timeMs() const { return core_->timebase().millisecondsAt(core_->now()); }

void Runtime::update() { core_->update(); }

std::optional<double> Runtime::nextDeadline() const {
    const orrery::Tick deadline = core_->queue() == nullptr ? orrery::kNever : core_->queue()->nextDeadline();
    if (deadline == orrery::kNever) return std::nullopt;
    return core_->timebase().secondsAt(deadline);
}

void Runtime::registerEntityFactory(std::string typeName, EntityFactory factory) {
    core_->registerFactory(std::move(typeName), std::move(factory));
}

std::shared_ptr<Entity> Runtime::createEntity(std::string_view typeName) { return core_->create(typeName); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy keeps the entity alive through its first hook.
EntityId Runtime::addEntity(std::shared_ptr<Entity> entity) { return core_->add(entity); }

std::shared_ptr<Entity> Runtime::findEntity(EntityId id) const {
    const std::shared_ptr<Entity>* entity = core_->entities().find(id);
    return entity == nullptr ? nullptr : *entity;
}

std::vector<std::shared_ptr<Entity>> Runtime::listEntities() const {
    std::vector<EntityId> ids;
    ids.reserve(core_->entities().size());
    core_->entities().forEach([&](EntityId id, const auto&) { ids.push_back(id); });
    if (!std::ranges::is_sorted(ids)) std::ranges::stable_sort(ids);
    std::vector<std::shared_ptr<Entity>> entities;
    entities.reserve(ids.size());
    for (const EntityId id : ids) entities.push_back(findEntity(id));
    return entities;
}

bool Runtime::destroyEntity(EntityId id) { return core_->destroy(id); }

TimerId Runtime::addEntityTimer(Entity& entity, double initialOffsetSeconds, double repeatOffsetSeconds,
                                std::int32_t userArg) {
    return core_->addEntityTimer(entity, initialOffsetSeconds, repeatOffsetSeconds, userArg);
}

bool Runtime::delEntityTimer(Entity& entity, TimerId timerId) { return core_->delEntityTimer(entity, timerId); }

TimerId Runtime::addTimer(double initialOffsetSeconds, double repeatOffsetSeconds, TimerAction&& fn,
                          std::int32_t userArg) {
    return core_->globalTimers().add(initialOffsetSeconds, repeatOffsetSeconds, std::move(fn), userArg);
}

bool Runtime::delTimer(TimerId timerId) { return core_->globalTimers().cancel(timerId); }

CallbackId Runtime::callback(double delaySeconds, CallbackAction&& fn) {
    return core_->callbacks().add(delaySeconds, 0, std::move(fn), 0);
}

bool Runtime::cancelCallback(CallbackId callbackId) { return core_->callbacks().cancel(callbackId); }

std::uint64_t Runtime::exceptionCount() const { return core_->exceptionCount(); }

void Runtime::setExceptionHandler(ExceptionHandler handler) { core_->setExceptionHandler(std::move(handler)); }

}  // namespace apollo::bw
