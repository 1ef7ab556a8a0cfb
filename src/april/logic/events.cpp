#include <algorithm>
#include <limits>

#include <april/logic/eventfactory.h>
#include <april/logic/eventline.h>

#include "april/life/life.h"

namespace april {

EventSource::EventSource(World* world) : world_(world) {
    if (world != nullptr) Life::of(*world).events.add(*this);
}

EventSource::~EventSource() {
    if (world() != nullptr) Life::of(*world()).events.forget(*this);
}

Factory* EventSource::factory() const { return world() == nullptr ? nullptr : world()->eventFactory(identificator()); }

EventSource* EventSource::next() const {
    return world() == nullptr ? nullptr : Life::of(*world()).events.neighbour(*this, 1);
}

EventSource* EventSource::prev() const {
    return world() == nullptr ? nullptr : Life::of(*world()).events.neighbour(*this, -1);
}

EventData::EventData(World* world, std::uint64_t ticks)
    : discardTime_(saturatingSum(world == nullptr ? 0 : world->currentTime(), ticks)) {}

EventLine::EventLine(World* world, ID id, int maxEntries)
    : world_(world), id_(id), maxEntries_(std::max(maxEntries, 1)) {
    if (world != nullptr) Life::of(*world).events.add(*this, id);
}

EventLine::~EventLine() {
    if (world() != nullptr) Life::of(*world()).events.forget(*this, id_);
    while (oldest_ != nullptr) static_cast<void>(unlink(oldest_));
}

Ref<Counted> EventLine::unlink(EventData* event) {
    (event->older_ == nullptr ? oldest_ : event->older_->newer_) = event->newer_;
    (event->newer_ == nullptr ? newest_ : event->newer_->older_) = event->older_;
    event->older_ = event->newer_ = nullptr;
    event->line_ = nullptr;
    --count_;
    return adopt(event);
}

bool EventLine::postActivity(EventData* event) {
    if (world() == nullptr || !world()->isRunning() || event == nullptr || event->line_ != nullptr) return false;
    const Callbacks::Scope scope(*world());
    if (count_ == maxEntries_) Life::of(*world()).callbacks.drop(unlink(oldest_));
    if (event->discardTime_ == 0) event->discardTime_ = world()->currentTime() + 1;
    link(event);
    return true;
}

void EventLine::link(EventData* event) {
    firstDiscard_ = std::min(firstDiscard_, event->discardTime_);
    event->incRef();
    event->line_ = this;
    event->older_ = newest_;
    (newest_ == nullptr ? oldest_ : newest_->newer_) = event;
    newest_ = event;
    ++count_;
}

void EventLine::discardOldEntries() {
    if (world() == nullptr || world()->currentTime() < firstDiscard_) return;
    const Callbacks::Scope scope(*world());
    firstDiscard_ = std::numeric_limits<std::uint64_t>::max();
    for (EventData* next = oldest_; next != nullptr;) {
        EventData* event = std::exchange(next, next->newer_);
        if (event->discardTime_ <= world()->currentTime()) {
            Life::of(*world()).callbacks.drop(unlink(event));
        } else {
            firstDiscard_ = std::min(firstDiscard_, event->discardTime_);
        }
    }
}

}  // namespace april
